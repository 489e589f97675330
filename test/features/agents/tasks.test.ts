import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { addJob } from '../../support/jobs.ts';
import { eventually, markedSleep } from '../../support/processes.ts';
import { snapshot } from '../../support/tree.ts';
import { DAY, HOUR, makeHome } from '../../support/world.ts';
import { assistantWorld, use } from '../assistant/support.ts';
import { AGENT, agentWorld, DONE_ONE } from './support.ts';

const withModel = (options) => assistantWorld('openai', {}, options);

describe.runIf(process.platform === 'linux')("an agent's task", () => {
  test('it is handed back, asked for more, applied and undone, as an ordinary user', async () => {
    const home = makeHome();
    home.write('Work/scrape.py', 'old\n');
    home.write('Work/notes.txt');
    const world = await agentWorld({ home, ordinaryUser: true });
    const before = snapshot(world.home);
    const first = await world.work('Fix it.\n!plan Look|Fix|Check\n!run echo new >scrape.py; mv notes.txt README');
    expect(first).toMatchObject({
      state: 'ready',
      text: 'Done after prompt 1.',
      plan: [{ title: 'Look', status: 'completed' }, { status: 'in_progress' }, { status: 'pending' }],
      review: { difference: ['@~/Work/scrape.py', '-old', '+new'], isWhole: true },
    });
    expect(first.changes.map(({ op }) => op).sort()).toEqual(['modify', 'move']);
    const { messages } = await world.call('chat.show', { id: first.conversation });
    expect(messages.at(-1).text).toMatch(
      /handed back.*Change ~\/Work\/scrape.py.*Its last tools: echo new.*It says: Done/s,
    );
    expect((await world.call('status')).state).toBe('needs-you');

    await world.restart();
    const second = await world.more(first, '!run cat scrape.py README; echo test >test.py');
    expect(second.text).toBe('new\nWork/notes.txt\nDone after prompt 2.');
    expect(snapshot(world.home)).toEqual(before);
    await expect(world.apply(first)).rejects.toThrow('has gone on since you read');

    const run = await world.apply(second);
    expect(readdirSync(world.path('Work')).sort()).toEqual(['README', 'scrape.py', 'test.py']);
    expect((await world.act('show', first)).state).toBe('applied');
    expect([...readdirSync(world.own('data/stages')), ...readdirSync(world.own('data/agents'))]).toEqual([]);
    await expect(world.apply(second)).rejects.toThrow('is over');
    await world.call('runs.undo', { id: run.id });
    expect(snapshot(world.home)).toEqual(before);
  });

  test('what the user has changed meanwhile is never overwritten', async () => {
    const world = await agentWorld();
    for (const name of ['edited', 'deleted']) world.write(`Work/${name}`);
    const task = await world.work('!run echo theirs | tee edited made; rm deleted');
    for (const name of ['edited', 'deleted', 'made']) world.write(`Work/${name}`, 'mine');
    expect((await world.apply(task)).receipt.join()).toContain('Both are kept');
    for (const name of ['edited', 'deleted', 'made']) expect(world.read(`Work/${name}`)).toBe('mine');
  });

  test("changes to git's hooks and configuration, and to an agent's settings, are pointed out and need a second word", async () => {
    const world = await agentWorld();
    world.write('.gitconfig', '[user]\nname = Ann\nemail = ann@example.org\n[github]\ntoken = in-the-gitconfig\n');
    const task = await world.work(
      '!run git init -q --template= .; touch a; git add a; git commit -qm First; git log --format=%an; cat ~/.gitconfig\n!run mkdir -p .git/hooks .claude; touch .git/hooks/pre-commit .claude/settings.json',
    );
    expect(task.text).toMatch(/^Ann/);
    expect(task.text).not.toContain('in-the-gitconfig');
    expect(task.review.cautions.join('\n')).toMatch(
      /(?=.*a git hook.*pre-commit)(?=.*git's configuration.*\.git\/config)(?=.*\.claude\/settings.json)/s,
    );
    expect(task.review.changes.filter((line) => line.includes('objects'))).toEqual([]);
    await expect(world.apply(task)).rejects.toThrow('a git hook');
    expect((await world.apply(task, { despiteCautions: true })).outcome).toBe('done');
  });

  test('a failed job suggests its task and folder, and asks for trust once its script has changed', async () => {
    const world = await agentWorld();
    world.write('Work/.git/HEAD');
    world.write('Work/bin/scrape.sh', 'echo No such table; exit 1\n');
    const job = await addJob(world, 'bash ~/Work/bin/scrape.sh');
    const suggested = await world.call('agents.suggest', { run: (await world.run(job)).id });
    expect(suggested).toEqual({ folder: world.path('Work'), task: expect.stringMatching(/scrape.sh.*No such table/s) });
    await world.apply(await world.work('!run echo true >bin/scrape.sh'));
    expect((await world.ask(job)).outcome).toBe('awaiting-approval');
  });

  test('a discarded task leaves the folder as it was, and what it wrote in quarantine', async () => {
    const world = await agentWorld();
    world.write('Work/only.txt');
    const before = snapshot(world.home);
    const task = await world.work('!run rm only.txt; echo work >made');
    expect((await world.act('discard', task)).remark).toBe(
      'Your files are as they were. What it wrote is in quarantine.',
    );
    expect(snapshot(world.home)).toEqual(before);
    expect((await world.call('status')).quarantine.count).toBe(1);
    await world.sleep(31 * DAY);
    expect(await world.call('agentTasks.list')).toEqual([]);
  });

  test('the user says more, parks, resumes and stops, and no process outlives that', async () => {
    const world = await agentWorld();
    const { command, alive } = markedSleep();
    const task = await world.start(`!run echo one >log; setsid ${command} >/dev/null 2>&1 &\n!hang`);
    await eventually(alive).toBe(1);
    await world.act('say', task, { text: '!run echo two >>log\n!hang' });
    await world.until(task, { tools: [{}, { status: 'completed' }] });
    expect(await world.act('park', task)).toMatchObject({ state: 'parked', changes: [{ op: 'create' }] });
    expect(await alive()).toBe(0);
    expect(await world.call('inbox.list', { shows: 'summary' })).toEqual([]);
    expect((await world.act('wait', await world.act('resume', task))).text).toBe('Done after prompt 3.');

    await world.act('say', task, { text: '!run echo three >>log\n!hang' });
    await world.until(task, { tools: [{ title: 'echo three >>log', status: 'completed' }] });
    const stopped = await world.act('stop', task);
    expect(stopped).toMatchObject({
      state: 'stopped',
      review: { difference: ['@~/Work/log', '+one', '+two', '+three'] },
    });
  });

  test('four run at once, and the rest queue', async () => {
    const world = await agentWorld();
    const tasks = [];
    for (let at = 0; at < 6; at++) tasks.push(await world.start('!hang'));
    const states = async () => (await world.call('agentTasks.list')).map(({ state }) => state);
    expect(await states()).toEqual(['working', 'working', 'working', 'working', 'queued', 'queued']);
    await world.act('discard', tasks[4]);
    await world.act('stop', tasks[0]);
    expect(await states()).toEqual(['stopped', 'working', 'working', 'working', 'discarded', 'working']);
  });

  test('a permission request waits in the inbox, and expires as a refusal', async () => {
    const world = await agentWorld();
    const task = await world.start(['a', 'b', 'c', 'd', 'e'].map((name) => `!ask touch ${name}`).join('\n'));
    const asked = async (name) => {
      await eventually(async () => (await world.call('status')).asks[0]?.text).toContain(`touch ${name}`);
      return (await world.call('status')).asks[0].id;
    };
    await world.call('asks.answer', { id: await asked('a'), answer: 'Allow' });
    await world.call('asks.answer', { id: await asked('b'), answer: 'Refuse' });
    await asked('c');
    world.clock.pass(HOUR);
    await world.call('asks.answer', { id: await asked('d'), answer: 'Allow all in this task' });
    const ended = await world.act('wait', task);
    expect(ended.changes.map(({ path }) => path.at(-1)).sort()).toEqual(['a', 'd', 'e']);
    expect(ended.text).toContain('Not allowed: o2Not allowed: o2');
    expect(ended.remark).toContain('It was refused something');
  });

  test('a silent agent is reported, and its time limit ends it although it does not listen', async () => {
    const world = await agentWorld({ setup: { command: [...AGENT, 'deaf'] } });
    const task = await world.start('!run touch made\n!hang');
    await world.until(task, DONE_ONE);
    await world.call('config.set', { key: 'agent.stall-time', value: '1s' });
    await world.until(task, { isStalled: true });
    expect((await world.call('status')).notices).toMatchObject([{ title: 'The agent scripted has gone silent' }]);
    await world.call('config.set', { key: 'agent.time-limit', value: '1s' });
    expect(await world.act('wait', task)).toMatchObject({
      state: 'failed',
      remark: expect.stringContaining('time limit of 1 second'),
      changes: [{ op: 'create' }],
    });
    expect((await world.call('status')).notices).toEqual([]);
  });

  test('an agent that cannot load a session is told the whole task again', async () => {
    const world = await agentWorld({ setup: { command: [...AGENT, 'forgetful'] } });
    const task = await world.more(await world.work('!run echo first'), '!run echo second');
    expect(task).toMatchObject({
      text: 'first\nsecond\n\nDone after prompt 1.',
      remark: expect.stringContaining('whole task again'),
    });
  });

  const FLOOD = `yes '{"jsonrpc":"2.0","method":"any"}'`;
  test.each([
    ['is not logged in', [...AGENT, 'logged-out'], /is not logged in\. Log in/],
    ['speaks another version', [...AGENT, 'future'], /speaks version 99 of the Agent Client Protocol/],
    [
      'prints rubbish',
      ['sh', '-c', 'touch made; yes Hello there'],
      /printed text in place of .* It printed: Hello there/,
    ],
    [
      'only prints its usage',
      ['sh', '-c', 'echo Usage; echo Bad option >&2; exit 2'],
      /ended with code 2 without speaking.*Usage.*Bad option/,
    ],
    ['never answers', ['sleep', '60'], /did not answer in 5 seconds/],
    ['floods', ['sh', '-c', FLOOD], /flooded Aromba with messages/],
    ['floods its errors', ['sh', '-c', 'yes >&2'], /flooded Aromba with more than 100 MB/],
    ['never ends a line', ['cat', '/dev/zero'], /a message of more than 20 MB/],
  ])('an agent that %s is named, and the folder is untouched', async (what, command, said) => {
    const world = await agentWorld({
      setup: { command },
      settings: what === 'never answers' ? { 'stall-time': '5s' } : {},
    });
    expect(await world.work('Do it.')).toMatchObject({ state: 'failed', remark: expect.stringMatching(said) });
    expect(readdirSync(world.path('Work'))).toEqual([]);
  });

  test("the assistant's card starts one only when it is accepted, and the assistant says what came of it", async () => {
    const world = await agentWorld({ open: withModel });
    await world.call('areas.configure', { area: 'general', folder: '~/Work' });
    const { card } = await world.tool('propose_agent', { agent: 'scripted', task: '!run echo fixed >scrape.py' });
    expect(await world.call('agentTasks.list')).toEqual([]);
    world.model.steps.push(use('propose_run', { id: 'any' }), 'It wrote the scraper anew.');
    await world.call('cards.accept', { id: card });
    await world.until({ id: 1 }, { conversation: world.conversation, finding: 'It wrote the scraper anew.' });
    expect(world.sent()).toMatch(/<data from=\\"the agent.*\+fixed.*There is no tool \\"propose_run/s);
    expect(existsSync(world.path('Work/scrape.py'))).toBe(false);
  });

  test('if the model fails, the plain result stands', async () => {
    const world = await agentWorld({ open: withModel });
    const { conversation } = await world.work('!run touch made');
    await eventually(async () => (await world.call('chat.show', { id: conversation })).messages.slice(1)).toMatchObject(
      [{ role: 'note', text: expect.stringContaining('Create ~/Work/made') }, { role: 'failure' }],
    );
  });
});

test.each([
  [{ agent: 'absent' }, 'There is no agent "absent"'],
  [{ agent: 'missing' }, 'this machine has no no-such-program'],
  [{ folder: '~/Absent' }, 'is not a folder'],
  [{ folder: '~' }, 'not your whole home folder'],
  [{ folder: '~/.config' }, "holds an agent's own settings"],
  [{ folder: '~/.ssh' }, 'holds keys'],
  [{ folder: undefined }, 'Name a folder'],
  [{ task: ' ' }, 'Say what'],
])('no task starts with %j', async (order, said) => {
  const world = await agentWorld();
  for (const name of ['.config/a', '.ssh/a']) world.write(name);
  await world.call('agents.add', { name: 'missing', command: ['no-such-program'] });
  await expect(world.start('Do it.', order)).rejects.toThrow(said);
  expect(await world.call('agentTasks.list')).toEqual([]);
});
