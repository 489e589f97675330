// The scripted server refuses a tool call that comes without its result, as the real ones do.

import { expect, test } from 'vitest';
import { assistantWorld, use } from './support.ts';

const WINDOW = 16_000;
const isSummary = ({ body, raw }) => !body.tools && raw.includes('running summary');
const answering = (request) =>
  isSummary(request) ? 'They talked of birch.' : request.body.tools ? 'Yes.' : '{"entries": []}';
const printing = (mark) => use('shell', { command: `yes ${mark}$((1+1)) | head -n 750` });

test.each(['openai', 'anthropic'])(
  'with %s, old tool output goes at half the window, and old turns at 70%',
  async (provider) => {
    const world = await assistantWorld(provider, { 'assistant.window': WINDOW });
    const { requests } = Object.assign(world.model, { otherwise: answering });
    await world.say('My first words', printing('first'));
    await world.say('Another', printing('second'));
    expect(world.sent()).toContain('first2');
    await world.say('A third', printing('third'));
    expect(['first2', 'third2', 'My first words'].map((words) => world.sent().includes(words))).toEqual([
      false,
      true,
      true,
    ]);
    expect(requests.some(isSummary)).toBe(false);

    for (let turn = 0; turn < 16; turn++)
      expect((await world.say(`Turn ${turn}. ${'word '.repeat(700)}`)).last.text).toBe('Yes.');
    await world.engine.idle();
    await world.restart();
    const { summary } = await world.say('The last');
    const kept = ['They talked of birch.', 'Turn 15.', 'My first words'].map((words) => world.sent().includes(words));
    expect([summary, kept]).toEqual(['They talked of birch.', [true, true, false]]);
    expect(requests.filter(isSummary).at(-1).raw).toContain('They talked of birch.');
    expect(Math.max(...requests.map(({ raw }) => raw.length / 4))).toBeLessThan(0.75 * WINDOW);
    expect((await world.call('chat.show', { id: world.conversation })).messages[1].calls[0].result).toContain('first2');
  },
);

test('when the model says that it is too long, the request shrinks and is sent again', async () => {
  const world = await assistantWorld('openai', { 'assistant.window': 200_000 });
  world.model.otherwise = answering;
  for (const mark of ['a', 'b', 'c']) await world.say(`${mark} ${'word '.repeat(1500)}`, printing(mark));
  const tooLong = { status: 400, message: 'the request exceeds the available context size' };
  world.model.otherwise = (request) => (request.raw.length > 24_000 ? tooLong : answering(request));
  expect((await world.say('And now?')).last.text).toBe('Yes.');
  expect(world.sent()).toContain('And now?');
  expect((await world.say('word '.repeat(6000))).last).toMatchObject({
    role: 'failure',
    text: expect.stringContaining('Send less'),
  });
  expect((await world.say('Shorter, then')).last.text).toBe('Yes.');
});
