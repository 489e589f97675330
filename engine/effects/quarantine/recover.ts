// Brings the journal into line with what is on disk: at each start, and after a fault that the engine has outlived.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Notice } from '../../common/contract/views.ts';
import { causeOf } from '../../common/errors.ts';
import { countLines } from '../../common/words.ts';
import { lstatIfExists, namesIfAny } from '../../platform/files/paths.ts';
import { removeTree } from '../../platform/files/remove.ts';
import type { Db } from '../../store/db.ts';
import { IN_DOUBT, type ItemRow, refreshTotals, saveStates } from '../../store/items.ts';
import { beginRun, deleteUnfinishedPreviews, endRun, getRun, type RunOwner } from '../../store/runs.ts';
import { stagesKeptBy } from '../stage/stage.ts';
import type { Work } from '../worker/work.ts';
import { type About, aboutFile, type Batch, NO_MOUNT, recordBatch } from './batch.ts';
import { resolveDeletions, runsToResolve } from './deletions.ts';
import { SetAside, unmake } from './made.ts';
import { checkListed, reconcile } from './reconcile.ts';
import { followMovedBatches } from './relocate.ts';
import { homeRoot, knownRoots } from './roots.ts';
import { settle, tidyUp } from './settle.ts';
import { endCutTask, taskOf } from './task.ts';

const UNDER_WAY = `SELECT DISTINCT run AS id FROM items WHERE state IN ('restoring', 'purging')`;

/** The runs that were cut short, each with the cause. */
export type Cuts = Map<number, string>;

export interface Mended {
  /** None of these kept the rest from being done. */
  problems: string[];
  /** One for each Undo or purge of the user's that did not finish. */
  unfinished: Pick<Notice, 'title' | 'body'>[];
}

const idsOf = (db: Db, sql: string): number[] => db.all<{ id: number }>(sql).map((row) => row.id);

function attempt(problems: string[], what: string, step: () => void): void {
  try {
    step();
  } catch (error) {
    problems.push(`${what} could not be put in order: ${causeOf(error)}`);
  }
}

function readAbout(folder: string, problems: string[]): RunOwner & Pick<About, 'name'> {
  try {
    const about = JSON.parse(readFileSync(aboutFile(folder), 'utf8'));
    return { chore: String(about.chore), name: String(about.name) };
  } catch (error) {
    problems.push(`${aboutFile(folder)} cannot be read: ${causeOf(error)}`);
    return { own: 'quarantine', name: 'Quarantine' };
  }
}

/** Gives each batch that the database does not know a run of its own, so that it can be undone. Its days start anew. */
function findLostBatches(work: Work, root: string, problems: string[]): void {
  for (const folder of namesIfAny(root).map((name) => join(root, name))) {
    if (work.db.get('SELECT 1 FROM batches WHERE folder = ?', folder) || !lstatIfExists(join(folder, 'files')))
      continue;
    work.db.transaction(() => {
      const run = beginRun(work.db, { ...readAbout(folder, problems), origin: 'user' }, work.now);
      recordBatch(work, { run, folder, ...NO_MOUNT });
      endRun(
        work.db,
        run,
        { outcome: 'done', receipt: ['Found in quarantine, from a run whose receipt was lost.'] },
        work.now,
      );
    });
  }
}

/** A run that has nothing else to take back offers no Undo, so its folders get their modes and dates back here. */
function closeFolders(work: Work, run: number): void {
  const { db } = work;
  const standing = `FROM items WHERE run = ? AND state = 'done' AND staged NOT NULL`;
  if (db.get(`SELECT 1 ${standing} AND op != 'dates'`, run)) return;
  const items = db.all<ItemRow>(`SELECT * ${standing} ORDER BY id DESC`, run);
  const unused = new SetAside(work, run, 'stopped');
  for (const item of items) unmake(item, unused);
  saveStates(
    db,
    items.map(({ id }) => ({ id, state: 'restored', note: null })),
  );
}

/** Ends the runs that were cut short, and closes the batches that no run is filling. No task may be going meanwhile. */
export function putInOrder(work: Work, cuts: Cuts): Mended {
  const { db, now } = work;
  const mended: Mended = { problems: [], unfinished: [] };
  const { problems } = mended;
  attempt(problems, work.data, () => followMovedBatches(db, work.data));
  const rows = [...cuts.keys()].flatMap((id) => getRun(db, id) ?? []).filter((row) => row.outcome === 'running');
  const tasked = rows.flatMap(({ id }) => taskOf(db, id)?.runs ?? []);
  const chores = rows.filter(({ id, dry }) => !dry && !taskOf(db, id)).map(({ id }) => id);
  const runs = new Set([...chores, ...tasked, ...idsOf(db, UNDER_WAY)]);
  for (const run of runs) {
    reconcile(work, run);
    attempt(problems, `Run ${run}`, () => closeFolders(work, run));
  }
  for (const run of runsToResolve(db)) {
    resolveDeletions(db, run);
    runs.add(run);
  }

  const open = db.all<Batch & { outcome: string }>(
    'SELECT batches.*, outcome FROM batches JOIN runs ON runs.id = run WHERE open',
  );
  for (const batch of open.filter(({ run, outcome }) => outcome !== 'running' || cuts.has(run))) {
    runs.add(batch.run);
    attempt(problems, batch.folder, () => {
      checkListed(db, batch);
      settle(db, batch);
    });
  }
  for (const run of runs) attempt(problems, `Run ${run}`, () => tidyUp(db, run));

  for (const { id, name, origin, dry } of rows) {
    const [cause = '', task] = [cuts.get(id), taskOf(db, id)];
    if (task) {
      const body = endCutTask(db, id, task, cause, now);
      if (origin === 'user')
        mended.unfinished.push({
          title: `${{ undo: name, purge: 'Emptying quarantine', 'purge-chosen': 'Deleting from quarantine' }[task.kind]} did not finish`,
          body,
        });
    } else {
      const receipt = dry ? [] : countLines(refreshTotals(db, id), false);
      endRun(db, id, { outcome: 'interrupted', reason: cause, receipt }, now);
    }
  }
  return mended;
}

/** Records what the scripts of clones did. Returns how to close each stage once the journal is in order. */
async function recoverStages(work: Work, problems: string[]): Promise<Map<string, () => void>> {
  const closers = new Map<string, () => void>();
  for (const path of stagesKeptBy(work.data, undefined)) {
    const { closeLeftStage, recordLeftClone } = await import('../stage/leftovers.ts');
    await recordLeftClone(work, path).then(
      () => closers.set(path, () => closeLeftStage(work, path)),
      (error) => problems.push(`${path} could not be put in order: ${causeOf(error)}`),
    );
  }
  return closers;
}

/** Runs at each start, before anything else. The leftovers go first, since the rest may need their room. */
export async function recover(work: Work, leftovers: string[]): Promise<Mended> {
  const { db, data } = work;
  const problems: string[] = [];
  for (const folder of leftovers) attempt(problems, folder, () => removeTree(folder));
  deleteUnfinishedPreviews(db);
  attempt(problems, data, () => followMovedBatches(db, data));
  const closeStages = await recoverStages(work, problems);
  const cut = idsOf(db, `SELECT id FROM runs WHERE outcome = 'running'`);
  for (const root of knownRoots(data)) attempt(problems, root, () => findLostBatches(work, root, problems));
  const mended = putInOrder(work, new Map(cut.map((id) => [id, 'Aromba stopped in the middle of this run.'])));
  for (const [path, close] of closeStages) attempt(problems, path, close);
  return { ...mended, problems: [...problems, ...mended.problems] };
}

/** Whether `recover` has nothing to do. Other drives can be slow to answer, so only `recover` looks at those. */
export function isInOrder(db: Db, data: string): boolean {
  const loose = [
    UNDER_WAY,
    `SELECT 1 FROM runs WHERE outcome = 'running'`,
    'SELECT 1 FROM batches WHERE open',
    `SELECT 1 FROM items WHERE ${IN_DOUBT}`,
  ];
  const isKnown = (name: string): boolean =>
    db.get('SELECT 1 FROM batches WHERE folder = ?', join(homeRoot(data), name)) !== undefined;
  return (
    !loose.some((sql) => db.get(sql)) &&
    stagesKeptBy(data, undefined).length === 0 &&
    knownRoots(data).length === 1 &&
    namesIfAny(homeRoot(data)).every(isKnown)
  );
}
