import type { Page, Purpose, Use } from '../../engine/common/contract/assistant-views.ts';

export const inFigures = (number: number): string => number.toLocaleString('en');

export function usageInWords({ tokens, budget }: Use): string {
  const most = budget % 1e6 === 0 ? `${budget / 1e6}M` : inFigures(budget);
  return `${inFigures(tokens)} of ${most} tokens today`;
}

export const PURPOSES: Record<Purpose, string> = {
  chat: 'conversations',
  flows: 'flows',
  alerts: 'alerts',
  events: 'events',
  memory: 'memory',
  agents: 'the results of agents',
};

export const PAGES: Record<Page, { title: string; hint: string }> = {
  instructions: {
    title: 'Instructions',
    hint: 'How the assistant should work in this area. Only you can change them.',
  },
  user: { title: 'About you', hint: 'What it knows of you, in every area.' },
  knowledge: { title: 'Knowledge', hint: 'What stays true in this area.' },
  state: { title: 'Current state', hint: 'What is under way in this area.' },
  policy: {
    title: 'Policy for events',
    hint: 'Say in your own words which events should notify you, which can wait for the daily digest, and which are only noted.',
  },
};
