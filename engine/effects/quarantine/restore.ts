import { unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Restored } from '../../common/contract/views.ts';
import { causeOf, hasCode, Refusal } from '../../common/errors.ts';
import { tilde } from '../../common/words.ts';
import { rememberDrives } from '../../platform/files/drives.ts';
import { freeName, isOtherSpelling, moveAnywhere } from '../../platform/files/move.ts';
import { folderOf, lstatIfAllowed, lstatIfExists } from '../../platform/files/paths.ts';
import { raw } from '../../platform/files/raw.ts';
import { chunks, type Db, type Write } from '../../store/db.ts';
import {
  type Fault,
  type ItemRow,
  isListable,
  isStaged,
  type JournalOp,
  saveStates,
  stateChanges,
  underWay,
} from '../../store/items.ts';
import { restorationWrites } from '../../store/restorations.ts';
import { type Step, takeSteps } from '../worker/steps.ts';
import type { Work } from '../worker/work.ts';
import { type Batch, reopenBatch } from './batch.ts';
import { SetAside, unmake } from './made.ts';
import { isOneFile, MAYBE_MOVED, PART_GONE } from './reconcile.ts';
import { hidesItsTrace } from './reconcile-staged.ts';
import { followMovedBatches } from './relocate.ts';
import { listOf, tidyUp } from './settle.ts';
import { noteScope } from './task.ts';
import { purgedOriginals, takeCopyAway } from './undo-copy.ts';
import { noSparing, spareRepositories } from './undo-repositories.ts';
import { findObstacle, headlines, prepareUndo } from './undo-staged.ts';
import { WayBack } from './way-back.ts';

const NAMED_LINES = 20;
/** The next try needs these, so a failure does not replace them. */
const LASTING_FAULTS: (Fault | null)[] = ['maybe-moved', 'maybe-purged', 'part-gone', 'not-removed'];

export type Selection = { run: number } | { items: number[] };

const UNDOABLE = `state = 'done' AND op != 'delete'`;
/** A long list of paths would take much memory, and only a copy's is needed before its turn. */
const KNOWN_AHEAD = `id, op, iif(op = 'copy', path, '') AS path`;
const AMONG = 'id IN (SELECT value FROM json_each(?))';

type Returning = Pick<
  ItemRow,
  'id' | 'run' | 'op' | 'state' | 'path' | 'target' | 'kind' | 'note' | 'fault' | 'staged'
>;

/** Moves are taken back in the reverse of their order. A script's own come before its plan's, but are journalled after. */
function orderFor(batches: Batch[]): string {
  if (batches.every(({ touchedFolder }) => touchedFolder === null)) return 'id DESC';
  return 'run DESC, batch IN (SELECT id FROM batches WHERE touchedFolder NOT NULL), id DESC';
}

function select(db: Db, selection: Selection, order: string): Pick<ItemRow, 'id' | 'op' | 'path'>[] {
  if ('run' in selection)
    return db.all(`SELECT ${KNOWN_AHEAD} FROM items WHERE run = ? AND ${UNDOABLE} ORDER BY ${order}`, selection.run);
  return db.all(
    `SELECT ${KNOWN_AHEAD} FROM items WHERE ${AMONG} AND ${UNDOABLE} AND op IN ('quarantine', 'move') ORDER BY ${order}`,
    JSON.stringify(selection.items),
  );
}

interface Returned {
  /** The path that the item now has. */
  to: string;
  /** What a copy to another drive could not keep. */
  remarks: string[];
}

function putBack(item: Returning, way: WayBack): Returned {
  const from = item.target ?? '';
  const stats = lstatIfExists(from);
  if (!stats) {
    if (item.fault === 'maybe-moved' && lstatIfExists(item.path)) return { to: item.path, remarks: [] };
    throw new Error(
      item.op === 'quarantine'
        ? 'it is not in quarantine. Is its drive connected?'
        : 'it is no longer where it was put',
    );
  }
  const folder = way.folderFor(item);
  const wanted = folder === folderOf(item.path) ? item.path : join(folder, basename(item.path));
  const there = !isOtherSpelling(from, wanted) && lstatIfExists(wanted);
  const isOthers = (path: string): boolean =>
    lstatIfExists(path) !== undefined && !isOneFile(stats, lstatIfExists(path));
  const to = there ? freeName(wanted, 'restored', isOthers, stats.isDirectory()) : wanted;
  // An earlier try, which was cut short, has already given it this name.
  if (there && isOneFile(stats, lstatIfExists(to))) {
    unlinkSync(raw(from));
    return { to, remarks: [] };
  }
  const emptied = way.hasMade(from) ? ['it was no longer where the run had put it, so it has only what came back'] : [];
  return { to, remarks: [...emptied, ...way.addTo(folder, () => moveAnywhere(from, to, stats))] };
}

type Result = Returned | { cause: string };

function takeAway(
  item: Returning,
  aside: SetAside,
  doubled: ReadonlySet<string>,
  original: string,
  evenIfChanged: boolean,
): Result {
  const isDoubled = item.op === 'create' && item.kind !== 'folder' && doubled.has(item.path);
  const undo = (): string | undefined =>
    item.op === 'copy' ? takeCopyAway({ ...item, path: original }, aside) : unmake(item, aside, evenIfChanged);
  const remark = isDoubled ? 'its old version is already back beside it, so it stays' : undo();
  return { to: item.path, remarks: remark ? [remark] : [] };
}

function tryPutBack(item: Returning, act: () => Result, home: string): Result {
  try {
    return act();
  } catch (error) {
    // Another try would be refused too, so the user must know where to fetch it by hand.
    if (error instanceof Refusal)
      return { cause: `${error.message}. It is still whole at ${tilde(item.target ?? '', home)}` };
    return { cause: hasCode(error, 'EILSEQ') ? 'the drive there does not allow its name' : causeOf(error) };
  }
}

function damageOf({ fault, kind }: Returning): string | undefined {
  if (fault === 'not-removed' && kind === 'folder')
    return 'its removal from quarantine had failed, so part of it may be gone';
  return fault === 'part-gone' ? PART_GONE.note : undefined;
}

/** Gives an item its new state, note and fault, and returns what the user must be told of it. */
function noteResult(item: Returning, result: Result, home: string): string[] {
  const name = (): string => tilde(item.path, home);
  if ('cause' in result) {
    const note = `could not be ${isListable(item.op) && item.op !== 'copy' ? 'brought' : 'taken'} back: ${result.cause}`;
    if (!LASTING_FAULTS.includes(item.fault)) Object.assign(item, { note, fault: null });
    return [`${name()} ${note}${/[.?]$/.test(note) ? '' : '.'}`];
  }
  const damage = damageOf(item);
  const lines = damage ? [`${name()}: ${damage}.`] : [];
  item.state = 'restored';
  item.fault = null;
  const renamed = result.to === item.path ? [] : [`its name was taken, so it came back as ${tilde(result.to, home)}`];
  item.note = [...renamed, ...result.remarks].join('; ') || null;
  for (const note of renamed) lines.push(`${name()}: ${note}. Both are kept.`);
  for (const remark of result.remarks) lines.push(`${name()}: ${remark}.`);
  return lines;
}

/** The runs that a selection belongs to. */
function runsOf(db: Db, selection: Selection): number[] {
  if ('run' in selection) return [selection.run];
  const sql = `SELECT DISTINCT run FROM items WHERE ${AMONG} AND ${UNDOABLE}`;
  return db.all<{ run: number }>(sql, JSON.stringify(selection.items)).map(({ run }) => run);
}

/** With no `task`, it rolls back a run that is still going, and the user has brought nothing back. */
export async function restore(
  work: Work,
  { task, selection }: { task: number | undefined; selection: Selection },
): Promise<Restored & { cut?: string }> {
  const { db, data, home, progress } = work;
  followMovedBatches(db, data);
  const runs = runsOf(db, selection);
  const batches = runs.flatMap((run) => db.all<Batch>('SELECT * FROM batches WHERE run = ?', run));
  const order = orderFor(batches);
  const undone = 'run' in selection && isStaged(db, selection.run) ? selection.run : undefined;
  const obstacle = undone && findObstacle(db, undone, batches);
  const doubled = undone && !obstacle ? prepareUndo(db, undone) : new Set<string>();
  const sparing = undone && !obstacle && task !== undefined ? spareRepositories(db, undone, home) : noSparing();
  const items = select(db, selection, order).filter(({ id }) => !sparing.skipped.has(id));
  const counted = items.filter(({ op }) => op !== 'dates').length;
  if (obstacle) return { restored: 0, failed: counted, lines: ['Nothing was brought back.', obstacle] };
  if (items.length > 0 && task !== undefined) noteScope(db, task, 'undo', runs);
  const places = [...batches.map(({ folder }) => folder), ...runs.flatMap((run) => listOf(db, run, 'touched'))];
  const driveGone = rememberDrives(places, home);
  const way = new WayBack(db, runs, batches);
  const { lines, paths, rewritten } = sparing;
  const purged = items.some(({ op }) => op === 'copy') ? purgedOriginals(db, runs) : new Set<string>();
  const aside = new SetAside(work, 'run' in selection ? selection.run : 0, task === undefined ? 'stopped' : 'undone');
  const done = new Map<JournalOp, number>();
  const kindOf = ({ op, path }: Pick<ItemRow, 'op' | 'path'>): JournalOp =>
    op === 'copy' && purged.has(path) ? 'move' : op;
  const renamed = new Map<string, string>();
  let restored = 0;
  let cut: string | undefined;

  const putAllBack = (chunk: Returning[]): Write[] => {
    const returned = new Map<number, string>();
    for (const item of cut ? [] : chunk) {
      // Once its original has gone for good, a copy on another drive is the file itself.
      const isReturn = item.op === 'copy' ? purged.has(item.path) : isListable(item.op);
      const act = (): Result =>
        isReturn
          ? putBack({ ...item, path: paths.get(item.id) ?? item.path }, way)
          : takeAway(item, aside, doubled, renamed.get(item.path) ?? item.path, rewritten.has(item.id));
      const result = tryPutBack(item, act, home);
      if ('to' in result && result.to !== item.path) renamed.set(item.path, result.to);
      // A move that seems to have worked proves nothing if the drive left between its two steps.
      cut = driveGone();
      if (cut) {
        Object.assign(item, MAYBE_MOVED);
        break;
      }
      if ('to' in result && isListable(item.op) && task !== undefined)
        returned.set(item.id, (!isReturn && renamed.get(item.path)) || result.to);
      const said = noteResult(item, result, home);
      // What has been changed or removed since is not taken away.
      const hasStayed = 'cause' in result || (!isReturn && result.remarks.length > 0);
      if (item.staged && (hidesItsTrace(item) || hasStayed)) saveStates(db, [item]);
      if (item.op === 'dates') continue;
      lines.push(...said);
      if (!hasStayed) done.set(kindOf(item), (done.get(kindOf(item)) ?? 0) + 1);
      if (item.state === 'restored') progress({ step: 'Bringing back', done: ++restored, total: counted });
    }
    return [...stateChanges(chunk), ...restorationWrites(db, returned)];
  };
  function* steps(): Generator<Step> {
    const sql = `SELECT id, run, op, state, path, target, kind, note, fault, staged FROM items WHERE ${AMONG} ORDER BY ${order}`;
    for (const ids of chunks(items)) {
      if (cut) return;
      const chunk = db.all<Returning>(sql, JSON.stringify(ids.map(({ id }) => id)));
      yield { intent: [underWay(chunk, 'restoring')], act: () => putAllBack(chunk) };
    }
  }

  await takeSteps(work, items.length, steps()).finally(() => aside.close());
  if (!cut) lines.push(...way.finish(home));
  if (cut) for (const { id, folder } of batches) if (!lstatIfAllowed(folder)) reopenBatch(db, id);
  for (const run of items.length > 0 ? runs : []) tidyUp(db, run);

  const failed = counted - restored;
  const unnamed = lines.length - NAMED_LINES;
  const more =
    unnamed > 0 ? [undone ? `There are ${unnamed} more like these.` : `The run's list names ${unnamed} more.`] : [];
  return {
    restored,
    failed,
    lines: [...headlines(items.map(kindOf), done), ...lines.slice(0, NAMED_LINES), ...more],
    ...(cut ? { cut } : {}),
  };
}
