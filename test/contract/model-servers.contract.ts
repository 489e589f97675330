// The real llama.cpp and Ollama, on a generated model that counts a token for each byte.

import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { assistantWorld, use } from '../features/assistant/support.ts';
import { configure } from '../support/model-server.ts';
import { eventually } from '../support/processes.ts';
import { makeHome } from '../support/world.ts';
import { startIsolated } from './isolated-server.ts';
import { OLLAMA_TEMPLATE, tinyModel } from './tiny-model.ts';

const PEERS = process.env.AROMBA_PEERS;
const WINDOW = 16_384;

const isUp = (address) => eventually(async () => (await fetch(address)).ok).toBe(true);

async function post(address, body) {
  const response = await fetch(address, { method: 'POST', body });
  const text = await response.text();
  expect(response.ok, text).toBe(true);
  return text;
}

async function startLlamaCpp(window) {
  const home = makeHome();
  const file = `${home.root}/tiny.gguf`;
  writeFileSync(file, tinyModel());
  const options = [
    '--model',
    file,
    '--alias',
    'tiny:latest',
    '--jinja',
    '--ctx-size',
    String(window),
    '--threads',
    '1',
  ];
  const command = [`${PEERS}/llama-cpp/bin/llama-server`, '--port', '8080', ...options];
  const origin = await startIsolated(home, { port: 8080, command });
  await isUp(`${origin}/health`);
  return origin;
}

/** The model is not loaded yet. */
async function startOllama(window) {
  const command = [`${PEERS}/ollama/bin/ollama`, 'serve'];
  const env = { OLLAMA_CONTEXT_LENGTH: String(window) };
  const origin = await startIsolated(makeHome(), { port: 11_434, command, env });
  await isUp(`${origin}/api/version`);
  const bytes = tinyModel();
  const digest = `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
  await post(`${origin}/api/blobs/${digest}`, bytes);
  const model = { model: 'tiny', files: { 'tiny.gguf': digest }, template: OLLAMA_TEMPLATE, stream: false };
  await post(`${origin}/api/create`, JSON.stringify({ ...model, parameters: { num_thread: 1 } }));
  return origin;
}

const pointAt = (world, origin) => configure(world, { 'assistant.url': origin, 'assistant.model': 'tiny' });
const tokensUsed = async (world) => (await world.call('assistant.status')).use.tokens;
const ANSWER = { role: 'assistant', text: 'a' };

describe.runIf(process.platform === 'linux').each([
  ['llama.cpp', startLlamaCpp],
  ['Ollama', startOllama],
])('%s', { timeout: 180_000 }, (_name, start) => {
  async function worldOn(window, settings = {}) {
    const world = await assistantWorld('auto', settings);
    await pointAt(world, await start(window));
    return world;
  }

  test('the connection test finds the window and the models, and that this model calls no tool', async () => {
    const world = await worldOn(4096);
    expect(await world.call('assistant.test')).toEqual({
      lines: [expect.stringContaining('tiny answered in'), 'Its context window is 4,096 tokens, says the server.'],
      warnings: [expect.stringContaining('did not call the tool')],
    });
    expect(await world.call('assistant.models')).toEqual(['tiny:latest']);
  });

  test("it takes the tools' schemas, a call and its result, and reads all of it", async () => {
    const world = await assistantWorld('auto');
    await world.say('Any alerts?', use('list_alerts'), 'None.');
    const { messages, tools } = world.model.requests.at(-1).body;
    const least = messages[0].content.length + tools.map((tool) => tool.function.description).join('').length;
    const before = await tokensUsed(world);
    await pointAt(world, await start(2 * WINDOW));
    expect((await world.say('Thank you.')).last).toMatchObject(ANSWER);
    expect((await tokensUsed(world)) - before).toBeGreaterThan(least);
    expect((await tokensUsed(world)) - before).toBeLessThan(2 * WINDOW);
  });

  test.each(['auto', '1000000'])(
    'with assistant.window %s, a long conversation is summed up and not cut',
    async (set) => {
      const world = await worldOn(WINDOW, { 'assistant.window': set });
      for (let turn = 0; turn < 7; turn++) expect((await world.say('x'.repeat(2500))).last).toMatchObject(ANSWER);
      expect((await world.call('chat.show', { id: world.conversation })).summary).toBe('a');
    },
  );

  test('a message that cannot fit is refused, and not answered in part', async () => {
    const world = await worldOn(4096);
    expect((await world.say('x'.repeat(6000))).messages.slice(1)).toMatchObject([
      { role: 'failure', text: expect.stringContaining("too long for the model's context window") },
    ]);
  });
});
