import { shorten } from '../../../common/words.ts';
import type { Db } from '../../../store/db.ts';
import { estimateTokens } from '../model/budget.ts';
import { modelFor, type Work } from '../model/roles.ts';
import { contextWindow } from '../model/window.ts';
import type { Held } from './archive.ts';

/** In tokens, as it was last found. `findWindow` asks the server. */
export const windowOf = (db: Db, work: Work = { purpose: 'chat' }): number =>
  contextWindow(db, modelFor(db, work)).tokens;

/** In tokens. */
export const memoryRoom = (window: number): number => Math.floor(window / 10);

export const nameOf = ({ page, key }: Pick<Held, 'page' | 'key'>): string => `${page}/${key}`;
export const lineOf = (entry: Held): string => `${nameOf(entry)}: ${entry.text}\n`;

const ranked = (entries: Held[]): Held[] =>
  entries.toSorted((a, b) => Number(b.page === 'user') - Number(a.page === 'user') || b.version - a.version);

/** As many entries as fit in so many tokens: first those about the user, then the newest. */
export function fitting(entries: Held[], tokens: number): Held[] {
  if (estimateTokens(entries.map(lineOf).join('')) <= tokens) return entries;
  let room = tokens * 0.85;
  const chosen = new Set<Held>();
  for (const entry of ranked(entries)) {
    const cost = estimateTokens(lineOf(entry));
    if (cost > room) continue;
    room -= cost;
    chosen.add(entry);
  }
  return entries.filter((entry) => chosen.has(entry));
}

/** The entries that fit and, if there is room, the names of the rest. */
export function renderMemory(entries: Held[], tokens: number): string {
  const shown = new Set(fitting(entries, tokens));
  const rest = ranked(entries).filter((entry) => !shown.has(entry));
  let more = rest.length > 0 ? `${rest.length} more, for recall: ${rest.map(nameOf).join(', ')}` : '';
  while (more.length > 1 && estimateTokens(more) > tokens * 0.15) more = shorten(more, Math.floor(more.length * 0.8));
  return [...shown].map(lineOf).join('') + more;
}
