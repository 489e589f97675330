import { expect, test } from 'vitest';
import { configure, modelServer } from '../../../support/model-server.ts';
import { aromba, arombaJson } from '../../../support/processes.ts';
import { makeHome } from '../../../support/world.ts';
import { assistantWorld, KEY, use } from '../support.ts';

const PNG = Buffer.from('\x89PNG\r\n\x1a\npixels', 'latin1').toString('base64');
const asked = ({ body }) => `${body.model} ${body.reasoning_effort ?? 'auto'}`;

async function worldWithArea(settings) {
  const world = await assistantWorld('openai', { 'assistant.effort': 'low', ...settings });
  world.model.otherwise = ({ body }) => (body.tools ? 'Yes.' : '{"entries": []}');
  await world.call('areas.add', { name: 'work' });
  await world.call('areas.configure', { area: 'work', model: 'for-work', effort: 'high' });
  return world;
}

test("a chat has its area's model and effort, or else the main ones", async () => {
  const world = await worldWithArea();
  await world.say('Hello');
  world.conversation = undefined;
  await world.say({ text: 'Hello', area: 'work' });
  expect(world.model.requests.map(asked)).toEqual(['scripted low', 'for-work high']);
});

test.each([
  [{}, 'for-work high'],
  [{ 'assistant.background-effort': 'none' }, 'for-work none'],
  [{ 'assistant.background-model': 'cheap' }, 'cheap auto'],
  [{ 'assistant.background-model': 'cheap', 'assistant.background-effort': 'medium' }, 'cheap medium'],
])("with %j, an area's background work goes to %s", async (settings, expected) => {
  const world = await worldWithArea(settings);
  for (let turn = 0; turn < 10; turn++) await world.say({ text: 'Hello', area: 'work' });
  await world.engine.idle();
  expect(world.model.requests.filter(({ body }) => !body.tools).map(asked)).toEqual([expected]);
});

test('a picture goes to the vision model with its own effort, in any area', async () => {
  const world = await worldWithArea({ 'assistant.vision-model': 'eyes', 'assistant.vision-effort': 'none' });
  await world.say({ text: 'What is this?', area: 'work', pictures: [PNG] });
  expect(world.model.requests.map(asked)).toEqual(['eyes none', 'for-work high']);
});

test('the connection test tries each model once, and warns of one that calls no tool', async () => {
  const world = await worldWithArea({ 'assistant.vision-model': 'eyes' });
  world.model.steps.push(use('report', { word: 'ready' }));
  const { warnings } = await world.call('assistant.test');
  expect(world.model.requests.map(asked)).toEqual(['scripted low', 'scripted low', 'for-work high', 'eyes auto']);
  expect(warnings).toEqual([expect.stringContaining('for-work did not call the tool')]);
});

test("Gemini's list is asked for with its key, and holds only the models that can answer", async () => {
  const world = await assistantWorld('gemini', { 'assistant.model': 'off' });
  const models = [
    { name: 'models/talker', supportedGenerationMethods: ['generateContent'] },
    { name: 'models/embedder', supportedGenerationMethods: ['embedContent'] },
  ];
  world.model.pages['/v1/models'] = ({ headers }) => (headers['x-goog-api-key'] === KEY ? { models } : { status: 403 });
  expect(await world.call('assistant.models')).toEqual(['talker']);
});

test('a list that cannot be had is refused with the cause', async () => {
  const world = await assistantWorld();
  world.model.pages['/v1/models'] = () => ({ status: 401 });
  await expect(world.call('assistant.models')).rejects.toThrow('refused the key');
  world.model.pages = {};
  await expect(world.call('assistant.models')).rejects.toThrow('gives no list of its models');
  world.model.close();
  await expect(world.call('assistant.models')).rejects.toThrow('cannot be reached');
  await expect(configure(world, { 'assistant.effort': 'most' })).rejects.toThrow('auto, none, low, medium or high');
});

test("the command line's test lists the models, also when it fails", async () => {
  const [home, model] = [makeHome(), await modelServer(use('report', { word: 'ready' }), 'Done', { status: 404 })];
  for (const pair of Object.entries(model.settings())) await aromba(home, 'config', 'set', ...pair);
  expect(await arombaJson(home, 'assistant', 'test')).toMatchObject({ ok: true, warnings: [], models: ['scripted'] });
  expect((await aromba(home, 'assistant', 'test')).stderr).toMatch(/The server's models: scripted\.\n.*has no model/);
});
