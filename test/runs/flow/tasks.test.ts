import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { namesIn } from '../../support/tree.ts';
import { flowWorld, outcomes, runFlow, site, task } from './support.ts';

const WRITES = { verb: 'prepare', safety: 'yellow', touches: '~/Work' };

test('outputs are handed on as input, as files, as variables and to functions', async () => {
  const run = await runFlow(`
    const a = f.shell('a', 'echo one; echo aside >/dev/stderr');
    const b = f.task('b', () => ({ two: '$(false)' }));
    f.shell('input', 'cat; cat "$AROMBA_UPSTREAM/a"', { after: [a, b] });
    f.shell('variable', 'echo "$B"', { env: { B: b } });
    f.task('function', ({ upstream, output, receipt, result }) => {
      receipt('All\\nseen.');
      result('first', output(a));
      return upstream.map(({ name, ok }) => name + ok).join();
    }, { after: [b, a] });`);
  expect(run).toMatchObject({ outcome: 'done', receipt: ['All seen.', 'Ran 5 tasks.'], result: { first: ['one'] } });
  expect(run.tasks.slice(2).map(({ output }) => output)).toEqual([
    'one\n{"two":"$(false)"}\none',
    '{"two":"$(false)"}',
    'btrue,atrue',
  ]);
  expect(task(run, 'a')).toMatchObject({ attempts: 1, line: 15, output: expect.stringContaining('aside') });
});

test('independent tasks run side by side, up to the limit', async () => {
  const meet = (mine, other) =>
    `f.shell('${mine}', 'touch $TMPDIR/${mine}; until [ -e $TMPDIR/${other} ]; do sleep 0.02; done', { timeout: '2s' });`;
  const tasks = meet('a', 'b') + meet('b', 'a');
  expect(outcomes(await runFlow(tasks))).toEqual({ a: 'done', b: 'done' });
  expect(outcomes(await runFlow(`//whole export default flow((f) => { ${tasks} }, { parallel: 1 });`))).toEqual({
    a: 'timed-out',
    b: 'done',
  });
});

test('a failure blocks what follows but not an always task, and fails the run', async () => {
  const run = await runFlow(`
    const bad = f.shell('bad', 'echo no disk >&2; false | cat; echo unreached');
    const next = f.task('next', () => 'x', { after: [bad] });
    f.task('last', ({ upstream }) => upstream.map(({ error }) => error).join(' '), { after: [bad, next], always: true });`);
  expect(outcomes(run)).toEqual({ bad: 'failed', next: 'blocked', last: 'done' });
  expect(task(run, 'last').output).toBe('no disk (exit code 1) "bad" did not succeed.');
  expect(run).toMatchObject({
    outcome: 'failed',
    reason: 'Task "bad" failed: no disk (exit code 1)',
    receipt: ['1 of 3 tasks succeeded.', 'So "next" did not run.'],
  });
});

test('an optional failure is in the receipt, and the run is done', async () => {
  const run = await runFlow(`f.task('extra', () => { throw new Error('Not today.'); }, { optional: true });`);
  expect(run).toMatchObject({
    outcome: 'done',
    receipt: ['0 of 1 task succeeded.', 'The optional task "extra" failed: Not today. (line 14)'],
  });
  expect(task(run, 'extra').output).toMatch(/^Error: Not today\.\n +at .*trial\.ts:14:\d+\)?$/);
});

test('a timeout signals a function, leaves a deaf one behind, and ends all that a command started', async () => {
  const run = await runFlow(`
    const options = { timeout: '500ms', optional: true };
    f.task('heeds', ({ signal, receipt }) => new Promise((end) => signal.addEventListener('abort', () => end(receipt('Heard.')))), options);
    f.task('deaf', () => new Promise(() => undefined), options);
    const slow = f.shell('slow', 'trap "" TERM; sleep 100 & echo $! >$TMPDIR/pid; wait', options);
    f.shell('gone', 'while kill -0 "$(cat $TMPDIR/pid)"; do sleep 0.05; done', { after: [slow], always: true, timeout: '20s' });`);
  expect(outcomes(run)).toEqual({ heeds: 'timed-out', deaf: 'timed-out', slow: 'timed-out', gone: 'done' });
  expect([run.summary, task(run, 'deaf').error]).toEqual(['Heard.', 'It was stopped at its time limit of 500 ms.']);
});

test('http sends a request, retries only where asked, and reads the character set', async () => {
  const heard = [];
  const url = await site(async (request, response) => {
    heard.push(request.url);
    if (request.url === '/echo') response.end(`${request.method} ${request.headers['x-a']} ${await text(request)}`);
    else if (request.url === '/flaky' && heard.filter((path) => path === '/flaky').length === 3)
      response.writeHead(200, { 'content-type': 'text/plain; charset=iso-8859-1' }).end(Buffer.from('café', 'latin1'));
    else if (request.url === '/huge') response.end('x'.repeat(2e6));
    else if (request.url !== '/silent') response.writeHead(503).end('Later');
  });
  const run = await runFlow(
    `const flaky = f.http('flaky', { url: f.params.url + '/flaky' }, { retry: { attempts: 3, backoff: '20ms' } });
     f.http('echo', { url: f.params.url + '/echo', headers: { 'x-a': 'b' }, body: flaky });
     for (const name of ['down', 'huge']) f.http(name, { url: f.params.url + '/' + name });
     f.http('silent', { url: f.params.url + '/silent' }, { timeout: '200ms' });
     f.http('odd', { url: 'file:///etc/hostname' });`,
    { allow: 'network', params: `url=${url}` },
  );
  expect(run.tasks).toMatchObject([
    { outcome: 'done', attempts: 3 },
    { output: 'POST b café' },
    { attempts: 1, output: 'Later', error: `${url.slice(7)} answered 503 Service Unavailable: Later` },
    { error: expect.stringContaining('over the limit of 1 MB') },
    { outcome: 'timed-out' },
    { error: expect.stringContaining('must start with http://') },
  ]);
  expect(heard.filter((path) => path === '/down')).toHaveLength(1);
});

test('with no allow: network, http is refused and a function cannot connect', async () => {
  let heard = 0;
  const url = await site((_, response) => response.end(String(++heard)));
  expect((await runFlow(`f.http('site', { url: '${url}' });`)).reason).toContain(
    'trial.ts:14: the http task "site" needs "allow: network"',
  );
  expect((await runFlow(`f.task('site', () => fetch('${url}'));`)).outcome).toBe('failed');
  expect(heard).toBe(0);
});

test('a flow is caged like a script, and what it quarantines can be undone', async () => {
  const world = await flowWorld(
    `f.task('stray', async () => (await import('node:fs')).writeFileSync(process.env.HOME + '/stray', ''), { optional: true });
     f.shell('tidy', 'mkdir -p "$AROMBA_QUARANTINE$HOME/Work"; mv ~/Work/old "$AROMBA_QUARANTINE$HOME/Work/old"');`,
    WRITES,
  );
  world.write('Work/old');
  const run = await world.run('trial');
  expect([outcomes(run), existsSync(world.path('stray')), existsSync(world.path('Work/old'))]).toEqual([
    { stray: 'failed', tidy: 'done' },
    false,
    false,
  ]);
  await world.call('runs.undo', { id: run.id });
  expect(world.read('Work/old')).toBe('Work/old');
});

test('a preview shows the graph and runs no task', async () => {
  let heard = 0;
  const url = await site((_, response) => response.end(String(++heard)));
  const world = await flowWorld(`f.notify('tell', { title: 'Hello', body: f.http('site', { url: '${url}' }) });`, {
    allow: 'network',
  });
  expect(await world.preview('trial')).toMatchObject({
    outcome: 'done',
    summary: 'Would run 2 tasks.',
    tasks: [
      { name: 'site', outcome: 'planned', about: url, attempts: 0 },
      { name: 'tell', outcome: 'planned', after: ['site'] },
    ],
  });
  expect([heard, (await world.call('status')).notices]).toEqual([0, []]);
});

test.runIf(process.platform === 'linux')(
  'a flow that deletes files is seen to, tells nobody meanwhile, stays yellow and has Undo',
  async () => {
    const world = await flowWorld(
      `f.shell('wipe', 'rm -f ~/Work/only'); f.notify('tell', { title: 'Wiped' });`,
      WRITES,
    );
    world.write('Work/only');
    const preview = await world.preview('trial');
    expect([preview.rehearsal.destroys, outcomes(preview)]).toEqual([false, { wipe: 'planned', tell: 'planned' }]);
    expect(await world.call('runs.seen', { id: preview.id })).toMatchObject([
      { op: 'delete', path: world.path('Work/only'), lost: false },
    ]);
    expect([(await world.view('trial')).safety, world.read('Work/only')]).toEqual(['yellow', 'Work/only']);
    expect((await world.call('status')).notices).toEqual([]);
    const { id } = await world.run('trial');
    expect(namesIn(world.path('Work'))).toEqual([]);
    await world.call('runs.undo', { id });
    expect(world.read('Work/only')).toBe('Work/only');
  },
);

test('the Warden takes no plan from a flow', async () => {
  const world = await flowWorld(`f.shell('list', 'find ~/Work -type f -print0 | aromba-plan quarantine');`, WRITES);
  world.write('Work/a');
  expect((await world.run('trial')).receipt.join()).toContain('no preview of a flow could show');
  expect(world.read('Work/a')).toBe('Work/a');
});

test('after wait=, no more tasks start', async () => {
  const run = await runFlow(
    `f.task('next', () => 1, { always: true, after: [f.task('look', ({ result }) => result('wait', 'the drive is away.'))] });`,
  );
  expect([run.summary, outcomes(run)]).toEqual(['Waited: the drive is away.', { look: 'done', next: 'skipped' }]);
});

test('output shows while a task runs, and Cancel signals each task', async () => {
  const world = await flowWorld(`
    const slow = f.shell('slow', 'trap "echo Cleaned. >>$AROMBA_RECEIPT" EXIT; echo begun; sleep 100');
    f.task('heeds', ({ signal }) => new Promise((_, fail) => signal.addEventListener('abort', fail)));
    f.task('later', () => 1, { after: [slow], always: true });`);
  const { id } = await world.call('chores.run', { id: 'trial', consent: 'yes' });
  const show = () => world.call('runs.show', { id });
  await expect
    .poll(async () => (await show()).tasks?.[0], { timeout: 20_000 })
    .toMatchObject({ outcome: 'running', output: 'begun\n' });
  await world.call('runs.cancel', { id });
  const run = await show();
  expect([run.outcome, run.receipt[0], outcomes(run)]).toEqual([
    'cancelled',
    'Cleaned.',
    { slow: 'cancelled', heeds: 'cancelled', later: 'skipped' },
  ]);
});

test('sets, maps and thrown objects are not lost, and a request or command that cannot start says why', async () => {
  const url = await site((_, response) => response.end());
  const run = await runFlow(
    `f.task('values', () => [new Set([1]), new Map([['a', 2n]])]);
    f.task('thrown', () => { throw { code: 3 }; });
    f.shell('long', 'true', { env: { ALL: f.task('big', () => 'x'.repeat(900_000)), AGAIN: 'x'.repeat(900_000) } });
    f.http('header', { url: '${url}', headers: { Authorization: 'hush\\nhush' } });
    f.http('login', { url: () => '${url.replace('//', '//me:hush@')}' });`,
    { allow: 'network' },
  );
  expect([task(run, 'values').output, task(run, 'thrown').error, task(run, 'long').error]).toEqual([
    '[[1],{"a":"2"}]',
    '{ code: 3 }',
    expect.stringContaining('$AROMBA_UPSTREAM'),
  ]);
  expect([task(run, 'header').error, task(run, 'login').error]).toEqual([
    'The header "Authorization" must be one line of plain characters.',
    'Its url must hold no name or password. Send them in an Authorization header.',
  ]);
});
