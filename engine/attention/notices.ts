// A notice is something that the user must be told. It stays on Today until they dismiss it.
import type { Notice } from '../api/views.ts';
import type { Context } from '../context.ts';
import { Refusal } from '../errors.ts';
import { steadyNow } from '../store/steady.ts';
import { iso } from '../time.ts';

export function addNotice(context: Context, { title, body }: Pick<Notice, 'title' | 'body'>): number {
  context.changed();
  return context.db.insert(
    'INSERT INTO notices (title, body, createdAt) VALUES (?, ?, ?)',
    title,
    body,
    context.clock.now(),
  );
}

export function openNotices({ db }: Context, which: 'all' | 'undelivered' = 'all'): Notice[] {
  const rows = db.all<Omit<Notice, 'at'> & { createdAt: number; deliveredAt: number | null }>(
    'SELECT id, title, body, createdAt, deliveredAt FROM notices WHERE NOT dismissed ORDER BY id',
  );
  return rows
    .filter((row) => which === 'all' || row.deliveredAt === null)
    .map(({ id, title, body, createdAt }) => ({ id, title, body, at: iso(createdAt) }));
}

export function markDelivered({ db, clock }: Context, id: number): void {
  const sql = 'UPDATE notices SET deliveredAt = ?, deliveredSteady = ? WHERE id = ? AND deliveredAt IS NULL';
  db.run(sql, clock.now(), steadyNow(db, clock), id);
}

/** Dismissing a notice shows that it reached the user, even where no notification could. */
export function dismissNotice(context: Context, id: number): void {
  if (!context.db.run('UPDATE notices SET dismissed = 1 WHERE id = ?', id))
    throw new Refusal(`There is no notice ${id}.`);
  markDelivered(context, id);
  context.changed();
}
