// The nightly tidying of memory. The model only proposes: each edit is screened, and the archive keeps what it replaces.

import { z } from 'zod';
import { Refusal } from '../../../common/errors.ts';
import { count } from '../../../common/words.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { askForJson, findWindow } from '../model/ask.ts';
import { estimateTokens } from '../model/budget.ts';
import { asData, DATA_RULE } from '../model/data.ts';
import type { Held } from './archive.ts';
import { sameKey, tidied } from './entries.ts';
import { MEMORY_PAGES, readMemory, remember } from './memory.ts';
import { fitting, lineOf, memoryRoom, nameOf } from './render.ts';
import { PAGE_MEANINGS } from './review.ts';

type Deps = Pick<RunDeps, 'host' | 'db' | 'clock' | 'machine' | 'secrets' | 'changed' | 'active'>;

const MOST_EDITS = 40;

const edit = z.object({
  do: z.enum(['merge', 'promote', 'reflect', 'drop']),
  from: z.array(z.string()).min(1),
  page: z.enum(MEMORY_PAGES).optional(),
  key: z.string().optional(),
  text: z.string().optional(),
});

type Edit = z.infer<typeof edit>;

const instructions = (
  room: number,
): string => `You tidy the long-term memory of an assistant. Each entry starts with its name, page/key.
${PAGE_MEANINGS} Propose only edits that help, and lose no fact that is still true:
- merge: one entry replaces those that overlap, or one that is wordy.
- promote: what has proved lasting moves from state to knowledge or user.
- reflect: a new entry says what several show together. They stay.
- drop: an entry of state that is over.
All of memory should fit in about ${Math.floor(room * 3)} characters. ${DATA_RULE}
Answer with JSON alone: {"edits": [{"do": "merge", "from": ["page/key"], "page": "knowledge", "key": "a few words", "text": "…"}]}.
A drop has only "do" and "from". The list may be empty.`;

/** Returns whether it changed anything. */
function apply(deps: Deps, area: string, shown: Held[], { from, page, key = '', text = '', do: how }: Edit): boolean {
  const now = readMemory(deps, area);
  const sources = from.map((name) => {
    const source = shown.find((entry) => sameKey(nameOf(entry), name));
    if (source && now.some(({ version }) => version === source.version)) return source;
    throw new Refusal(source ? 'That entry has changed meanwhile.' : 'It was shown no such entry.');
  });
  const author = 'consolidation';
  const remove = (gone: Held[]): boolean =>
    gone
      .map((entry) => remember(deps, { area, page: entry.page }, { key: entry.key, text: '', author }))
      .includes(true);
  if (how === 'drop') {
    if (sources.some((source) => source.page !== 'state'))
      throw new Refusal('Only an entry of the current state may be dropped.');
    return remove(sources);
  }
  const made = tidied({ key, text });
  if (!page || made.text === '') throw new Refusal('It named no entry to write.');
  if (page !== 'user' && how !== 'reflect' && sources.some((source) => source.page === 'user'))
    throw new Refusal('What is known of you must stay where every area can read it.');
  const isTarget = (entry: Held): boolean => entry.page === page && sameKey(entry.key, made.key);
  if (now.some((entry) => isTarget(entry) && entry.text !== made.text) && !sources.some(isTarget))
    throw new Refusal('It would have overwritten another entry.');
  // The sources go only once what replaces them is written.
  const wrote = remember(deps, { area, page }, { ...made, author, from: sources.map(({ version }) => version) });
  return (how !== 'reflect' && remove(sources.filter((source) => !isTarget(source)))) || wrote;
}

const tokensOf = (entries: Held[]): number => estimateTokens(entries.map(lineOf).join(''));

function only(these: Held[], those: Held[]): Held[] {
  const others = new Set(those.map(({ version }) => version));
  return these.filter(({ version }) => !others.has(version));
}

function fenced(entries: Held[]): string {
  const text = entries.map(lineOf).join('') || 'Nothing.\n';
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}text\n${text}${fence}`;
}

/** Returns the sentences for a receipt, and the area's part of the report. */
export async function consolidate(
  deps: Deps,
  area: string,
  signal: AbortSignal,
): Promise<{ lines: string[]; report: string }> {
  const window = await findWindow(deps, { purpose: 'memory', area, signal });
  const room = memoryRoom(window);
  const before = readMemory(deps, area);
  // The model may edit only what it has read whole.
  const shown = fitting(before, window * 0.4);
  const lines = shown.map(lineOf).join('');
  const question = { instructions: instructions(room), text: asData('memory', lines), signal };
  const { edits } =
    shown.length === 0
      ? { edits: [] }
      : await askForJson(deps, { purpose: 'memory', area, ...question }, z.object({ edits: z.array(edit) }));
  let made = 0;
  const skipped: string[] = [];
  for (const each of edits.slice(0, MOST_EDITS)) {
    try {
      made += Number(apply(deps, area, shown, each));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      skipped.push(`Skipped the ${each.do} of ${each.from.join(', ')}. ${error.message}`);
    }
  }
  const after = readMemory(deps, area);

  const sizeOf = (entries: Held[]): string =>
    `${count(entries.length, 'entry', 'entries')} (about ${count(tokensOf(entries), 'token')})`;
  const lead =
    made > 0
      ? `${count(made, 'edit')} took it from ${sizeOf(before)} to ${sizeOf(after)}.`
      : 'Nothing needed changing.';
  const over =
    tokensOf(after) > room
      ? [`That is over its ${count(room, 'token')}, so the oldest entries are read only on demand.`]
      : [];
  const report = `## ${area}\n\n### Before\n\n${fenced(only(before, after))}\n\n### After\n\n${fenced(only(after, before))}\n\n`;
  return { lines: [`Memory of ${area}: ${lead}`, ...over, ...skipped], report: made > 0 ? report : '' };
}
