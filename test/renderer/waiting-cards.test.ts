// @vitest-environment happy-dom
import { screen } from '@testing-library/react';
import { expect, test } from 'vitest';
import { aStatus } from './views.ts';
import { openWindow } from './window.tsx';

test('a card on Today says what came of accepting it', async () => {
  const card = {
    id: 1,
    conversation: 1,
    state: 'pending',
    run: null,
    kind: 'mcp',
    title: 'Use write of notes',
    lines: [],
  };
  const said = 'The call to notes did not end well. The disk is full.';
  const { press } = await openWindow('/', {
    status: () => aStatus({ state: 'needs-you', cards: [card] }),
    'cards.waiting': () => [{ ...card, from: 'trial, task ask' }],
    'chat.show': () => ({ id: 1, messages: [], cards: [card] }),
    'cards.accept': () => ({ card, said }),
  });
  await screen.findByRole('article', { name: card.title });
  await press('Accept');
  expect(await screen.findByText(said)).toBeTruthy();
});
