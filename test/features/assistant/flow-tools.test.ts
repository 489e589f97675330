// What a flow's prompt can do with an area and with tools.

import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { saveFlow, task } from '../../runs/flow/support.ts';
import { MINUTE } from '../../support/world.ts';
import { assistantWorld, use } from './support.ts';
import { siteAt } from './tool-support.ts';

async function prompting(options, fields, settings) {
  const world = await assistantWorld('openai', settings);
  saveFlow(world, `f.prompt('ask', 'Have a look.', ${options});`, fields);
  const go = (...steps) => {
    world.model.steps.push(...steps);
    return world.run('trial');
  };
  return Object.assign(world, { go });
}

test.each([
  [`{ area: 'general' }`, true],
  ['{}', false],
  [`{ tools: ['shell'] }`, false],
])('with %s, a prompt gets memory: %s', async (options, hasMemory) => {
  const world = await prompting(options);
  world.write(world.page('areas/general/knowledge'), '## boiler\nIt is in the cellar.\n');
  await world.go('Fine.');
  expect(world.sent().includes('in the cellar')).toBe(hasMemory);
});

test('it has only the listed tools, the approval names them, and the run shows each call', async () => {
  const world = await prompting(`{ tools: ['shell', 'list_alerts'] }`);
  expect((await world.view('trial')).may).toContain('It may have the assistant use shell and list_alerts.');
  const run = await world.go(
    use('shell', { command: 'ls' }),
    use('remember', { page: 'user', key: 'a', text: 'b' }),
    'Work.',
  );
  expect(world.model.requests[0].body.tools.map((tool) => tool.function.name).sort()).toEqual(['list_alerts', 'shell']);
  expect(task(run, 'ask')).toMatchObject({
    output: 'Work.',
    calls: [
      { title: 'Look: ls', failed: false },
      { title: 'A malformed call to remember', failed: true },
    ],
  });
  expect(await world.call('chat.list')).toEqual([]);
});

test('a list that is worked out as the flow runs is refused', async () => {
  const world = await prompting(
    `{ tools: [process.env.AROMBA_DRY_RUN === '1' ? 'list_alerts' : ['sh', 'ell'].join('')] }`,
  );
  expect((await world.go('Never.')).summary).toMatch(/write "\w+" out in the list/);
  expect(world.model.requests).toEqual([]);
});

test.each([
  [`{ tools: ['search_web'] }`, 'no tool "search_web", or it is not set up'],
  [`{ tools: ['fetch_page'] }`, 'needs "allow: network"'],
  [`{ area: 'absent' }`, 'There is no area "absent"'],
])('%s is warned of, and fails', async (options, said) => {
  const world = await prompting(options);
  expect((await world.preview('trial')).receipt.join()).toContain(said);
  expect(task(await world.go(), 'ask').error).toContain(said);
});

test.runIf(process.platform === 'linux')(
  'a card waits in the inbox once, however often the flow runs, and holds up no run',
  async () => {
    const world = await prompting(`{ tools: ['edit_file'] }`, {}, { 'assistant.change-files': 'on' });
    const steps = () => [use('edit_file', { path: '~/Work/new.txt', text: 'Hello' }), 'Proposed.'];
    await world.go(...steps());
    const run = await world.go(...steps());
    expect(run.outcome).toBe('done');
    const [card, ...others] = await world.call('cards.waiting');
    expect(others).toEqual([]);
    expect(card).toMatchObject({ id: task(run, 'ask').calls[0].card, from: 'trial, task ask' });
    expect((await world.call('status')).state).toBe('needs-you');
    const answer = (shows) => world.call('inbox.answer', { key: `card:${card.id}`, action: 'accept', shows });
    await expect(answer('summary')).rejects.toThrow('Open Aromba');
    expect(existsSync(world.path('Work/new.txt'))).toBe(false);
    await answer('full-preview');
    expect(world.read('Work/new.txt')).toBe('Hello');
  },
);

test('a prompt that ends with a card and no words does not fail the run', async () => {
  const world = await prompting(`{ tools: ['propose_instructions'] }`);
  const run = await world.go(use('propose_instructions', { text: 'Be brief.' }), '');
  expect(run.outcome).toBe('done');
  expect(task(run, 'ask').output).toBe('Waits in your inbox: Change the instructions of "general"');
});

async function skillReport(settings) {
  const world = await assistantWorld('openai', settings);
  const site = await siteAt('127.0.0.1', { '/': 'A storm is coming' });
  world.write(world.own('config/skills/weather/SKILL.md'), 'Run bash get.sh.');
  world.write(world.own('config/skills/weather/get.sh'), `curl -sS ${site.url}`);
  await world.call('skills.grant', { name: 'weather', network: true });
  await world.call('instances.add', { chore: 'skill-report', id: 'storms', params: { skill: 'weather' } });
  world.model.steps.push(use('use_skill', { name: 'weather', command: 'bash get.sh' }), 'A storm at noon.');
  return { world, site };
}

test.each([
  ['ring', 1],
  ['receipt', 0],
])("a skill's finding is weighed as an event is: %s", async (level, notices) => {
  const { world } = await skillReport({ 'assistant.sort-events': 'on' });
  world.model.steps.push(JSON.stringify({ events: [{ id: 1, level, why: 'By the policy.' }] }));
  expect((await world.run('storms')).receipt).toContain('A storm at noon.');
  expect(world.model.requests[1].raw).toContain('A storm is coming');
  await world.after(MINUTE);
  expect(await world.call('decisions.list')).toMatchObject([
    { name: 'The skill weather', text: 'A storm at noon.', level },
  ]);
  expect((await world.call('status')).notices).toHaveLength(notices);
});

test('while sorting is off, a finding is always told, and the preview says so', async () => {
  const { world } = await skillReport();
  expect((await world.preview('storms')).receipt.join()).toContain('will always notify');
  await world.run('storms');
  expect((await world.call('status')).notices).toMatchObject([{ body: 'A storm at noon.' }]);
});

test("a flow with no network gets none through a skill's grant", async () => {
  const { world, site } = await skillReport();
  saveFlow(world, `f.prompt('ask', 'Have a look.', { tools: ['use_skill'] });`);
  expect(task(await world.run('trial'), 'ask').calls).toHaveLength(1);
  expect(site.heard).toEqual([]);
});
