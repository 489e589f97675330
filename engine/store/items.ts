import { join } from 'node:path';
import type { Kind } from '../common/contract/terms.ts';
import type { ItemState, Op, Totals } from '../common/contract/views.ts';
import type { Metadata } from '../platform/files/metadata.ts';
import { CHUNK, chunks, type Db, type Write } from './db.ts';
import { noTotals, setTotals } from './runs.ts';

/**
 * Only a stage has these further kinds of row. `attributes` is a script's change of a mode, date or extended attribute.
 * `dates` is the same for a folder that the Warden has worked in, and is neither shown nor counted.
 */
export type JournalOp = Op | 'create' | 'attributes' | 'dates';

/** What Undo and recovery need to know of a stage's row. */
export interface StagedDetail {
  /** In the first row of a clone's, the folder of that stage. */
  stage?: string;
  /** In the first row, by the system's clock. */
  appliedAt?: number;
  /** The script put it in quarantine itself, so it is shown as an item, and not as a change. */
  isListed?: boolean;
  /** Where a new file lay on the stage. */
  source?: string;
  /** Tells a new file from one that has been changed or replaced since. */
  mark?: [length: number, writtenAt: number, inode: string];
  /** How far off the date in `mark` may be, on a drive that rounds dates. */
  slack?: number;
  /** What Undo sets. */
  before?: Partial<Metadata>;
  /** What the run set. */
  after?: Partial<Metadata>;
}

export interface NewItem {
  run: number;
  batch: number | null;
  op: JournalOp;
  state: ItemState;
  path: string;
  target: string | null;
  kind: Kind;
  bytes: number;
  files: number;
  usedAt: number | null;
  note: string | null;
  /** Set if it came from a stage: its `StagedDetail`, as JSON. */
  staged?: string | null;
  /** For a copy, what tells whether its original has changed since. */
  original?: string | null;
}

/**
 * What went wrong with an item, where later work depends on it. Code goes by this; the item's note is only for the user.
 * - `maybe-deleted`, `maybe-moved`, `maybe-purged`: its drive went away during that step, and must be back to tell.
 * - `part-gone`: its removal from quarantine was cut short.
 * - `not-removed`: its removal from quarantine failed, which may have taken part of a folder.
 */
export type Fault = 'maybe-deleted' | 'maybe-moved' | 'maybe-purged' | 'part-gone' | 'not-removed';

export interface ItemRow extends NewItem {
  id: number;
  fault: Fault | null;
}

/** A row of a kind that a list of items can show. */
export type ListedRow = ItemRow & { op: Op };

export const isListable = (op: JournalOp): op is Op =>
  op === 'quarantine' || op === 'move' || op === 'delete' || op === 'copy';

/** The deletions that must be looked into when their drive is back. Worded as the index is, so that queries use it. */
export const IN_DOUBT = `fault = 'maybe-deleted'`;

/** The rows whose files lie in a quarantine. Worded as the index is, so that queries use it. */
export const IN_QUARANTINE = `op = 'quarantine' AND state IN ('done', 'restoring', 'purging')`;

const COLUMNS = 'run, batch, op, state, path, target, kind, bytes, files, usedAt, note, staged, original';
const ROW = '(?, ?, ?, ?, ?, ?, ?, ?, ?, CAST(? AS INTEGER), ?, ?, ?)';
const ROWS_AT_ONCE = 100;
const INSERT = {
  one: `INSERT INTO items (${COLUMNS}) VALUES ${ROW}`,
  many: `INSERT INTO items (${COLUMNS}) VALUES ${Array(ROWS_AT_ONCE).fill(ROW)}`,
};

function insertion(items: readonly NewItem[]): Write {
  const values: unknown[] = [];
  for (const { run, batch, op, state, path, target, kind, bytes, files, usedAt, note, staged, original } of items)
    values.push(
      run,
      batch,
      op,
      state,
      path,
      target,
      kind,
      bytes,
      files,
      usedAt,
      note,
      staged ?? null,
      original ?? null,
    );
  return [items.length === 1 ? INSERT.one : INSERT.many, values];
}

/** Stores items in their order. Written together, they get ids that follow each other. */
export function additions(items: readonly NewItem[]): Write[] {
  return [...chunks(items, ROWS_AT_ONCE)]
    .flatMap((some) => (some.length === ROWS_AT_ONCE ? [some] : [...chunks(some, 1)]))
    .map(insertion);
}

export function addItems(db: Db, items: readonly NewItem[]): void {
  for (const chunk of chunks(items)) db.write(additions(chunk));
}

/** What became of an item. Storing a fate with no `fault` clears the item's earlier one. */
export type Fate = Pick<ItemRow, 'state' | 'note'> & { fault?: Fault | null };

type Stated = Pick<ItemRow, 'id'> & Fate;

function change(items: readonly Pick<ItemRow, 'id'>[], columns: string, ...values: unknown[]): Write {
  const sql = `UPDATE items SET ${columns} WHERE id IN (SELECT value FROM json_each(?))`;
  return [sql, [...values, JSON.stringify(items.map(({ id }) => id))]];
}

/** Marks items as under way. Their notes and faults stay, since the work may never reach them. */
export function underWay(items: readonly Pick<ItemRow, 'id'>[], state: 'restoring' | 'purging'): Write {
  return change(items, 'state = ?', state);
}

/** Stores the fate that each item now has. */
export function stateChanges(items: readonly Stated[]): Write[] {
  return [...Map.groupBy(items, (item) => item.state)].flatMap(([state, ofState]) =>
    [...Map.groupBy(ofState, (item) => item.note)].flatMap(([note, ofNote]) =>
      [...Map.groupBy(ofNote, (item) => item.fault ?? '')].map(([fault, same]) =>
        change(same, 'state = ?, note = ?, storedFault = ?', state, note, fault),
      ),
    ),
  );
}

export function saveStates(db: Db, items: readonly Stated[]): void {
  for (const chunk of chunks(items)) db.write(stateChanges(chunk));
}

/** Sets aside ids that no row will have, and returns the last of them. */
export function takeIds(db: Db, count: number): number {
  const sql = `UPDATE sqlite_sequence SET seq = seq + CAST(? AS INTEGER) WHERE name = 'items' RETURNING seq`;
  return (db.transaction(() => db.get(sql, count)) as { seq: number }).seq;
}

export function lastItemId(db: Db): number {
  return db.get<{ id: number | null }>('SELECT max(id) AS id FROM items')?.id ?? 0;
}

/** For a stage that has been rolled back. */
export function deleteStagedItems(db: Db, run: number): void {
  db.run('DELETE FROM items WHERE run = ? AND staged NOT NULL', run);
}

/** Once anything that a run took has gone for good, what it made may be the only copy, and Undo must leave that. */
export function keepWhatWasMade(db: Db, run: number): void {
  const sql = `UPDATE items SET state = 'purged' WHERE run = ? AND state = 'done' AND op IN ('create', 'attributes', 'dates')`;
  db.run(sql, run);
}

/** Which of a staged run's rows its list of items has. With `changes`, those stand for what the stage did. */
export function listedCondition({ changes }: Totals): string {
  return `op IN ('quarantine', 'move', 'delete', 'copy')${changes ? ` AND (staged IS NULL OR state = 'left' OR staged ->> '$.isListed')` : ''}`;
}

/** Rewrites the paths of a batch's items that lie in the folder `from`, to lie in `to`. */
export function rebaseItems(db: Db, column: 'path' | 'target', batch: number, from: string, to: string): void {
  const sql = `UPDATE items SET ${column} = @to || substr(${column}, length(@from) + 1)
               WHERE batch = @batch AND substr(${column}, 1, length(@from)) = @from`;
  db.run(sql, { batch, from: join(from, '/'), to: join(to, '/') });
}

/** Likewise for the rows of a run's stage that lie in no batch. */
export function rebaseStagedItems(db: Db, run: number, from: string, to: string): void {
  for (const column of ['path', 'target']) {
    const sql = `UPDATE items SET ${column} = rtrim(@to || substr(${column}, length(@from) + 1), '/')
      WHERE run = @run AND batch IS NULL AND staged NOT NULL AND substr(${column} || '/', 1, length(@from)) = @from`;
    db.run(sql, { run, from: join(from, '/'), to: join(to, '/') });
  }
}

/** A stage's rows come first. */
export function isStaged(db: Db, run: number): boolean {
  return Boolean(db.get<ItemRow>('SELECT staged FROM items WHERE run = ? ORDER BY id LIMIT 1', run)?.staged);
}

/** Deletes a slice of these runs' items, and returns how many that was. */
export function deleteSomeItems(db: Db, runs: number[]): number {
  const slice = `SELECT id FROM items WHERE run IN (SELECT value FROM json_each(?)) LIMIT ${CHUNK}`;
  return db.run(`DELETE FROM items WHERE id IN (${slice})`, JSON.stringify(runs));
}

/** One item, or with `count`, that many which are alike. */
type Summand = Pick<NewItem, 'op' | 'state' | 'bytes' | 'files'> & { count?: number };

export function sumUp(items: readonly Summand[]): Totals {
  const totals = noTotals();
  let [taken, inAll] = [0, 0];
  for (const { op, state, count = 1, bytes, files } of items) {
    if (op === 'dates') continue;
    if (state === 'left') totals.left += count;
    else if (isListable(op)) {
      const total = totals[op] ?? { count: 0, bytes: 0 };
      total.count += count;
      total.bytes += bytes;
      totals[op] = total;
      taken += count;
      inAll += Math.max(count, files);
    }
    if (state === 'done' && op !== 'delete') totals.undoable += count;
    if (state === 'restored') totals.restored += count;
    if (state === 'restored' && (op === 'quarantine' || op === 'move')) {
      totals.back ??= { quarantine: { count: 0, bytes: 0 }, move: { count: 0, bytes: 0 } };
      totals.back[op].count += count;
      totals.back[op].bytes += bytes;
    }
    if (state === 'purged' && op === 'quarantine') totals.purged = (totals.purged ?? 0) + count;
  }
  return inAll > taken ? { ...totals, files: inAll } : totals;
}

const LOST = `(SELECT 1 FROM items WHERE run = ? AND (op = 'quarantine' AND state = 'purged' OR op = 'copy' AND state != 'left')
  GROUP BY path HAVING NOT max(op = 'copy'))`;

/** Adds up a real run's items and stores the sums with the run. */
export function refreshTotals(db: Db, run: number): Totals {
  const countOf = (rows: string): number =>
    db.get<{ count: number }>(`SELECT count(*) AS count FROM ${rows}`, run)?.count ?? 0;
  const hasStage = isStaged(db, run);
  const damaged = `fault = 'part-gone' OR fault = 'not-removed' AND kind = 'folder'`;
  const gone = `op = 'delete' AND state = 'done' OR op = 'quarantine' AND (state = 'purged' OR ${damaged})`;
  if (hasStage && countOf(`items WHERE run = ? AND (${gone})`) > 0) keepWhatWasMade(db, run);
  const sql =
    'SELECT op, state, count(*) AS count, sum(bytes) AS bytes, sum(max(files, 1)) AS files FROM items WHERE run = ? GROUP BY op, state';
  const totals = sumUp(db.all<Summand>(sql, run));
  // What was moved to another drive comes back from there, even though its original has gone.
  if (totals.purged && totals.copy) totals.purged = countOf(LOST);
  if (hasStage) {
    const own = `items WHERE run = ? AND op IN ('create', 'attributes')`;
    totals.changes = countOf('seen WHERE run = ?');
    totals.listed = countOf(`items WHERE run = ? AND ${listedCondition(totals)}`);
    totals.made = countOf(`${own} AND state != 'left'`);
    totals.stayed = countOf(`${own} AND (state = 'purged' OR state = 'restored' AND note NOT NULL)`);
  }
  setTotals(db, run, totals);
  return totals;
}
