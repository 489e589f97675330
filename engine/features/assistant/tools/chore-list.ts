// The list of chores, which is too long for a small window unless it is searched.

import { z } from 'zod';
import type { ChoreView } from '../../../common/contract/views.ts';
import { shorten } from '../../../common/words.ts';
import { limit, limited } from './limit.ts';
import { tool, words } from './tool.ts';

/** Room for the line that says how many are left out. */
const LAST_LINE = 100;
const MOST_WORDS = 20;

const ONLY = {
  all: () => true,
  on: ({ enabled }) => enabled,
  core: ({ source, instanceOf }) => source === 'core' && !instanceOf,
  mine: ({ source, instanceOf }) => source !== 'core' || Boolean(instanceOf),
} satisfies Record<string, (chore: ChoreView) => boolean>;

/** Those that have any of the words, the best first. A word counts double in an id or a name. */
function search(chores: ChoreView[], text: string): ChoreView[] {
  const stems = (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [])
    .slice(0, MOST_WORDS)
    .map((word) => word.replace(/(?<=...)s$/, ''));
  if (stems.length === 0) return chores;
  const hits = (where: string): number => stems.filter((stem) => where.toLowerCase().includes(stem)).length;
  return chores
    .map((chore) => ({ chore, score: 2 * hits(`${chore.id} ${chore.name}`) + hits(`${chore.verb} ${chore.about}`) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ chore }) => chore);
}

/** Only a core chore's params are listed. A job's can hold a whole command. */
function lineOf({ id, enabled, safety, when, about, problems, obstacle, source, params }: ChoreView): string {
  const state = problems[0] ?? obstacle?.sentence ?? `${enabled ? 'on' : 'off'}, ${safety}, ${when}`;
  const values = source === 'core' ? params.map(({ key, value }) => `${key}=${shorten(value, 40)}`) : [];
  return shorten(`${id} (${state}): ${about}${values.length > 0 ? ` Params: ${values.join(' ')}` : ''}`, 600);
}

export const LIST_CHORES = tool(
  'Lists the chores that exist. Each filter is optional.',
  { search: words.optional(), only: z.enum(['all', 'on', 'core', 'mine']).optional(), limit },
  ({ search }) => `List the chores${search ? ` for ${search}` : ''}`,
  (facade, input) => {
    const found = search(facade.listChores().filter(ONLY[input.only ?? 'all']), input.search ?? '');
    let room = facade.resultRoom() - LAST_LINE;
    const lines: string[] = [];
    for (const line of found.slice(0, limited(input.limit, found.length)).map(lineOf)) {
      room -= line.length + 1;
      if (room < 0) break;
      lines.push(line);
    }
    const left = found.length - lines.length;
    return [...lines, ...(left > 0 ? [`${left} more are not shown. Search to find them.`] : [])].join('\n') || 'None.';
  },
);
