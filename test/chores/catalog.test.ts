import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { appRoot } from '../../engine/platform/host/app.ts';
import { arombaJson } from '../support/processes.ts';
import { openWorld } from '../support/world.ts';
import { shadowedHome, worldFor } from './support.ts';

const ON = ['battery-health', 'disk-space', 'failed-services', 'load', 'memory', 'new-startup-items', 'updates'];
test('every core chore is valid and explains itself, and only the everyday watchers start switched on', async () => {
  const home = shadowedHome();
  // A world switches the watchers off, so this asks an install that nothing has touched.
  const chores = await arombaJson(home, 'list');
  const ids = (enabled) => chores.flatMap((chore) => (chore.enabled === enabled ? chore.id : [])).sort();
  expect([ids(true), ids(false).length]).toEqual([ON, 45]);
  for (const chore of await (await openWorld()).call('chores.list'))
    expect(chore).toMatchObject({ problems: [], warnings: [], about: expect.stringMatching(/\.$/) });
});

test('the catalog page is what `npm run catalog` makes of the headers', async () => {
  const { stdout } = await execa(process.execPath, [`${appRoot}/build/catalog.ts`], { stripFinalNewline: false });
  expect(readFileSync(`${appRoot}/docs/catalog.md`, 'utf8')).toBe(stdout);
});

test('the Warden refuses no question of a core chore, and a scan fails none', async () => {
  const world = await openWorld({ home: shadowedHome() });
  const previews = await world.call('scan');
  expect(previews.map(({ chore }) => chore)).toEqual(expect.arrayContaining(ON));
  expect(previews.filter(({ outcome, receipt }) => outcome === 'failed' || /refused/.test(receipt.join()))).toEqual([]);
});

test.runIf(process.platform === 'linux').each([
  ['backup-age', 'path'],
  ['site-up', 'url'],
  ['cert-expiry', 'url'],
  ['restart-service', 'unit'],
  ['install-missing', 'packages'],
])('%s says that %s must be filled in', async (id, param) => {
  const world = await worldFor(id);
  expect(await world.check()).toMatchObject({
    outcome: 'done',
    summary: expect.stringContaining(`Fill in "${param}"`),
  });
});

test('a chore that has the Warden run commands does not claim to change nothing', async () => {
  const { may } = await (await openWorld()).view('docker-prune');
  expect(may).toBe('read, but change no file itself. It may ask Aromba to run commands from a fixed list. No network.');
});
