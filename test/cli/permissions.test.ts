// Root ignores permissions, so as root these commands run with that power taken away.
import { chmodSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { CLI } from '../support/processes.ts';
import { makeHome } from '../support/world.ts';

async function asUser(home, ...args) {
  const powerless = process.getuid() === 0 ? ['unshare', '-U', '--map-user=1000', '--map-group=1000'] : [];
  const [program, ...rest] = [...powerless, process.execPath, CLI, ...args];
  return (await execa(program, rest, { env: home.env, extendEnv: false, all: true, reject: false })).all;
}

test.each([
  ['Downloads', 0o000, ['preview', 'old-downloads'], '~/Downloads cannot be read: permission denied.'],
  ['Downloads', 0o444, ['preview', 'old-downloads'], '~/Downloads cannot be read: permission denied.'],
  [
    'Downloads',
    0o555,
    ['preview', 'old-downloads'],
    'Left ~/Downloads/a alone: you may not change the folder that it is in.',
  ],
  ['Projects/p', 0o000, ['preview', 'stale-projects'], 'Could not look in'],
  ['../aromba/data/aromba.db', 0o444, ['status'], 'Aromba cannot use its database'],
  ['../aromba/config/chores/mine', 0o000, ['list'], 'the chores in this folder cannot be listed: permission denied'],
  ['.config/user-dirs.dirs', 0o000, ['quarantine', 'list'], 'Quarantine is empty.'],
])('with %s at mode %i, %j says so plainly', async (path, mode, args, message) => {
  const home = makeHome();
  for (const name of ['Downloads/a', 'Projects/p/package.json', '.config/user-dirs.dirs']) home.write(name);
  await asUser(home, 'set', 'old-downloads', 'days=0');
  chmodSync(home.path(path), mode);
  expect(await asUser(home, ...args)).toContain(message);
});

test('a file in place of the folder is said plainly', async () => {
  const home = makeHome();
  home.write('Downloads');
  expect(await asUser(home, 'preview', 'old-downloads')).toContain('Downloads is not a folder.');
});
