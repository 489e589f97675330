import type { Chore } from './chore.ts';

/**
 * The assistant's tools that a flow's text names in its `tools` lists. A prompt gets no other, so that the user who has
 * approved the text has seen them all, whatever the flow works out as it runs.
 */
export function promptToolsOf({ kind, text }: Pick<Chore, 'kind' | 'text'>): string[] {
  const lists =
    kind === 'flow' && /\bprompt\b/.test(text) ? (text.match(/\btools['"]?\s*[:=]\s*\[[^\][]*\]/g) ?? []) : [];
  const names = lists.flatMap((list) => list.slice(list.indexOf('[')).match(/(?<=(['"`]))[\w-]{1,64}(?=\1)/g) ?? []);
  return [...new Set(names)];
}
