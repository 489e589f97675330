import { expect, test } from 'vitest';
import { configure } from '../../../support/model-server.ts';
import { openWorld } from '../../../support/world.ts';

test('an address is read as people paste it, and says what leaves the machine', async () => {
  const world = await openWorld();
  const after = async (url) => {
    await configure(world, { 'assistant.url': url });
    const { server, sent } = await world.call('assistant.status');
    return [(await world.call('config.get'))['assistant.url'], server?.provider, sent[0]];
  };
  expect(await after(' localhost:11434 ')).toEqual([
    'http://localhost:11434',
    'openai',
    expect.stringContaining('is on this machine'),
  ]);
  expect(await after('api.anthropic.com')).toEqual([
    'https://api.anthropic.com',
    'anthropic',
    'These leave this machine for api.anthropic.com:',
  ]);
  expect((await after('http://localhost.example/v1/chat/completions'))[2]).toBe(
    'These leave this machine for localhost.example, unencrypted:',
  );
  expect(await after('')).toEqual(['off', undefined, 'With no model set, nothing is sent anywhere.']);
  for (const [key, value, cause] of [
    ['url', 'ftp://example.org', 'must be an address'],
    ['url', 'https://me:secret@example.org', 'must hold no name'],
    ['window', '8k', 'a whole number from 4,000 to 10,000,000'],
    ['provider', 'other', 'auto, openai, openai-responses, anthropic, gemini or deepseek'],
    ['consolidate', 'nightly', 'on or off'],
  ])
    await expect(configure(world, { [`assistant.${key}`]: value })).rejects.toThrow(cause);
});
