// Every ten turns, one call in the background saves what should outlast the conversation.

import { z } from 'zod';
import { Refusal } from '../../../common/errors.ts';
import { joinWords } from '../../../common/words.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { explain } from '../../../store/explain-error.ts';
import { addMessage, conversationRow, isTyped, messageRows, updateConversation } from '../conversations.ts';
import { askForJson, findWindow } from '../model/ask.ts';
import { asData, DATA_RULE } from '../model/data.ts';
import { sameKey, tidied } from './entries.ts';
import { MEMORY_PAGES, readMemory, remember } from './memory.ts';
import { fitting, memoryRoom, renderMemory } from './render.ts';

type Deps = Pick<RunDeps, 'host' | 'db' | 'clock' | 'machine' | 'secrets' | 'log' | 'emit' | 'changed' | 'active'>;

const EVERY = 10;

export const PAGE_MEANINGS =
  'The page "user" is about the person, "knowledge" is what stays true in this area, and "state" is what is under way.';

const INSTRUCTIONS = `You keep the long-term memory of an assistant. From the conversation, pick what will still help in later
ones: preferences, lasting facts and unfinished work. Leave out small talk, secrets, and what memory already holds.
${PAGE_MEANINGS} Reuse a key to update its entry. ${DATA_RULE}
Answer with JSON alone: {"entries": [{"page": "user", "key": "a few words", "text": "one or two sentences"}]}. The list may be empty.`;

const answer = z.object({
  entries: z.array(z.object({ page: z.enum(MEMORY_PAGES), key: z.string(), text: z.string() })),
});

async function review(deps: Deps, id: number, signal: AbortSignal): Promise<string | undefined> {
  const { area, reviewed } = conversationRow(deps, id);
  const window = await findWindow(deps, { purpose: 'memory', area, signal });
  // What tools returned is left out: that is where a planted instruction would be.
  const rows = messageRows(deps.db, id, reviewed).filter(
    (row) => row.text && (isTyped(row) || row.role === 'assistant'),
  );
  const share = Math.floor((window * 2) / Math.max(1, rows.length));
  const talk = rows.map(({ role, text }) => `${role}: ${text.slice(0, share)}`).join('\n\n');
  const before = readMemory(deps, area);
  const known = renderMemory(before, memoryRoom(window));
  const shown = new Set(fitting(before, memoryRoom(window)).map(({ version }) => version));
  const text = `${asData('memory', known)}\n\n${asData('the conversation', talk)}`;
  const { entries } = await askForJson(
    deps,
    { purpose: 'memory', area, instructions: INSTRUCTIONS, text, signal },
    answer,
  );
  const saved: string[] = [];
  const refusals = new Set<string>();
  for (const { page, ...entry } of entries.filter((each) => each.text.trim()).slice(0, EVERY)) {
    try {
      const old = readMemory(deps, area).find((each) => each.page === page && sameKey(each.key, tidied(entry).key));
      if (old && !shown.has(old.version))
        throw new Refusal(`It was not saved: it would have replaced "${old.key}" unread.`);
      if (remember(deps, { area, page }, { ...entry, author: 'review' })) saved.push(`"${entry.key}"`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals.add(`It wanted to remember another thing. ${error.message}`);
    }
  }
  updateConversation(deps.db, id, { reviewed: rows.at(-1)?.id ?? reviewed });
  return [...(saved.length > 0 ? [`Remembered ${joinWords(saved)}.`] : []), ...refusals].join('\n') || undefined;
}

/** After a failure, the next review covers these turns too. */
export function reviewIfDue(deps: Deps, id: number): void {
  const { db, active } = deps;
  const sql = `SELECT count(*) AS turns FROM messages WHERE conversation = ? AND role = 'user'`;
  if ((db.get<{ turns: number }>(sql, id)?.turns ?? 1) % EVERY !== 0 || active.closing) return;
  active
    .inBackground(async (closing) => {
      const text = await review(deps, id, closing).catch((error) => `Memory was not reviewed. ${explain(deps, error)}`);
      const isThere = db.get('SELECT 1 FROM conversations WHERE id = ?', id);
      if (text && isThere && !closing.aborted) addMessage(deps, id, { role: 'note', text });
    })
    .catch((error) => deps.log('The review of memory could not be recorded', error));
}
