// @vitest-environment happy-dom

import { screen, waitFor } from '@testing-library/react';
import { expect, test } from 'vitest';
import { openWindow } from './window.tsx';

function openSettings(model, answers = {}) {
  return openWindow('/settings', {
    'config.get': () => ({ 'assistant.url': 'http://localhost:11434/v1', 'assistant.model': model ?? 'off' }),
    'config.set': () => null,
    'assistant.status': () => ({
      model,
      server: { host: 'localhost:11434', isLocal: true, provider: 'openai' },
      key: 'none',
      use: { tokens: 0, budget: 1000, parts: [] },
      sent: [],
    }),
    'assistant.models': () => ['large', 'small'],
    ...answers,
  });
}

test('the server is asked for its models only by the test, and then one can be picked', async () => {
  const { press, user, inputsOf } = await openSettings(null);
  await screen.findByRole('button', { name: 'Test the connection' });
  expect(inputsOf('assistant.models')).toEqual([]);
  await press('Test the connection');
  await user.selectOptions(await screen.findByRole('combobox', { name: "Model, from the server's list" }), 'small');
  await waitFor(() => expect(inputsOf('config.set')).toEqual([{ key: 'assistant.model', value: 'small' }]));
  expect(inputsOf('assistant.models')).toHaveLength(1);
});

test("the test's warnings are shown", async () => {
  const result = { lines: ['small answered in 1 s.'], warnings: ['small did not call the tool.'] };
  const { press } = await openSettings('small', { 'assistant.test': () => result });
  await press('Test the connection');
  expect(await screen.findByText('small did not call the tool.')).toBeTruthy();
});
