// Keeps a long conversation within the model's context window. What is stored stays whole.

import type { ModelMessage } from 'ai';
import { shorten } from '../../common/words.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { conversationRow, type MessageRow, messageRows, updateConversation } from './conversations.ts';
import { askForText, type Question } from './model/ask.ts';
import { estimateTokens } from './model/budget.ts';
import { asData, DATA_RULE } from './model/data.ts';
import { modelFor, type Work } from './model/roles.ts';
import { tokensIn, transcript } from './transcript.ts';
import type { Turn } from './turns.ts';

type Deps = Pick<RunDeps, 'host' | 'db' | 'clock' | 'machine' | 'secrets' | 'log' | 'emit' | 'changed' | 'active'>;

const PRUNE_AT = 0.5;
const SUM_UP_AT = 0.7;
/** The recent turns stay as they are, as many of these as fit in so much of the window. */
const RECENT = { turns: 4, share: 0.25 };

const SUM_UP = `You keep the running summary of a conversation between a user and an assistant that looks after their computer.
Write the summary anew, so that it also covers the new part. Keep what the user wants, what was decided, the names of chores,
paths and numbers, and what is still open. Answer with the summary alone, in at most 300 words. ${DATA_RULE}`;

export interface Room {
  /** In tokens. */
  window: number;
  /** What the instructions and the tools take. */
  fixed: number;
  /** How often the model has just said that the request is too long. */
  overflows: number;
  work: Work & Pick<Question, 'onWait'>;
}

export interface Fitted {
  messages: ModelMessage[];
  summary: string;
  /** Aromba's guess, before the conversation's ratio. */
  tokens: number;
}

function inWords({ role, text, attached, calls }: MessageRow): string {
  if (role === 'note' || role === 'failure') return attached && `Aromba: ${attached}`;
  const did = calls.map(({ title, result }) => `(${title}: ${shorten(result ?? 'cut short', 300)})`);
  return [`${role}: ${text}`, shorten(attached, 1000), ...did].filter(Boolean).join('\n');
}

/** Takes the rows in parts that the model can read at once, and stores the summary after each. */
async function sumUp(
  deps: Deps,
  { conversation, signal }: Turn,
  rows: MessageRow[],
  { window, work }: Room,
): Promise<void> {
  const length = Math.floor(window * 1.5);
  for (let from = 0; from < rows.length; ) {
    let part = '';
    // A part ends before a message of the user's, so that what is left starts with one.
    do part += `${shorten(inWords(rows[from++] as MessageRow), Math.floor(length / 2))}\n\n`;
    while (from < rows.length && (part.length < length / 2 || rows[from]?.role !== 'user'));
    const { summary } = conversationRow(deps, conversation);
    const text = `${asData('the summary so far', summary)}\n\n${asData('the new part', part, length)}`;
    const next = await askForText(deps, { ...work, instructions: SUM_UP, text, signal });
    updateConversation(deps.db, conversation, {
      summary: shorten(next, Math.floor(window * 0.35)),
      summed: rows[from - 1]?.id ?? 0,
    });
  }
}

export async function fit(deps: Deps, turn: Turn, room: Room): Promise<Fitted> {
  const { db } = deps;
  const { window, overflows } = room;
  const model = modelFor(db, room.work);
  const look = (): Fitted & { rows: MessageRow[]; pruned: number; ratio: number; share: number } => {
    const { summary, summed, pruned, ratio } = conversationRow(deps, turn.conversation);
    const rows = messageRows(db, turn.conversation, summed);
    const messages = transcript(db, rows, pruned, model);
    const tokens = room.fixed + estimateTokens(summary) + tokensIn(messages);
    return { messages, summary, tokens, rows, pruned, ratio, share: (tokens * ratio) / window };
  };
  let now = look();
  if (now.share > PRUNE_AT || overflows > 0) {
    // What the model has not yet answered stays, unless even that has proved too long.
    const newest = now.rows.findLast(({ role }) => role === 'user' || role === 'assistant')?.id ?? 0;
    updateConversation(db, turn.conversation, { pruned: Math.max(now.pruned, overflows > 2 ? newest : newest - 1) });
    now = look();
  }
  if (now.share <= SUM_UP_AT && overflows === 0) return now;
  const { rows, pruned, ratio } = now;
  const starts = rows.flatMap(({ role }, at) => (role === 'user' ? at : [])).slice(overflows > 1 ? -1 : -RECENT.turns);
  const fits = (at: number): boolean =>
    tokensIn(transcript(db, rows.slice(at), pruned, model)) * ratio <= window * RECENT.share;
  const cut = starts.find((at) => at > 0 && fits(at)) ?? starts.at(-1) ?? 0;
  await sumUp(deps, turn, rows.slice(0, cut), room);
  return look();
}
