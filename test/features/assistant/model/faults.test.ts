// The errors are in the words and forms that each provider documents.

import { expect, test } from 'vitest';
import { PATIENT } from '../../../support/processes.ts';
import { assistantWorld } from '../support.ts';

const [WRONG_KEY, NO_QUOTA, NO_ACCESS] = [
  'refused the key',
  'no quota or credit left',
  'does not give this key access',
];
const QUOTA = 'You exceeded your current quota, please check your plan and billing details.';
const geminiLimit = (quotaId, retryDelay) => ({
  status: 429,
  message: QUOTA,
  error: { code: 429, status: 'RESOURCE_EXHAUSTED', details: [{ violations: [{ quotaId }] }, { retryDelay }] },
});
const wait = (seconds) => ({ status: 429, headers: { 'retry-after': String(seconds) } });

const FAULTS = {
  'openai-responses': [
    [{ status: 401, error: { code: 'invalid_api_key' } }, WRONG_KEY],
    [{ status: 429, message: QUOTA, error: { type: 'insufficient_quota' } }, NO_QUOTA],
    [
      {
        body: `data: ${JSON.stringify({ type: 'error', sequence_number: 1, error: { type: 'insufficient_quota', code: 'insufficient_quota', message: QUOTA } })}\n\n`,
      },
      NO_QUOTA,
    ],
    [
      {
        body: `data: ${JSON.stringify({ type: 'response.failed', sequence_number: 1, response: { error: { code: 'server_error', message: 'It fell over' } } })}\n\n`,
      },
      'It fell over',
    ],
    [{ status: 403, message: 'Project does not have access to model', error: { code: 'model_not_found' } }, NO_ACCESS],
  ],
  gemini: [
    [{ status: 400, message: 'API key not valid. Please pass a valid API key.' }, WRONG_KEY],
    [geminiLimit('GenerateRequestsPerDayPerProjectPerModel-FreeTier', '26s'), NO_QUOTA],
    [{ status: 403, error: { status: 'PERMISSION_DENIED' } }, NO_ACCESS],
    [{ status: 400, message: 'User location is not supported', error: { status: 'FAILED_PRECONDITION' } }, NO_ACCESS],
  ],
  deepseek: [
    [{ status: 401, message: 'Authentication Fails' }, WRONG_KEY],
    [{ status: 402, message: 'Insufficient Balance' }, NO_QUOTA],
  ],
  anthropic: [
    [{ status: 401, error: { type: 'authentication_error' } }, WRONG_KEY],
    [{ status: 400, message: 'Your credit balance is too low to access the Anthropic API.' }, NO_QUOTA],
    [{ status: 400, message: 'You have reached your specified API usage limits.' }, NO_QUOTA],
    [{ status: 403, error: { type: 'permission_error' } }, NO_ACCESS],
  ],
  openai: [[{ status: 400, message: '"scripted" does not support thinking' }, 'Choose another reasoning effort']],
};

test.each(Object.keys(FAULTS))('with %s, each lasting fault is named and not tried again', async (provider) => {
  const world = await assistantWorld(provider);
  for (const [step, words] of FAULTS[provider]) expect((await world.say('Hello', step)).last.text).toContain(words);
  expect(world.model.requests).toHaveLength(FAULTS[provider].length);
});

test.each([
  ['seconds', 'openai', wait(0.3), 300],
  ['milliseconds', 'openai-responses', { status: 503, headers: { 'retry-after-ms': '300' } }, 300],
  ['a date', 'openai', { status: 503, headers: { 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' } }, 0],
  ['the body', 'gemini', geminiLimit('GenerateRequestsPerMinutePerProjectPerModel', '0.3s'), 300],
  ['words alone', 'anthropic', { status: 529, message: 'Overloaded' }, 1000],
])('a wait that is asked for in %s is shown and kept', async (_form, provider, step, least) => {
  const world = await assistantWorld(provider);
  const times = [];
  const timed = (next) => () => times.push(performance.now()) && next;
  const { messages } = await world.say('Hello', timed(step), timed('Hi.'));
  expect(messages.slice(1)).toMatchObject([
    { role: 'note', text: expect.stringContaining('Trying again in 1 second.') },
    { role: 'assistant', text: 'Hi.' },
  ]);
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(least);
});

test('it is tried again three times at most', async () => {
  const world = await assistantWorld();
  world.model.otherwise = wait(0);
  expect((await world.say('Hello')).last).toMatchObject({
    role: 'failure',
    text: expect.stringContaining('rate limit'),
  });
  expect(world.model.requests).toHaveLength(4);
});

test("a wait beyond the user's patience is not begun", async () => {
  const world = await assistantWorld();
  expect((await world.say('Hello', wait(600))).last.text).toContain('Try again in 10 minutes.');
});

test('a wait shows in the status, and Stop ends it', async () => {
  const world = await assistantWorld();
  const waits = async () => (await world.call('assistant.status')).waits;
  world.model.steps.push(wait(100));
  const begun = await world.call('chat.send', { text: 'Hello' });
  await expect.poll(waits, PATIENT).toEqual([expect.stringContaining('Trying again in')]);
  await world.call('chat.stop', { id: begun.conversation });
  expect((await world.follow(begun)).last.text).toBe('Stopped.');
  expect(await waits()).toEqual([]);
});
