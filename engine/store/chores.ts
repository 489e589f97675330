import type { Source } from '../chore/file.ts';
import type { Params } from '../chore/params.ts';
import type { Db } from './db.ts';

export interface Choices {
  /** The source that it was switched on for, so that another file with its id does not start on. Null until the user has chosen. */
  enabled: Source | 'off' | null;
  params: Params;
  /** The fingerprint that last passed its dry runs. */
  checked: string | null;
  /** The fingerprint whose preview the user last accepted. */
  accepted: string | null;
}

type Row = Omit<Choices, 'params'> & { params: string };

export function getChoices(db: Db, id: string): Choices {
  const row = db.get<Row>('SELECT enabled, params, checked, accepted FROM chores WHERE id = ?', id);
  if (!row) return { enabled: null, params: {}, checked: null, accepted: null };
  return { ...row, params: JSON.parse(row.params) };
}

export function setChoices(db: Db, id: string, changes: Partial<Choices>): void {
  const { enabled, params, checked, accepted } = { ...getChoices(db, id), ...changes };
  const values = [id, enabled, JSON.stringify(params), checked, accepted];
  db.run('INSERT OR REPLACE INTO chores (id, enabled, params, checked, accepted) VALUES (?, ?, ?, ?, ?)', ...values);
}
