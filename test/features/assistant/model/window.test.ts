import { expect, test } from 'vitest';
import { configure } from '../../../support/model-server.ts';
import { assistantWorld, use } from '../support.ts';

const windowOf = async (world) => (await world.call('assistant.status')).window;
const llamaCpp = (n_ctx) => ({ '/props': () => ({ default_generation_settings: { n_ctx } }) });

/** It lists a model only once that is loaded, and its own API refuses more than `bytes`. */
function ollama(context_length, bytes = Number.POSITIVE_INFINITY) {
  const models = [{ name: 'another:latest', context_length: 2048 }];
  return {
    '/api/ps': () => ({ models }),
    '/api/generate': ({ body }) => models.push({ name: `${body.model}:latest`, context_length }) && { done: true },
    '/api/chat': ({ body }) =>
      JSON.stringify(body).length > bytes ? { status: 400, error: 'the input length exceeds the context length' } : {},
  };
}

async function worldWith(pages, settings = {}) {
  const world = await assistantWorld('openai', settings);
  Object.assign(world.model, { pages, otherwise: 'Yes.' });
  return world;
}

test('llama.cpp is asked for its window, and again when it has been started with another', async () => {
  const world = await worldWith(llamaCpp(8192));
  expect(await windowOf(world)).toEqual({ tokens: 32_000, from: 'default' });
  await world.say('Hello');
  expect(await windowOf(world)).toEqual({ tokens: 8192, from: 'server' });
  world.model.pages = llamaCpp(4096);
  await world.say('Hello');
  await world.restart();
  expect(await windowOf(world)).toEqual({ tokens: 4096, from: 'server' });
});

test('Ollama loads the model once, so that its window is known before the first request', async () => {
  const world = await worldWith(ollama(4096));
  await world.say('Hello', async () => `${(await windowOf(world)).tokens}`);
  expect((await world.say('Again')).last.text).toBe('Yes.');
  expect(world.sent()).toContain('"4096"');
  expect(world.model.looks.filter(({ path }) => path === '/api/generate')).toHaveLength(1);
});

test("LM Studio's window is taken to be small until the model is loaded", async () => {
  const loaded_instances = [];
  const world = await worldWith({ '/api/v1/models': () => ({ models: [{ key: 'scripted', loaded_instances }] }) });
  await world.say('Hello');
  expect(await windowOf(world)).toEqual({ tokens: 4096, from: 'default' });
  loaded_instances.push({ id: 'scripted', config: { context_length: 16_384 } });
  await world.say('Hello');
  expect(await windowOf(world)).toEqual({ tokens: 16_384, from: 'server' });
});

test('a number that is set counts instead, and the test warns if the server gives less', async () => {
  const world = await worldWith(llamaCpp(8192), { 'assistant.window': '20,000' });
  expect((await world.call('assistant.test')).warnings).toContainEqual(expect.stringContaining('only 8,192 tokens'));
  expect(await windowOf(world)).toEqual({ tokens: 20_000, from: 'setting' });
  await configure(world, { 'assistant.window': 'auto' });
  expect(await windowOf(world)).toEqual({ tokens: 8192, from: 'server' });
});

test.each([
  ['fills the window', llamaCpp(16_000), 16_000],
  ['is a power of two, far below what was sent', {}, 2048],
])('an answer is dropped, and asked for again, if the count %s', async (_how, pages, tokens) => {
  const world = await worldWith(pages);
  const { messages } = await world.say('word '.repeat(2000), { text: 'To half of it.', tokens });
  expect(messages.slice(1).map(({ text }) => text)).toEqual(['Yes.']);
});

test('a request that is cut however short it is made ends in a failure that says so', async () => {
  const world = await worldWith(llamaCpp(4096));
  world.model.otherwise = { text: 'To half of it.', tokens: 4096 };
  expect((await world.say('Hello')).messages.slice(1)).toMatchObject([
    { role: 'failure', text: expect.stringContaining('cut it to 4,096 tokens') },
  ]);
});

test('a request from which Ollama would drop old messages is shortened before it is sent', async () => {
  const world = await worldWith(ollama(16_000, 22_000), { 'assistant.window': 200_000 });
  for (const mark of ['first', 'second', 'third']) {
    // A request for a summary may come first, and must not use up the call.
    world.model.otherwise = ({ body }) =>
      body.tools && body.messages.at(-1).role === 'user'
        ? use('shell', { command: `yes ${mark}$((1+1)) | head -n 1000` })
        : 'Yes.';
    expect((await world.say('Print it')).last.text).toBe('Yes.');
  }
  expect(world.sent()).toContain('third2');
  expect(Math.max(...world.model.requests.map(({ raw }) => raw.length))).toBeLessThan(22_500);
  expect(world.sent()).not.toContain('second2');
});

test("a provider's own API refuses what is too long, so its count is not taken for a cut", async () => {
  const world = await assistantWorld('anthropic');
  const { last } = await world.say('word '.repeat(2000), { text: 'To all of it.', tokens: 2048 });
  expect(last.text).toBe('To all of it.');
});
