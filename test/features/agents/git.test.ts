import { execSync } from 'node:child_process';
import { chmodSync, mkdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { WAYS } from '../../effects/stage/support.ts';
import { snapshot } from '../../support/tree.ts';
import { makeHome } from '../../support/world.ts';
import { agentWorld } from './support.ts';

const FIRST = 'git init -qb main; echo 1 | tee a b; git add .; git commit -qm First';
const COMMIT = '!run echo 2 >a; git commit -qam Theirs';
const MINE = 'echo 2 >b; git commit -qam Mine';
const LOOK = 'touch -d yesterday b; git status';

async function withRepository(prepare = FIRST, way = 'unshare', more = {}) {
  const home = makeHome();
  WAYS[way].prepare?.(home);
  home.write(
    '.gitconfig',
    '[user]\nname = Ann\nemail = ann@example.org\n[protocol "file"]\nallow = always\n[safe]\ndirectory = *\n',
  );
  mkdirSync(home.path('Work/tree'), { recursive: true });
  const world = await agentWorld({ home, ...WAYS[way].options?.(home), ...more });
  const options = { cwd: world.path('Work/tree'), env: { PATH: process.env.PATH, HOME: world.home }, stdio: 'pipe' };
  const shell = (command) => String(execSync(`set -e; ${command}`, options));
  shell(prepare);
  const { work } = world;
  /** The agent works, then the user does, and then the draft is applied. */
  async function both(theirs, mine) {
    const task = await world.work(theirs);
    shell(mine);
    return world.apply(task, { despiteCautions: true });
  }
  return Object.assign(world, {
    shell,
    both,
    work: (task) => work(task, { folder: '~/Work/tree' }),
    log: (branch) => shell(`git log --format=%s ${branch}`).trim().split('\n'),
    damage: () => shell('git fsck --no-dangling 2>&1 || true; find .git -name "*(*"'),
    undo: (run) => world.call('runs.undo', { id: run.id }),
  });
}

describe.runIf(process.platform === 'linux')('an agent that commits', () => {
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

for (const way of ['unshare', 'clones'])
  describe.runIf(WAYS[way].works)(`git that is used on both sides, by way of ${way}`, () => {
    test.each([
      ['packed its branch', `${COMMIT}; git gc -q`, LOOK, 'main-aromba'],
      [
        'committed on no branch',
        '!run git checkout -q --detach; echo 2 >a; git commit -qam Theirs',
        LOOK,
        'detached-aromba',
      ],
      [
        'a branch whose folder is a branch of the user',
        '!run git switch -qc fix/a; echo 2 >a; git commit -qam Theirs',
        `git switch -qc fix; ${MINE}`,
        'fix-a-aromba',
      ],
      [
        'made the same folders of objects',
        COMMIT,
        `${MINE}; cd .git/objects; mkdir -p $(printf '%02x ' $(seq 0 255))`,
        'main-aromba',
      ],
    ])('the commit of an agent that has %s is on a branch', async (_, theirs, mine, branch) => {
      const world = await withRepository(`${FIRST}; git branch old; git gc -q`, way);
      const run = await world.both(theirs, mine);
      expect(run.receipt.join()).toContain(`commits, on the branch ${branch}.`);
      expect(world.damage()).toBe('');
      expect(world.log(branch)).toEqual(['Theirs', 'First']);
    });

    test("the user's work that the agent has stashed is on a branch", async () => {
      const world = await withRepository(`${FIRST}; echo precious >a`, way);
      await world.both('!run git stash -q', LOOK);
      expect(world.shell('git stash apply -q stash-aromba; cat a')).toBe('precious\n');
    });

    test('a submodule that the agent has fetched comes in whole', async () => {
      const library = 'git clone -q --bare . lib.git; echo lib.git >.git/info/exclude';
      const unfetched =
        'git submodule -q add ./lib.git sub; git commit -qm Sub; git submodule -q deinit sub; rm -rf .git/modules';
      const world = await withRepository(`${FIRST}; ${library}; ${unfetched}`, way);
      const fetch =
        'git -c protocol.file.allow=always -c submodule.sub.url=file://$PWD/lib.git submodule update --init';
      await world.both(`${COMMIT}; ${fetch}`, LOOK);
      expect(world.shell('git status -s; git -C sub log --format=%s')).toBe(' M a\nFirst\n');
    });

    test('a repository that the agent has moved stays sound', async () => {
      const world = await withRepository(`mkdir p; cd p; ${FIRST}`, way);
      await world.both('!run mv p q; cd q; echo 2 >a; git commit -qam Theirs', `cd p; ${LOOK}`);
      expect(world.shell('cd q; git fsck; git log --format=%s main-aromba')).toBe('Theirs\nFirst\n');
    });

    test("if both have made the repository, the agent's commit is kept", async () => {
      const world = await withRepository('echo 1 | tee a b', way);
      const make = (name) => `git init -qb main; git add .; git commit -qm ${name}`;
      await world.both(`!run ${make('Theirs')}`, make('Mine'));
      expect(world.shell('for each in .git*; do git --git-dir "$each" log --all --format=%s; done | sort')).toBe(
        'Mine\nTheirs\n',
      );
    });
  });

describe.runIf(process.platform === 'linux')('Undo of a commit, once git has been used again', () => {
  async function undoneAfter(mine, theirs = COMMIT, prepare = FIRST) {
    const world = await withRepository(prepare);
    const run = await world.both(theirs, 'true');
    world.shell(mine);
    const { lines } = await world.undo(run);
    return Object.assign(world, { run, said: lines.join(' ') });
  }

  test('after a mere look, the commit is taken back', async () => {
    const world = await undoneAfter(LOOK);
    expect(world.damage()).toBe('');
    expect(world.shell('git status -s; git log --format=%s')).toBe('First\n');
  });

  test('a tag keeps its commit', async () => {
    const world = await undoneAfter('git tag v1');
    expect(world.damage()).toBe('');
    expect(world.shell('git log --format=%s%d v1')).toBe('Theirs (tag: v1)\nFirst (HEAD -> main)\n');
  });

  test.each([
    ['committed', MINE],
    ['committed and packed', `${MINE}; git gc -q`],
  ])('if the user has %s on top, only the files go back', async (_, mine) => {
    const world = await undoneAfter(mine);
    expect(world.said).toContain('its commits and branches stay');
    await expect(world.undo(world.run)).rejects.toThrow('its commits and branches stay');
    expect(world.damage()).toBe('');
    expect(world.shell('git status -s; cat a; git log --format=%s')).toBe(' M a\n1\nMine\nTheirs\nFirst\n');
    expect(world.log('main-restored')).toEqual(['First']);
  });

  test('a branch that the agent had deleted comes back', async () => {
    const prepare = `${FIRST}; git switch -qc f/x; ${MINE}; git switch -q main`;
    const world = await undoneAfter(
      'echo 3 >b; git commit -qam Later',
      `${COMMIT}; git branch -D f/x; git gc -q`,
      prepare,
    );
    expect(world.damage()).toBe('');
    expect(world.log('f/x')).toEqual(['Mine', 'First']);
  });

  test('a repository that the agent had made stays whole', async () => {
    const world = await undoneAfter(MINE, `!run ${FIRST}`, 'true');
    expect(world.said).toContain('its commits and branches stay');
    expect(world.damage()).toBe('');
    expect(world.log('main')).toEqual(['Mine', 'First']);
  });

  test("the agent's branch stays in the history that it was merged into", async () => {
    const world = await withRepository();
    const run = await world.both(COMMIT, MINE);
    world.shell('git checkout a; git merge -q --no-edit main-aromba');
    await world.undo(run);
    expect(world.damage()).toBe('');
    expect(world.log('main')).toContain('Theirs');
  });

  test('after a mere look, a repository that the agent had made goes whole', async () => {
    const world = await undoneAfter(
      'touch b; git status',
      '!run git init -q; git add b; git commit -qm Theirs',
      'echo 1 >b',
    );
    expect(world.shell('ls -A')).toBe('b\n');
  });

  test("if some of git's records cannot be read, only the files go back", async () => {
    const world = await withRepository(FIRST, 'unshare', { ordinaryUser: true });
    const run = await world.both(COMMIT, 'true');
    chmodSync(world.path('Work/tree/.git/refs/tags'), 0o300);
    expect((await world.undo(run)).lines.join(' ')).toContain("not all of git's records there can be read");
    chmodSync(world.path('Work/tree/.git/refs/tags'), 0o755);
    expect(world.shell('cat a; git log --format=%s')).toBe('1\nTheirs\nFirst\n');
  });

  test('once its old index has been deleted from quarantine, the repository stays sound', async () => {
    const world = await withRepository();
    const run = await world.both(COMMIT, 'true');
    const index = (await world.call('quarantine.list')).find(({ path }) => path.endsWith('/.git/index'));
    await world.call('quarantine.delete', { items: [index.id] });
    expect((await world.undo(run)).lines.join(' ')).toContain('its commits and branches stay');
    expect(world.damage()).toBe('');
    expect([world.log('main'), world.log('main-restored')]).toEqual([['Theirs', 'First'], ['First']]);
  });

  test('two tasks are undone in turn', async () => {
    const world = await withRepository();
    const first = await world.both(COMMIT, 'true');
    await world.undo(await world.both('!run echo 3 >a; git commit -qam Again', 'true'));
    await world.undo(first);
    expect(world.damage()).toBe('');
    expect(world.shell('git status -s; git log --all --format=%s')).toBe('First\n');
  });
});
