import type { Params } from '../chore/params.ts';
import type { Db } from './db.ts';

export interface Choices {
  /** Null until the user has chosen. */
  enabled: boolean | null;
  params: Params;
  /** The fingerprint that last passed its dry runs. */
  checked: string | null;
  /** The fingerprint whose preview the user last accepted. */
  accepted: string | null;
}

type Row = Omit<Choices, 'enabled' | 'params'> & { enabled: number | null; params: string };

export function getChoices(db: Db, id: string): Choices {
  const row = db.get<Row>('SELECT enabled, params, checked, accepted FROM chores WHERE id = ?', id);
  if (!row) return { enabled: null, params: {}, checked: null, accepted: null };
  return { ...row, enabled: row.enabled === null ? null : row.enabled === 1, params: JSON.parse(row.params) };
}

export function setChoices(db: Db, id: string, changes: Partial<Choices>): void {
  const { enabled, params, checked, accepted } = { ...getChoices(db, id), ...changes };
  const values = [id, enabled === null ? null : Number(enabled), JSON.stringify(params), checked, accepted];
  db.run('INSERT OR REPLACE INTO chores (id, enabled, params, checked, accepted) VALUES (?, ?, ?, ?, ?)', ...values);
}
