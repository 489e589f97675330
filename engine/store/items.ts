import type { ItemState, Op, Totals } from '../api/views.ts';
import type { Kind } from '../files/measure.ts';
import type { Db } from './db.ts';
import { noTotals, setTotals } from './runs.ts';

export interface NewItem {
  run: number;
  batch: number | null;
  op: Op;
  state: ItemState;
  path: string;
  target: string | null;
  kind: Kind;
  bytes: number;
  files: number;
  usedAt: number | null;
  mark: string | null;
  note: string | null;
}

export interface ItemRow extends NewItem {
  id: number;
}

/** The rows whose files lie in a quarantine. Worded as the index is, so that queries use it. */
export const IN_QUARANTINE = `op = 'quarantine' AND state IN ('done', 'restoring', 'purging')`;

/** The note of an item that is itself on the keep list. */
export const ON_KEEP_LIST = 'it is on the keep list';

export function addItem(db: Db, item: NewItem): number {
  return db.insert(
    `INSERT INTO items (run, batch, op, state, path, target, kind, bytes, files, usedAt, mark, note)
     VALUES (@run, @batch, @op, @state, @path, @target, @kind, @bytes, @files, CAST(@usedAt AS INTEGER), @mark, @note)`,
    item,
  );
}

export function setItemState(db: Db, id: number, state: ItemState, note: string | null = null): void {
  db.run('UPDATE items SET state = ?, note = ? WHERE id = ?', state, note, id);
}

/** Adds up a run's items and stores the sums with the run. */
export function refreshTotals(db: Db, run: number): Totals {
  const totals = noTotals();
  const groups = db.all<{ op: Op; state: ItemState; count: number; bytes: number }>(
    'SELECT op, state, count(*) AS count, sum(bytes) AS bytes FROM items WHERE run = ? GROUP BY op, state',
    run,
  );
  for (const { op, state, count, bytes } of groups) {
    if (state === 'left') totals.left += count;
    else totals[op] = { count: totals[op].count + count, bytes: totals[op].bytes + bytes };
    if (state === 'done' && op !== 'delete') totals.undoable += count;
    if (state === 'restored') totals.restored += count;
  }
  setTotals(db, run, totals);
  return totals;
}
