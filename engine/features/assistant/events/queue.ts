// Events of other programs that no chore listens for, while they wait to be sorted or for the daily digest.
// Only this module writes the table `loose_events`.

import type { Level } from '../../../common/contract/attention-views.ts';
import { withoutLookAlikes, withoutSecrets } from '../../../common/secret-forms.ts';
import { shorten } from '../../../common/words.ts';
import type { NewDecision } from '../../../inbox/decisions.ts';
import { addDecision, noteDigested } from '../../../inbox/decisions.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import type { Db } from '../../../store/db.ts';
import { getMeta, setMeta } from '../../../store/meta.ts';
import { isHandedOff } from '../model/settings.ts';

type Deps = Pick<RunDeps, 'db' | 'clock'>;

export const EVENTS_AT_ONCE = 20;
const MOST = { waiting: 100, stored: 2000 };
const DATA_LENGTH = 500;
const SECRET_ROOM = 5000;

export interface LooseEvent {
  id: number;
  at: number;
  source: string;
  name: string;
  data: string;
  why: string;
}

/** What is stored with an event's decision, to judge it again by. */
export interface EventInput extends Pick<LooseEvent, 'source' | 'name' | 'data'> {
  /** How many of the same name and source had reached the user in the day before. */
  toldToday?: number;
}

export interface Sorting {
  level: Level;
  why: string;
  used: string[];
}

export const lineOf = ({ source, name, why }: Pick<LooseEvent, 'source' | 'name' | 'why'>): string =>
  `${source}: ${name}${why && `. ${why}`}`;

/** It hides before it cuts, since half a token no longer looks like one. */
export const shortWithoutSecrets = (text: string, length: number): string =>
  shorten(withoutSecrets(withoutLookAlikes(text.slice(0, length + SECRET_ROOM)), []), length);

/** Records what was decided, and keeps a quiet event for the digest. */
export function settleEvent(
  db: Db,
  event: LooseEvent & EventInput,
  outcome: Sorting,
  told: Pick<NewDecision, 'item' | 'ask'> = {},
): void {
  const { id, at, source, name, data, toldToday } = event;
  const input = { source, name, data, toldToday };
  const decision = addDecision(db, {
    kind: 'event',
    at,
    source,
    name,
    subject: name,
    text: data,
    input,
    ...outcome,
    ...told,
  });
  if (outcome.level !== 'quiet') db.run('DELETE FROM loose_events WHERE id = ?', id);
  else db.run(`UPDATE loose_events SET level = 'quiet', why = ?, decision = ? WHERE id = ?`, outcome.why, decision, id);
}

/** Returns whether the event waits for sorting. In a flood, events go to the digest unsorted, and past that they are counted there. */
export function noteLooseEvent(
  { db, clock }: Deps,
  event: { source: string; name: string; data?: unknown; text?: string },
): boolean {
  if (!isHandedOff(db, 'sort-events')) return false;
  const counts = 'SELECT count(*) AS stored, total(level IS NULL) AS waiting FROM loose_events';
  const { stored = 0, waiting = 0 } = db.get<{ stored: number; waiting: number }>(counts) ?? {};
  // A flood that is over must not keep what comes next from being sorted.
  if (stored >= MOST.stored && waiting >= MOST.waiting) {
    setMeta(db, 'eventsNotKept', (getMeta(db, 'eventsNotKept') ?? 0) + 1);
    return false;
  }
  const data = shortWithoutSecrets(event.text ?? JSON.stringify(event.data) ?? '', DATA_LENGTH);
  const row = { at: clock.now(), source: event.source, name: shorten(event.name, 200), data, why: '' };
  db.transaction(() => {
    const id = db.insert(
      'INSERT INTO loose_events (at, source, name, data, why) VALUES (@at, @source, @name, @data, @why)',
      row,
    );
    if (waiting >= MOST.waiting)
      settleEvent(db, { ...row, id }, { level: 'quiet', why: 'Not sorted: too many came at once.', used: [] });
  });
  return waiting < MOST.waiting;
}

export const waitingEvents = (db: Db, limit: number): LooseEvent[] =>
  db.all('SELECT * FROM loose_events WHERE level IS NULL ORDER BY id LIMIT ?', limit);

export const firstQuietAt = (db: Db): number | undefined =>
  db.get<Pick<LooseEvent, 'at'>>(`SELECT at FROM loose_events WHERE level = 'quiet' ORDER BY id`)?.at;

export function takeQuietEvents(db: Db): LooseEvent[] {
  const events = db.all<LooseEvent & { decision: number | null }>(
    `DELETE FROM loose_events WHERE level = 'quiet' RETURNING *`,
  );
  noteDigested(
    db,
    events.flatMap(({ decision }) => decision ?? []),
  );
  return events.sort((a, b) => a.id - b.id);
}
