// A notice is something that the user must be told. It stays on Today until they dismiss it or it no longer holds.
// Only this module writes the table `notices`.

import type { Notice } from '../common/contract/views.ts';
import { Refusal } from '../common/errors.ts';
import { DAY, iso } from '../common/time.ts';
import type { Db } from '../store/db.ts';
import type { StoreDeps } from '../store/deps.ts';
import { type Bounds, listExcessQueries } from '../store/excess.ts';
import { deliveryTimeSql, recordSeen, skipDelivery } from './deliveries.ts';
import type { Subject } from './kind.ts';

type Deps = Pick<StoreDeps, 'db' | 'clock' | 'changed'>;

type NoticeTopic =
  | 'held'
  | 'failed'
  | 'off'
  | 'long'
  | 'broken'
  | 'unknown'
  | 'night'
  | 'calendar'
  | 'password'
  | 'message'
  | 'self-test'
  | 'access'
  | 'folder'
  | 'polled'
  | 'round-trip'
  | 'secret'
  | 'ping'
  | 'concern'
  | 'stalled'
  | 'channel';

const HOOK_NOTICES_KEPT = 10;
const OFFER_RUN_NOW: (NoticeTopic | null)[] = ['held', 'failed', 'off', 'password', 'unknown'];

/** A chore has not done its work. A good run is the end of each. */
const STOPPED: (NoticeTopic | null)[] = ['failed', 'off', 'broken', 'held', 'secret'];
const FAILURES: (NoticeTopic | null)[] = [...STOPPED, 'night', 'unknown', 'long', 'self-test', 'folder', 'stalled'];

interface NewNotice extends Pick<Notice, 'title' | 'body'> {
  /** A new notice replaces an older one of the same topic and chore. A `message`, from a flow or the assistant, does not. */
  topic?: NoticeTopic;
  chore?: string;
  run?: number;
  /** It shows on Today, with no notification of its own. */
  quiet?: boolean;
  /** Set if another program or a flow sent it. With a `chore` too, it waits for quiet hours to end. */
  origin?: string;
}

interface Row extends Pick<Notice, 'id' | 'title' | 'body' | 'chore' | 'origin'> {
  topic: NoticeTopic | null;
  createdAt: number;
}

export function clearNotices(deps: Deps, chore: string | undefined, topics: NoticeTopic[]): void {
  const sql =
    'UPDATE notices SET dismissed = 1 WHERE NOT dismissed AND chore IS ? AND topic IN (SELECT value FROM json_each(?))';
  if (deps.db.run(sql, chore ?? null, JSON.stringify(topics))) deps.changed();
}

export function addNotice(deps: Deps, { title, body, topic, chore, run, quiet, origin }: NewNotice): number {
  const now = deps.clock.now();
  if (topic && topic !== 'message') clearNotices(deps, chore, [topic]);
  deps.changed();
  const sql = 'INSERT INTO notices (title, body, topic, chore, run, origin, createdAt) VALUES (?, ?, ?, ?, ?, ?, ?)';
  return deps.db.transaction(() => {
    const id = deps.db.insert(sql, title, body, topic ?? null, chore ?? null, run ?? null, origin ?? null, now);
    if (quiet) skipDelivery(deps, 'notice', id);
    return id;
  });
}

export function noticeOnceADay(deps: Deps, notice: NewNotice & { topic: NoticeTopic }): void {
  const sql = 'SELECT 1 FROM notices WHERE topic = ? AND chore IS ? AND abs(? - createdAt) < ?';
  if (!deps.db.get(sql, notice.topic, notice.chore ?? null, deps.clock.now(), DAY)) addNotice(deps, notice);
}

/** Tells the user once, until `forgetNotices`. After that first time, it only keeps the notice's words up to date. */
export function noticeOnce(deps: Deps, notice: NewNotice & { topic: NoticeTopic; chore: string }): void {
  const sql = 'UPDATE notices SET body = ? WHERE topic = ? AND chore = ?';
  if (!deps.db.run(sql, notice.body, notice.topic, notice.chore)) addNotice(deps, notice);
}

export function forgetNotices(deps: Deps, chore: string, topic: NoticeTopic): void {
  if (deps.db.run('DELETE FROM notices WHERE chore = ? AND topic = ?', chore, topic)) deps.changed();
}

/** Tells the user once that a chore is missing its times, until it has had a good run again. */
export function noticeOfMiss(deps: Deps, chore: string, name: string, why: string): void {
  const sql = `SELECT 1 FROM notices WHERE topic = 'broken' AND chore = @chore AND body = @why AND createdAt >=
                 coalesce((SELECT endedAt FROM runs WHERE chore = @chore AND dry = 0 AND outcome = 'done' ORDER BY id DESC), 0)`;
  if (!deps.db.get(sql, { chore, why }))
    addNotice(deps, { topic: 'broken', chore, title: `${name} was due, and cannot run`, body: why });
}

/** A password prompt must not appear from nowhere, so the user is asked to start the run that needs one. */
export function noticeOfWaiting(deps: Deps, chore: string, name: string, why: string): void {
  if (deps.db.get(`SELECT 1 FROM notices WHERE topic = 'password' AND chore = ? AND NOT dismissed`, chore)) return;
  noticeOnceADay(deps, { topic: 'password', chore, title: `${name} needs you`, body: why });
}

/** What another program sent goes by itself: a day after it was delivered, or once enough newer ones have come. */
export function openNotices({ db, clock }: Deps): Notice[] {
  const delivered = deliveryTimeSql('notice', 'notices.id');
  return db
    .all<Row>(
      `SELECT * FROM notices WHERE NOT dismissed AND (origin IS NULL OR ${delivered} IS NULL
       OR (id IN (SELECT id FROM notices WHERE origin NOT NULL ORDER BY id DESC LIMIT ?) AND ${delivered} > ?)) ORDER BY id`,
      HOOK_NOTICES_KEPT,
      clock.now() - DAY,
    )
    .map(noticeOf);
}

function noticeOf({ id, title, body, createdAt, topic, chore, origin }: Row): Notice {
  const offered = OFFER_RUN_NOW.includes(topic) ? chore : null;
  const foreign = origin !== null && topic !== 'message';
  return { id, title, body, origin, foreign, at: iso(createdAt), chore: offered };
}

/** Also those that have gone from Today by themselves, until every remote channel that was there for them has had them. */
export function noticesForRemote(deps: Deps): Notice[] {
  const sql = `SELECT * FROM notices WHERE NOT dismissed AND origin NOT NULL AND createdAt > ? AND EXISTS (
    SELECT 1 FROM channels WHERE since <= createdAt AND 'notice' IN (SELECT value FROM json_each(topics)) AND NOT EXISTS (
      SELECT 1 FROM deliveries WHERE kind = 'notice' AND item = notices.id AND channel = name))`;
  const all = [...deps.db.all<Row>(sql, deps.clock.now() - 7 * DAY).map(noticeOf), ...openNotices(deps)];
  return [...new Map(all.map((notice) => [notice.id, notice])).values()].sort((a, b) => a.id - b.id);
}

export function subjectOfNotice(db: Db, id: number): Subject {
  const row = db.get<Pick<Row, 'topic' | 'chore'> & { run: number | null }>('SELECT * FROM notices WHERE id = ?', id);
  const topic = FAILURES.includes(row?.topic ?? null) ? 'failure' : 'notice';
  return { topic, chore: row?.chore ?? undefined, run: row?.run ?? undefined };
}

export function findFailureNotice(db: Db, chore: string): (Row & { run: number }) | undefined {
  return db.get(
    `SELECT * FROM notices WHERE chore = ? AND topic = 'failed' AND NOT dismissed AND run IN (SELECT id FROM runs)`,
    chore,
  );
}

/** Whether the user has been told that the chore is not doing its work, since the good run before `run`. */
export function wasToldOfStop(db: Db, chore: string, run: number): boolean {
  const sql = `SELECT 1 FROM notices WHERE chore = @chore AND topic IN (SELECT value FROM json_each(@topics)) AND createdAt >
    coalesce((SELECT endedAt FROM runs WHERE chore = @chore AND dry = 0 AND outcome = 'done' AND id != @run ORDER BY id DESC), 0)`;
  return db.get(sql, { chore, run, topics: JSON.stringify(STOPPED) }) !== undefined;
}

/** Another program sent it, and no chore is behind it. */
export function ignoresQuietHours(db: Db, id: number): boolean {
  return db.get('SELECT 1 FROM notices WHERE id = ? AND origin NOT NULL AND chore IS NULL', id) !== undefined;
}

/** For a notice that no longer holds. Unlike a dismissal, this does not say that the user saw it. */
export function withdrawNotice(db: Db, id: number): void {
  db.run('UPDATE notices SET dismissed = 1 WHERE id = ?', id);
}

/** One that a batch in quarantine goes by is kept. */
export function forgetDismissedNotices(db: Db, before: number): void {
  db.run(
    'DELETE FROM notices WHERE dismissed AND createdAt < ? AND id NOT IN (SELECT notice FROM batches WHERE notice NOT NULL)',
    before,
  );
}

export function dismissNotice(deps: Deps, id: number): void {
  if (!deps.db.run('UPDATE notices SET dismissed = 1 WHERE id = ?', id)) throw new Refusal(`There is no notice ${id}.`);
  recordSeen(deps, 'notice', id);
  deps.changed();
}

export function strikeFromNotices(db: Db, chore: string, hide: (text: string) => string): void {
  for (const { id, title, body } of db.all<Row>(`SELECT * FROM notices WHERE chore = ? OR topic = 'night'`, chore))
    db.run('UPDATE notices SET title = ?, body = ? WHERE id = ?', hide(title), hide(body), id);
}

/** Returns how many there were. */
export function dismissAllNotices(deps: Deps): number {
  const open = openNotices(deps);
  deps.db.transaction(() => {
    for (const { id } of open) dismissNotice(deps, id);
  });
  return open.length;
}

export function pruneHookNotices(db: Db, bounds: Bounds): void {
  const rows = { table: 'notices', which: 'origin NOT NULL', time: 'createdAt', owner: 'origin' };
  for (const [ids, value] of listExcessQueries(rows, bounds)) db.run(`DELETE FROM notices WHERE id IN (${ids})`, value);
}
