// A model with a window of 4,096 tokens.

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { EXAMPLES } from '../../../engine/features/assistant/drafting-guide.ts';
import { assistantWorld, TIDY, use } from './support.ts';

const WINDOW = 4096;
/** What is left for the model's answer. */
const ANSWER = 300;
const TOO_LONG = { status: 400, message: 'the request exceeds the available context size' };

/** It counts all of the request's JSON, at fewer characters to a token than English has. */
const tokensOf = ({ raw }) => Math.ceil(raw.length / 3.5);
const ifItFits = (step) => (request) =>
  tokensOf(request) > WINDOW - ANSWER ? TOO_LONG : { ...step, tokens: tokensOf(request) };

const openSmall = (provider = 'openai') => assistantWorld(provider, { 'assistant.window': WINDOW });
const inside = ({ result }) => result.replace(/^<data.*>\n|\n<\/data>$/g, '');

test.each(['openai', 'anthropic'])(
  'through %s, a turn that reads, errs and drafts stays inside it',
  async (provider) => {
    const world = await openSmall(provider);
    world.write('Work/old.txt');
    const entries = Array.from({ length: 60 }, (_, at) => `## fact-${at}\nA thing that the user once said.\n`);
    world.write(world.page('user'), entries.join('\n'));
    world.write(world.page('areas/general/instructions'), 'Be brief and exact. '.repeat(200));
    const steps = [
      use('list_chores'),
      use('shell', { command: 'seq 10000' }),
      use('more_tools', { group: 'scripts' }),
      use('read_manual', { page: 'chores' }),
      use('read_manual', { page: 'chores', section: 'Header' }),
      use('draft_chore', { id: 'tidy', text: TIDY.replace('yellow', 'yelow') }),
      use('draft_chore', { id: 'tidy', text: TIDY }),
      use('draft_rule', { title: 'Texts', folder: '~/Work', action: 'move', to: '~/Texts' }),
      use('draft_instance', { chore: 'old-downloads', params: 'path=~/Work' }),
      { text: 'Here they are.' },
    ];
    const { cards, last } = await world.say('Tidy my work.', ...steps.map(ifItFits));
    expect(last.text).toBe('Here they are.');
    expect(cards.map(({ kind }) => kind)).toEqual(['draft', 'draft', 'instance']);
    expect(world.model.requests).toHaveLength(steps.length);
  },
);

test('rules and instances are offered first, and scripts on request', async () => {
  const world = await openSmall();
  await world.tool('more_tools', { group: 'scripts' });
  const [first, second] = world.model.requests.map(({ body }) => body.tools.map((tool) => tool.function.name));
  expect(first).toEqual(['draft_rule', 'draft_instance', 'list_chores', 'shell', 'more_tools']);
  expect(second).toEqual(['draft_chore', 'read_manual', 'more_tools']);
});

test.each(EXAMPLES)('an example of the short instructions makes a card: %s', async (request, name, input) => {
  const world = await openSmall();
  for (const file of ['Work/a', 'Stick/a', 'Studio/a', 'Desktop/a']) world.write(file);
  expect((await world.tool(name, input)).result).toContain('Card 1 now waits');
  expect(world.model.requests[0].body.messages[0].content).toContain(request);
});

test('the start of the page on chores has a whole script that is valid', async () => {
  const world = await openSmall();
  const [, text] = /^```\w*\n(.*?)^```/ms.exec((await world.tool('read_manual', { page: 'chores' })).result);
  expect((await world.tool('check_chore', { text })).result).toContain('It is valid.');
});

test('a long page of the manual gives its sections, among which is no comment of an example', async () => {
  const { result } = await (await openSmall()).tool('read_manual', { page: 'chores' });
  expect(result).toContain('sections: Writing a chore; Header; Types of params;');
});

test('a section is found by its title, by a part of that, or by its words', async () => {
  const world = await openSmall();
  const read = async (section) => inside(await world.tool('read_manual', { page: 'chores', section }));
  expect(await read('Aromba-Plan')).toMatch(/^### aromba-plan\n/);
  expect(await read('idle')).toMatch(/^### Idle days\n/);
  expect(await read('AROMBA_RECEIPT')).toContain('AROMBA_RECEIPT');
  expect(await read('zebras')).toContain('no section "zebras". It has: Writing a chore; Header;');
});

test('the parts of a long section make up all of it', async () => {
  const world = await openSmall();
  const read = async (part) =>
    inside(await world.tool('read_manual', { page: 'warden', section: 'What you can ask', part }));
  const [first, rest] = (await read(1)).split('\nThis is part 1 of 2. Ask for part 2 to read on.');
  expect(rest).toBe('');
  expect(first + (await read(2))).toBe(
    /^### What you can ask\n(?:(?!\n#).)*\n?/ms.exec(readFileSync('docs/warden.md', 'utf8'))[0],
  );
  expect(await read(3)).toContain('There is no part 3. This has 2 parts.');
});

test('the list of chores says how many it leaves out, and can be searched, filtered and limited', async () => {
  const world = await openSmall();
  world.chore('tidy', {}, 'true');
  const list = async (input) => inside(await world.tool('list_chores', input)).split('\n');
  expect((await list({})).at(-1)).toMatch(/^\d+ more are not shown/);
  expect(await list({ search: 'folder backups', limit: 1 })).toEqual([
    expect.stringMatching(/^folder-backup .* Params: from=~\/Documents to=~\/Backups/),
    expect.stringContaining('more are not shown'),
  ]);
  expect(await list({ only: 'mine' })).toEqual([expect.stringMatching(/^tidy /)]);
  expect(await list({ search: 'zebras' })).toEqual(['None.']);
  expect((await list({ limit: 0 })).join()).toContain('limit must be a whole number from 1');
});

test('receipts and alerts can be limited, and alerts filtered', async () => {
  const world = await openSmall();
  for (const id of ['one', 'two']) {
    world.chore(id, { verb: 'watch', safety: 'green', touches: 'nothing' }, 'echo alert=Full. >>"$AROMBA_RESULT"');
    await world.run(id);
  }
  const alerts = async (input) => JSON.parse(inside(await world.tool('list_alerts', input))).map(({ chore }) => chore);
  expect(await alerts({ limit: 1 })).toEqual(['two']);
  expect(await alerts({ chore: 'one' })).toEqual(['one']);
  expect(inside(await world.tool('list_receipts', { limit: 1 }))).toMatch(/^run \d+, two, .*$/);
});

test.each(['auto', 200_000, 10_000_000])(
  'with the window set to %s, a short message is still answered',
  async (set) => {
    const world = await assistantWorld('openai', { 'assistant.window': set });
    world.model.otherwise = ifItFits({ text: 'Hello.' });
    expect((await world.say('word '.repeat(500))).last.text).toBe('Hello.');
    expect(tokensOf(world.model.requests[0])).toBeGreaterThan(WINDOW);
  },
);
