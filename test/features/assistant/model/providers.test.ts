// Each provider's API, against a server that enforces its documented rules.

import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { keyFor } from '../../../../engine/features/assistant/model/key.ts';
import { serverAt } from '../../../../engine/features/assistant/model/server.ts';
import { configure, modelServer } from '../../../support/model-server.ts';
import { aromba } from '../../../support/processes.ts';
import { rulesOf } from '../../../support/provider-rules.ts';
import { makeHome } from '../../../support/world.ts';
import { assistantWorld, KEY, use } from '../support.ts';

const PROVIDERS = [
  { provider: 'openai-responses', model: 'gpt-5.6', other: 'gpt-5.5', kept: 'sealed0', high: '"effort":"high"' },
  {
    provider: 'gemini',
    model: 'gemini-3-pro-preview',
    other: 'gemini-3-flash-preview',
    kept: 'sealed0',
    high: '"thinkingLevel":"high"',
  },
  {
    provider: 'deepseek',
    model: 'deepseek-v4-pro',
    other: 'deepseek-v4-flash',
    kept: 'Let me look',
    high: '"reasoning_effort":"high"',
  },
  {
    provider: 'anthropic',
    model: 'claude-opus-5-5',
    other: 'claude-sonnet-5-5',
    kept: 'sealed0',
    high: '"effort":"high"',
  },
];
const LOOKING = { thought: 'Let me look at the walrus', calls: [{ name: 'list_alerts' }, { name: 'list_receipts' }] };
const DONE = { thought: 'Nothing there', text: 'All is well.' };

async function strictWorld(provider, model, settings = {}) {
  const world = await assistantWorld(provider, { 'assistant.model': model, ...settings });
  world.model.rules = rulesOf(provider);
  return world;
}

const refusals = (world) => world.model.requests.flatMap(({ broken }) => broken ?? []);

describe.each(PROVIDERS)('$provider', ({ provider, model, other, kept, high }) => {
  test('gets its reasoning and its ids back, also after a restart', async () => {
    const world = await strictWorld(provider, model);
    expect((await world.say('Any news?', LOOKING, DONE)).last.text).toBe('All is well.');
    await world.restart();
    const shown = await world.say('And now?', LOOKING, DONE);
    expect(shown.last.text).toBe('All is well.');
    expect(refusals(world)).toEqual([]);
    expect(world.sent()).toContain(kept);
    expect(world.sent()).toContain('"call_1"');
    expect(JSON.stringify(shown)).not.toMatch(/sealed|walrus/);
  });

  test('another model is sent none of it', async () => {
    const world = await strictWorld(provider, model);
    await world.say('Any news?', LOOKING, DONE);
    await configure(world, { 'assistant.model': other });
    expect((await world.say('And now?', DONE)).last.text).toBe('All is well.');
    expect(refusals(world)).toEqual([]);
    expect(world.sent()).not.toMatch(/sealed|walrus/);
  });

  test('the conversation goes on once old output is left out', async () => {
    const world = await strictWorld(provider, model, { 'assistant.window': 16_000 });
    for (const mark of ['first', 'second', 'third']) {
      const printing = { thought: `Print ${mark}`, ...use('shell', { command: `yes ${mark}$((1+1)) | head -n 1000` }) };
      expect((await world.say('Print it', printing, DONE)).last.text).toBe('All is well.');
    }
    expect(world.sent()).not.toContain('first2');
  });

  test('is told the effort', async () => {
    const world = await strictWorld(provider, model, { 'assistant.effort': 'high' });
    await world.say('Hello', DONE);
    expect(world.sent()).toContain(high);
  });

  test('passes the connection test with a tool call and its result', async () => {
    const world = await strictWorld(provider, model);
    world.model.steps.push({ thought: 'Let me look', ...use('report', { word: 'ready' }) }, 'Done');
    expect(await world.call('assistant.test')).toEqual({
      lines: [expect.stringContaining('and called a tool'), 'Its context window is 32,000 tokens, by assumption.'],
      warnings: [],
    });
    expect(world.sent()).toContain(kept);
  });

  test('its package loads in the built command line', async () => {
    const [home, server] = [makeHome(), await modelServer('From the bundle.')];
    for (const pair of Object.entries(server.settings(provider))) await aromba(home, 'config', 'set', ...pair);
    expect((await aromba(home, 'chat', 'Hello')).stdout).toBe('From the bundle.');
  });

  test('an answer that breaks off is not taken for whole', async () => {
    const world = await strictWorld(provider, model);
    expect((await world.say('Hello', { text: 'Half', drop: true })).last.text).toContain('broke off');
  });

  test("no provider's key goes to another address, and no redirect is followed", async () => {
    const home = makeHome();
    const world = await assistantWorld(provider, { 'assistant.model': model }, { home });
    delete home.env.AROMBA_API_KEY;
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ['OPENAI', 'ANTHROPIC', 'GEMINI', 'GOOGLE_GENERATIVE_AI', 'DEEPSEEK']) {
      home.env[`${name}_API_KEY`] = 'for-its-own-provider';
      vi.stubEnv(`${name}_API_KEY`, 'for-its-own-provider');
    }
    await world.restart();
    const { last } = await world.say('Hello', { status: 307, headers: { location: '/elsewhere' } });
    expect(last.text).toContain('redirects elsewhere');
    expect(world.model.requests).toHaveLength(1);
    expect(JSON.stringify([world.model.requests, world.model.looks])).not.toMatch(`for-its-own-provider|${KEY}`);
  });
});

test('reasoning that is refused, here since a secret was struck from it, is dropped once and for all', async () => {
  const world = await strictWorld('anthropic', 'claude-opus-5-5');
  await world.say('Hello', { thought: 'It may be walrus-tusk-123', text: 'Hello.' });
  await world.call('secrets.set', { name: 'TUSK', value: 'walrus-tusk-123' });
  expect((await world.say('Any news?', LOOKING, DONE)).last.text).toBe('All is well.');
  expect(refusals(world)).toEqual([expect.stringContaining('Invalid `signature`')]);
  expect(world.model.requests.map(({ raw }) => raw).join()).not.toContain('walrus-tusk-123');
});

test('with chat completions, only a server that sent reasoning_content gets it back', async () => {
  const world = await assistantWorld();
  await world.say('Hello', 'Hi<think>aloud</think>.');
  await world.say('Any news?', LOOKING, DONE);
  const answers = world.model.requests.at(-1).body.messages.filter(({ role }) => role === 'assistant');
  expect(answers.map((answer) => answer.reasoning_content)).toEqual([undefined, LOOKING.thought]);
});

test.each([
  ['https://api.openai.com/v1', 'auto', 'openai-responses', 'https://api.openai.com/v1'],
  ['https://api.openai.com/v1/chat/completions', 'openai', 'openai-responses', 'https://api.openai.com/v1'],
  ['https://api.deepseek.com', 'auto', 'deepseek', 'https://api.deepseek.com/v1'],
  ['https://api.deepseek.com', 'openai', 'chat-completions', 'https://api.deepseek.com/v1'],
  ['https://api.deepseek.com/anthropic/v1/messages', 'auto', 'anthropic', 'https://api.deepseek.com/anthropic/v1'],
  ['https://generativelanguage.googleapis.com', 'auto', 'gemini', 'https://generativelanguage.googleapis.com/v1beta'],
  [
    'https://generativelanguage.googleapis.com/v1beta/openai/',
    'auto',
    'chat-completions',
    'https://generativelanguage.googleapis.com/v1beta/openai',
  ],
  ['http://localhost:1234/v1/responses', 'auto', 'openai-responses', 'http://localhost:1234/v1'],
  ['http://localhost:1234', 'openai', 'chat-completions', 'http://localhost:1234/v1'],
])('%s with the provider %s is spoken to in %s', (address, provider, api, base) => {
  expect(serverAt(new URL(address), provider)).toMatchObject({ api, base });
});

test.each([
  ['https://generativelanguage.googleapis.com', 'for-gemini'],
  ['https://api.deepseek.com', 'for-deepseek'],
  ['http://api.deepseek.com', undefined],
  ['https://api.openai.com', undefined],
])('of the keys for Gemini and DeepSeek, %s has %s', async (address, key) => {
  const host = {
    env: { GEMINI_API_KEY: 'for-gemini', DEEPSEEK_API_KEY: 'for-deepseek' },
    folders: { data: makeHome().root },
  };
  const secrets = { get: async () => undefined, placeOf: () => undefined };
  expect(await keyFor({ host, secrets }, serverAt(new URL(address), 'auto'))).toBe(key);
});
