// Conversations and their messages, in the database.

import type {
  CallView,
  ConversationEntry,
  ConversationView,
  MessageView,
  Role,
} from '../../common/contract/assistant-views.ts';
import { Refusal } from '../../common/errors.ts';
import { iso } from '../../common/time.ts';
import { shorten } from '../../common/words.ts';
import type { RunDeps } from '../../runs/deps.ts';
import type { Db } from '../../store/db.ts';
import { wordQuery } from '../../store/search.ts';
import { cardsOf } from './cards.ts';
import type { Reasoning } from './model/reasoning.ts';
import { resultPagesOf } from './result-pages.ts';
import { writingIn } from './turns.ts';

type Deps = Pick<RunDeps, 'db' | 'clock' | 'log' | 'emit' | 'changed' | 'active'>;

export interface ConversationRow extends Pick<ConversationEntry, 'id' | 'area' | 'title' | 'origin'> {
  at: number;
  summary: string;
  summed: number;
  pruned: number;
  reviewed: number;
  ratio: number;
}

export interface MessageRow {
  id: number;
  role: Role;
  at: number;
  text: string;
  /** What the model gets besides the text of a user's message, or in place of the text of a note. */
  attached: string;
  calls: CallView[];
  /** What the server wants back with an answer. No client is shown it. */
  reasoning: Reasoning | undefined;
}

export function beginConversation(
  { db, clock }: Deps,
  { area, title, origin }: Pick<ConversationRow, 'area' | 'title' | 'origin'>,
): number {
  const sql = 'INSERT INTO conversations (area, title, origin, at) VALUES (?, ?, ?, ?)';
  return db.insert(sql, area, shorten(title.replace(/\s+/g, ' ').trim(), 80), origin, clock.now());
}

export function conversationRow({ db }: Deps, id: number): ConversationRow {
  const row = db.get<ConversationRow>('SELECT * FROM conversations WHERE id = ?', id);
  if (!row) throw new Refusal(`There is no conversation ${id}.`);
  return row;
}

export function updateConversation(db: Db, id: number, changes: Partial<Omit<ConversationRow, 'id'>>): void {
  const assignments = Object.keys(changes).map((name) => `${name} = @${name}`);
  db.run(`UPDATE conversations SET ${assignments} WHERE id = @id`, { ...changes, id });
}

export function messageRows(db: Db, conversation: number, after = 0): MessageRow[] {
  const sql =
    'SELECT id, role, at, text, attached, calls, reasoning FROM messages WHERE conversation = ? AND id > ? ORDER BY id';
  const rows = db.all<Omit<MessageRow, 'calls' | 'reasoning'> & { calls: string; reasoning: string | null }>(
    sql,
    conversation,
    after,
  );
  return rows.map((row) => ({
    ...row,
    calls: JSON.parse(row.calls),
    reasoning: row.reasoning ? JSON.parse(row.reasoning) : undefined,
  }));
}

export function forgetReasoning(db: Db, conversation: number): void {
  db.run('UPDATE messages SET reasoning = NULL WHERE conversation = ? AND reasoning IS NOT NULL', conversation);
}

/** A message with something attached was worded by Aromba, or by a button on a page of the model's. */
export const isTyped = ({ role, attached }: MessageRow): boolean => role === 'user' && attached === '';

export function typedIn(db: Db, conversation: number): string[] {
  return messageRows(db, conversation)
    .filter(isTyped)
    .map(({ text }) => text);
}

export function lastMessage(db: Db, conversation: number): number {
  return (
    db.get<{ id: number | null }>('SELECT max(id) AS id FROM messages WHERE conversation = ?', conversation)?.id ?? 0
  );
}

function messageView(db: Db, { id, role, at, text, calls }: MessageRow): MessageView {
  const pictures = db.all<{ id: number }>('SELECT id FROM pictures WHERE message = ? ORDER BY id', id);
  return { id, role, at: iso(at), text, calls, pictures: pictures.map((picture) => picture.id) };
}

/** A message with calls is told to listeners by `saveCalls`, once they have their results. */
export function addMessage(
  deps: Deps,
  conversation: number,
  given: Pick<MessageRow, 'role' | 'text'> & Partial<MessageRow>,
): MessageRow {
  const { db, clock } = deps;
  const { role, text, attached = '', calls = [], reasoning } = given;
  const at = clock.now();
  const sql =
    'INSERT INTO messages (conversation, role, at, text, attached, calls, reasoning) VALUES (?, ?, ?, ?, ?, ?, ?)';
  const row = {
    id: db.insert(
      sql,
      conversation,
      role,
      at,
      text,
      attached,
      JSON.stringify(calls),
      reasoning ? JSON.stringify(reasoning) : null,
    ),
    role,
    at,
    text,
    attached,
    calls,
    reasoning,
  };
  updateConversation(db, conversation, { at });
  if (calls.length === 0) deps.emit({ kind: 'said', conversation, message: messageView(db, row) });
  deps.changed();
  return row;
}

export function saveCalls(deps: Deps, conversation: number, row: MessageRow): void {
  deps.db.run('UPDATE messages SET calls = ? WHERE id = ?', JSON.stringify(row.calls), row.id);
  if (row.calls.every(({ result }) => result !== null))
    deps.emit({ kind: 'said', conversation, message: messageView(deps.db, row) });
  deps.changed();
}

export function showConversation(deps: Deps, id: number): ConversationView {
  const { db } = deps;
  const { area, title, origin, at, summary } = conversationRow(deps, id);
  return {
    id,
    area,
    title,
    origin,
    at: iso(at),
    summary,
    writing: writingIn(deps, id),
    cards: cardsOf(db, id),
    pages: resultPagesOf(db, id),
    messages: messageRows(db, id).map((row) => messageView(db, row)),
  };
}

interface Query {
  area?: string | undefined;
  search: string;
  limit: number;
}

export function findConversations({ db }: Deps, { area, search, limit }: Query): ConversationEntry[] {
  type Row = Omit<ConversationEntry, 'at'> & { at: number; found?: number };
  const [words, values] = [wordQuery(search), { area: area ?? null, limit }];
  if (search.trim() && !words) return [];
  const columns = 'conversations.id, area, title, origin, conversations.at';
  const rest =
    'area = coalesce(@area, area) COLLATE NOCASE GROUP BY 1 ORDER BY conversations.at DESC, 1 DESC LIMIT @limit';
  const matching = `SELECT ${columns}, max(messages.id) AS found FROM messages JOIN conversations ON conversations.id = conversation
    WHERE messages.id IN (SELECT rowid FROM message_words(@words)) AND ${rest}`;
  const rows = words
    ? db.all<Row>(matching, { ...values, words })
    : db.all<Row>(`SELECT ${columns} FROM conversations WHERE ${rest}`, values);
  const snippet = `SELECT snippet(message_words, 0, '', '', '…', 24) AS excerpt FROM message_words(?) WHERE rowid = CAST(? AS INTEGER)`;
  return rows.map(({ found, ...row }) => ({
    ...row,
    at: iso(row.at),
    ...(found && db.get<{ excerpt: string }>(snippet, words, found)),
  }));
}

/** What memory has taken from it, and the chores that were kept, stay. */
export function forgetConversation(deps: Deps, id: number): void {
  conversationRow(deps, id);
  deps.db.run('DELETE FROM conversations WHERE id = ?', id);
  deps.changed();
}
