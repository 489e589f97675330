import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agentWorld } from './support.ts';

describe.runIf(process.platform === 'linux')("the review of an agent's draft", () => {
  test.each([
    ['a hook that is deleted', 'rm .git/hooks/pre-push', /a git hook.*pre-push/],
    ['a hook that is moved away', 'mv .git/hooks/pre-push aside', /a git hook.*pre-push/],
    ['the script that a hook links to', 'echo more >>scripts/check', /a git hook.*scripts\/check/],
    ['a hook in the folder that git is set to use', 'touch tools/hooks/post-merge', /a git hook.*post-merge/],
    ['a file that the configuration includes', 'touch shared.conf', /git's configuration.*shared.conf/],
    ['nothing else', 'touch scripts/other tools/other', /^$/],
  ])('it points out %s', async (_, command, caution) => {
    const world = await agentWorld();
    world.write('Work/.git/config', '[core]\n\thooksPath = tools/hooks\n[include]\n\tpath = "../shared.conf"\n');
    for (const name of ['.git/hooks/pre-push', 'scripts/check']) world.write(`Work/${name}`);
    mkdirSync(world.path('Work/tools/hooks'), { recursive: true });
    symlinkSync('../../scripts/check', world.path('Work/.git/hooks/pre-commit'));
    expect((await world.work(`!run ${command}`)).review.cautions.join()).toMatch(caution);
  });

  test('it points out a setting whose name is taken for now, since that may be free when it is applied', async () => {
    const world = await agentWorld();
    const first = await world.work('!run echo theirs >.envrc');
    world.write('Work/.envrc', 'mine');
    expect((await world.more(first, 'Is that all?')).review.cautions.join()).toContain('.envrc');
  });

  test.each([
    ['code that Python would run in place of a source', 'mkdir __pycache__; echo x >__pycache__/a.cpython-312.pyc'],
    ['a line that is struck out', 'cut -d\\" -f4 ~/login.json >address'],
  ])('it is not whole with %s', async (_, command) => {
    const world = await agentWorld();
    world.write('login.json', '{"access":"a-token-that-the-agent-can-choose"}');
    const [{ command: words, reads }] = await world.call('agents.list');
    await world.call('agents.add', { name: 'scripted', command: words, reads, logins: ['~/login.json'] });
    expect(await world.work(`!run ${command}`)).toMatchObject({ state: 'ready', review: { isWhole: false } });
  });
});
