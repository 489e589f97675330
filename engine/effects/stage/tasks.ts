// The worker's tasks for a stage: to set it, to look at it, to apply it and to remove it.

import type { Total } from '../../common/contract/views.ts';
import { causeOf, hasCode, isSystemError, Refusal } from '../../common/errors.ts';
import { type Question, questionFor } from '../../common/guard-answer.ts';
import { addItems, deleteStagedItems, refreshTotals } from '../../store/items.ts';
import { addSeen, deleteSomeSeen } from '../../store/seen.ts';
import { reconcile } from '../quarantine/reconcile.ts';
import { restore } from '../quarantine/restore.ts';
import { brakeQuestion } from '../warden/brake.ts';
import { KEEP_WHAT_MUST_STAY } from '../warden/restored.ts';
import { leftLines } from '../warden/warden.ts';
import type { Work } from '../worker/work.ts';
import { applyRows, itemOf } from './apply.ts';
import { fillClone } from './clone.ts';
import { fillOverlay } from './overlay.ts';
import { type Look, type Reading, read, refusing } from './reading.ts';
import { recordRows } from './record.ts';
import { rowOf } from './rows.ts';
import { noteShown, readShown } from './shown.ts';
import { makeStage, type Stage, type StageOrder } from './stage.ts';
import { type Summary, summarise, sumsOf } from './summary.ts';

/** A refusal says why it cannot be set, in words that fit after a colon. */
export function setStage(work: Work, { view, ...order }: StageOrder & { view: string }): Stage {
  const fill = (stage: Stage): void =>
    order.kind === 'overlay' ? fillOverlay(stage, view, work.home) : fillClone(stage, work.home);
  return refusing('no stage could be set', () => makeStage(work, order, fill));
}

/**
 * Changes nothing. With `run`, each change is stored as that preview's. `sums` differ wherever the result does.
 * With `isHeld`, the stage will wait for the user, and is later applied only as far as it is described now.
 */
export function inspectStage(
  work: Work,
  order: Look & { run: number | undefined; isFinal: boolean; wantsSums: boolean; isHeld?: boolean },
): Summary & { sums: Map<string, string> } {
  return refusing('what it wrote cannot be read', () => {
    const { changes, summary, difference, staying } = read(work, order, order.isFinal);
    const sums = order.wantsSums ? sumsOf(difference) : new Map();
    difference.closeAgain();
    if (order.isHeld) noteShown(order.stage, difference, staying);
    if (order.run !== undefined) addSeen(work.db, order.run, changes);
    return { ...summary, sums };
  });
}

export interface Application extends Look {
  run: number;
  /** For a run that nobody is watching, the most that it may take without asking. */
  brake: Total | undefined;
  approved: boolean;
  /** For a clone whose engine was killed. What has changed since cannot all be told from the script's own changes. */
  stoppedAt?: number;
}

export type StageVerdict =
  /** No file was changed. */
  | { kind: 'stopped'; question: Question }
  /** `why` fits after a colon. With `isUndone`, every file is as it was. */
  | { kind: 'failed'; why: string; isUndone: boolean; isTooDeep: boolean }
  /** `excess` is set if the brake would have stopped it, had the files not been changed already. */
  | { kind: 'applied'; summary: Summary; excess: Question | undefined };

function questionAbout({ summary, unknownUse }: Reading, { brake, approved }: Application): Question | undefined {
  if (unknownUse && !approved) return questionFor(unknownUse);
  if (summary.retakes && !approved)
    return questionFor({ kind: 'unknown', why: summary.retakes, next: KEEP_WHAT_MUST_STAY });
  return brake && brakeQuestion(summary.taken, brake);
}

/** Takes back what a run's stage has done so far, and says whether every file is as it was. */
export async function rollBack(work: Work, run: number): Promise<boolean> {
  const { failed } = await restore(work, { task: undefined, selection: { run } });
  const renamed = `SELECT 1 FROM items WHERE run = ? AND state = 'restored' AND note NOT NULL`;
  if (failed > 0 || work.db.get(renamed, run)) return false;
  deleteStagedItems(work.db, run);
  while (deleteSomeSeen(work.db, [run]) > 0);
  refreshTotals(work.db, run);
  return true;
}

function failed(error: unknown, isUndone: boolean): StageVerdict {
  const isTooDeep = hasCode(error instanceof Refusal ? error.cause : error, 'ENAMETOOLONG');
  return { kind: 'failed', why: causeOf(error), isUndone, isTooDeep };
}

export async function applyStage(work: Work, order: Application): Promise<StageVerdict> {
  const { db } = work;
  const { stage, run } = order;
  let reading: Reading;
  try {
    reading = read(work, { ...order, shown: readShown(stage) }, false);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return failed(error, stage.kind !== 'clone');
  }
  const { rows, changes, summary, left, measures, difference } = reading;
  const putAway = new Set(changes.flatMap(({ op, path }) => (op === 'quarantine' ? path : [])));
  for (const { op, origin, path, detail } of rows)
    if (op === 'quarantine' && putAway.has(origin ?? path)) detail.isListed = true;
  if (rows[0]) rows[0].detail.appliedAt = Date.now();
  const question = questionAbout(reading, order);
  if (stage.kind === 'clone') {
    try {
      recordRows(work, stage, run, difference, rows, order.stoppedAt ?? Number.POSITIVE_INFINITY);
    } finally {
      difference.closeAgain();
    }
  } else {
    if (question) return { kind: 'stopped', question };
    try {
      applyRows(work, stage, run, rows, (origin) => measures.get(origin)?.top);
    } catch (error) {
      reconcile(work, run);
      if (!isSystemError(error) && !(error instanceof Refusal)) throw error;
      return failed(error, await rollBack(work, run));
    }
  }
  const leftRows = [...left].map(([path, note]) =>
    rowOf('quarantine', path, measures.get(path)?.kind ?? 'file', { state: 'left', note }),
  );
  addItems(
    db,
    leftRows.map((row) => itemOf(run, row)),
  );
  const refused = rows.filter(({ state }) => state === 'left');
  const unchanged = new Set(refused.map(({ path }) => path));
  const made = changes.filter(({ op, path }) => op !== 'modify' || !unchanged.has(path));
  if (order.stoppedAt === undefined)
    addSeen(
      db,
      run,
      made.filter(({ op }) => op !== 'quarantine'),
    );
  refreshTotals(db, run);
  const lines = [...summary.lines, ...leftLines(refused, work.home)];
  return {
    kind: 'applied',
    summary: { ...summary, ...summarise(made, [], lines, undefined), taken: summary.taken, kept: summary.kept },
    excess: question,
  };
}
