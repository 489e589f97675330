// @vitest-environment happy-dom
import { screen } from '@testing-library/react';
import { expect, test } from 'vitest';
import { aChore, aStatus, NOW } from './views.ts';
import { openWindow } from './window.tsx';

const SCHEDULE = 'Accepting switches it on: Every night. It then runs by itself, without asking.';
const CHANGE = 'Quarantine ~/Scans/a.pdf (2 kB)';

function openCard(fields) {
  const at = new Date(NOW).toISOString();
  const card = {
    id: 1,
    conversation: 1,
    state: 'pending',
    run: null,
    kind: 'instance',
    chore: 'scans',
    title: 'Add Old downloads (~/Scans)',
    lines: [SCHEDULE],
    preview: { lines: ['Would move 1 file.'], warnings: [], changes: [CHANGE], moreChanges: 0 },
    ...fields,
  };
  const calls = [{ name: 'draft_instance', title: 'Draft it', input: {}, result: '', failed: false, card: 1 }];
  const entry = { id: 1, area: 'general', title: 'Scans', origin: 'user', at };
  const messages = [{ id: 1, role: 'assistant', at, text: '', calls, pictures: [] }];
  return openWindow('/assistant/1', {
    status: () => aStatus({ assistant: true }),
    'assistant.status': () => ({
      model: 'scripted',
      server: { host: 'localhost', isLocal: true, provider: 'openai' },
      key: 'none',
      use: { tokens: 0, budget: 1000, parts: [] },
      sent: [],
    }),
    'areas.list': () => ['general'],
    'chat.list': () => [entry],
    'chat.show': () => ({ ...entry, messages, cards: [card], writing: null, summary: '' }),
    'chores.list': () => [aChore({ id: 'scans' })],
    'cards.accept': () => ({ card, said: 'Added.' }),
  });
}

test('an instance shows its schedule and its preview, and can be accepted', async () => {
  const { press, inputsOf } = await openCard({});
  const { textContent } = await screen.findByRole('article', { name: 'Add Old downloads (~/Scans)' });
  expect(textContent).toContain(SCHEDULE);
  expect(textContent).toContain(CHANGE);
  await press('Accept');
  expect(inputsOf('cards.accept')).toEqual([{ id: 1 }]);
});

test('an instance that was added leads to its chore', async () => {
  const { press } = await openCard({ state: 'accepted', preview: null });
  await press('Open in Chores');
  expect(location.hash).toBe('#/chores/scans');
});
