import { execSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { snapshot } from '../../support/tree.ts';
import { agentWorld } from './support.ts';

async function withRepository() {
  const world = await agentWorld();
  world.write('.gitconfig', '[user]\nname = Ann\nemail = ann@example.org\n');
  const options = { cwd: world.path('Work'), env: { PATH: process.env.PATH, HOME: world.home }, stdio: 'pipe' };
  const shell = (command) => String(execSync(`set -e; ${command}`, options));
  shell('git init -qb main; echo 1 | tee a b; git add .; git commit -qm First');
  return Object.assign(world, { shell, log: (branch) => shell(`git log --format=%s ${branch}`).trim().split('\n') });
}

describe.runIf(process.platform === 'linux')('an agent that commits', () => {
  const COMMIT = '!run echo 2 >a; git commit -qam Theirs';

  test('its commit is applied as it is if the user has not used git meanwhile', async () => {
    const world = await withRepository();
    await world.apply(await world.work(COMMIT));
    expect(world.log('main')).toEqual(['Theirs', 'First']);
    expect(world.shell('git status -s; git branch')).toBe('* main\n');
  });

  test.each([
    ['committed', 'echo 2 >b; git commit -qam Mine', ['Mine', 'First']],
    ['committed and packed', 'echo 2 >b; git commit -qam Mine; git gc -q', ['Mine', 'First']],
    ['made the same change', 'echo 2 >b; git add b; git reset -q --hard', ['First']],
    ['only looked', 'touch -d yesterday b; git status', ['First']],
  ])('if the user has %s meanwhile, the repository stays sound and gets a branch', async (_, command, log) => {
    const world = await withRepository();
    const task = await world.work(COMMIT);
    world.shell(command);
    const before = snapshot(world.home);
    const run = await world.apply(task);
    expect(run.receipt.join()).toContain('the branch main-aromba');
    expect(world.shell('git --no-optional-locks status -s; git fsck --no-dangling; find . -name "*from*"')).toBe(
      ' M a\n',
    );
    expect([world.log('main'), world.log('main-aromba')]).toEqual([log, ['Theirs', 'First']]);
    await world.call('runs.undo', { id: run.id });
    expect(snapshot(world.home)).toEqual(before);
  });

  test('its branch is named before it is applied, and takes no name that git has packed', async () => {
    const world = await withRepository();
    const first = await world.work('!run git switch -qc fix/a; echo 2 >a; git commit -qam Theirs; git switch -q main');
    world.shell('echo 2 >b; git commit -qam Mine; git branch fix/a-aromba; git pack-refs --all');
    const task = await world.more(first, 'Is that all?');
    expect(task.summary).toContain('the branch fix/a-aromba-2');
    await world.apply(task);
    expect([world.log('fix/a-aromba'), world.log('fix/a-aromba-2')]).toEqual([
      ['Mine', 'First'],
      ['Theirs', 'First'],
    ]);
  });
});
