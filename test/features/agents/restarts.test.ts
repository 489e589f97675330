// A draft may wait for days, and the machine may be started again meanwhile.

import { execFileSync } from 'node:child_process';
import { appendFileSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CAN_MOUNT, HAS_BTRFS, mountAt, mountBtrfs } from '../../support/mounted-drive.ts';
import { makeHome } from '../../support/world.ts';
import { agentWorld } from './support.ts';

describe.runIf(process.platform === 'linux')('a draft that holds moved files', () => {
  test.runIf(HAS_BTRFS).each([false, true])(
    'keeps their content when its drive comes back under another number (with a further turn: %s)',
    async (goesOn) => {
      const home = makeHome();
      mountBtrfs(home, home.path('Work'));
      for (const name of ['a', 'b']) home.write(`Work/tree/old/${name}`, `Only copy of ${name}`);
      const world = await agentWorld({ home });
      let task = await world.work('!run mv old new', { folder: '~/Work/tree' });

      execFileSync('umount', [home.path('Work')]);
      // These take the numbers that have become free.
      for (const name of ['one', 'two', 'three']) mountAt(home, `${home.root}/${name}`, '-t', 'tmpfs', 'tmpfs');
      execFileSync('mount', ['-o', 'loop', `${home.root}/btrfs.img`, home.path('Work')]);

      if (goesOn) task = await world.more(task, '!run cat new/a');
      expect(task.text).toContain(goesOn ? 'Only copy of a' : 'Done');
      await world.apply(task);
      expect(readdirSync(world.path('Work/tree'))).toEqual(['new']);
      for (const name of ['a', 'b']) expect(world.read(`Work/tree/new/${name}`)).toBe(`Only copy of ${name}`);
    },
  );

  test('can go on after a full disk has cut the record of its moves short', async () => {
    const world = await agentWorld();
    for (const name of ['a', 'b']) world.write(`Work/${name}`, name);
    const first = await world.work('!run mv a c');
    const [stage] = readdirSync(world.own('data/stages'));
    appendFileSync(world.own(`data/stages/${stage}/record`), '{"inode":"20');
    await world.apply(await world.more(first, '!run mv b d'));
    expect([world.read('Work/c'), world.read('Work/d')]).toEqual(['a', 'b']);
  });
});

test.runIf(CAN_MOUNT)('an agent that has filled the drive can be told to clear that', async () => {
  const home = makeHome();
  mountAt(home, home.path('Work'), '-t', 'tmpfs', '-o', 'size=40m', 'tmpfs');
  home.write('Work/tree/a', 'old\n');
  const world = await agentWorld({ home });
  const full = await world.work('!once echo new >a; fallocate -l 36M big', { folder: '~/Work/tree' });
  expect(full).toMatchObject({ state: 'failed', remark: expect.stringContaining('of room') });
  expect(await world.more(full, '!run rm big')).toMatchObject({ state: 'ready', changes: [{ op: 'modify' }] });
});
