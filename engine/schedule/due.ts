// Due times live in the database. A timer is only a reminder to look at them.
import { isEnabled } from '../chore/load.ts';
import type { Context } from '../context.ts';
import { getChoices } from '../store/chores.ts';
import type { Db } from '../store/db.ts';
import { nextTime, type Trigger } from './trigger.ts';

interface DueRow {
  chore: string;
  /** The trigger as JSON. */
  trigger: string;
  at: number | null;
}

/** Gives each trigger of each switched-on chore a due time, and drops the times of all others. */
export function syncDue({ db, catalog, clock, host }: Context): void {
  const key = ({ chore, trigger }: Omit<DueRow, 'at'>): string => JSON.stringify([chore, trigger]);
  const stale = new Map(db.all<DueRow>('SELECT * FROM due').map((row) => [key(row), row]));
  db.together(() => {
    for (const file of catalog.all()) {
      if (!file.header?.os.includes(host.os) || !isEnabled(file, getChoices(db, file.id))) continue;
      for (const trigger of file.header.trigger) {
        const row = { chore: file.id, trigger: JSON.stringify(trigger) };
        if (stale.delete(key(row))) continue;
        db.run('INSERT OR IGNORE INTO due VALUES (?, ?, ?)', row.chore, row.trigger, nextTime(trigger, clock.now()));
      }
    }
    for (const row of stale.values()) db.run('DELETE FROM due WHERE chore = ? AND trigger = ?', row.chore, row.trigger);
  });
}

export function nextDue(db: Db, chore: string): number | null {
  return db.get<{ at: number | null }>('SELECT min(at) AS at FROM due WHERE chore = ?', chore)?.at ?? null;
}

export function soonestDue(db: Db): { at: number; chores: number } | undefined {
  return db.get('SELECT at, count(DISTINCT chore) AS chores FROM due WHERE at = (SELECT min(at) FROM due) GROUP BY at');
}

/** Takes the chores that are due, each once however many of its times have passed, and moves their times on. */
export function claimDue(db: Db, now: number): string[] {
  const claimed = db.all<DueRow>('SELECT * FROM due WHERE at <= ? ORDER BY at, chore', now).filter((row) => {
    const next = nextTime(JSON.parse(row.trigger) as Trigger, now);
    return (
      db.run('UPDATE due SET at = ? WHERE chore = ? AND trigger = ? AND at = ?', next, row.chore, row.trigger, row.at) >
      0
    );
  });
  return [...new Set(claimed.map((row) => row.chore))];
}
