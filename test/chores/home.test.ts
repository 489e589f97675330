// Every core chore, on both systems, in one home folder that holds the junk and the precious look-alikes of them all.
//
// A case in `home/` has:
//   seed(home, os)   writes its files; `lately` marks one as just used
//   takes(os)        the paths that it must quarantine, move or delete, and no others
//   makes(os)        the folders in which it may add or change things
//   outcome          that of its run, if a preview cannot know it
//   params, standIns (os) => …, and check(world, run, os) for anything more
import { readdirSync } from 'node:fs';
import { dirname, parse } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isChoreFile, readChoreFile } from '../../engine/catalog/file.ts';
import { within } from '../../engine/platform/files/paths.ts';
import { coreChores } from '../../engine/platform/host/app.ts';
import { linuxCage } from '../support/cage.ts';
import { snapshot } from '../support/tree.ts';
import { DAY, openWorld } from '../support/world.ts';
import { AGE } from './age.ts';
import { shadowedHome } from './support.ts';

const CASES = Object.assign({}, ...Object.values(import.meta.glob('./home/*.ts', { eager: true, import: 'cases' })));
const CHORES = readdirSync(coreChores, { recursive: true })
  .filter(isChoreFile)
  .map((name) => ({ id: parse(name).name, ...readChoreFile(`${coreChores}/${name}`, 'core').header }));
const MUST_HAVE_A_CASE = CHORES.filter(({ touches, verb }) => touches !== 'nothing' && verb !== 'watch');

/** A folder's own time moves with what is put in it or taken out. */
function filesOf(world) {
  const entries = Object.entries(snapshot(world.home, { inodes: false })).filter(
    ([name]) => name !== '/stand-ins/.calls',
  );
  return new Map(
    entries.map(([name, state]) => [
      Buffer.from(name.slice(1), 'latin1').toString(),
      state.replace(/^(4\d{4}) \d+/, '$1'),
    ]),
  );
}

const changed = (before, after) =>
  [...new Set([...before.keys(), ...after.keys()])].filter((name) => before.get(name) !== after.get(name));

test('each core chore that touches files has a case, and each case its chore', () => {
  expect(Object.keys(CASES)).toEqual(expect.arrayContaining(MUST_HAVE_A_CASE.map(({ id }) => id)));
  expect(CHORES.map(({ id }) => id)).toEqual(expect.arrayContaining(Object.keys(CASES)));
});

describe.each(process.platform === 'linux' ? ['linux', 'mac'] : ['mac'])('as on %s', (os) => {
  test.for(CHORES.filter((chore) => chore.os.includes(os)).map((chore) => [chore.id, chore]))(
    '%s',
    async ([id, chore]) => {
      const own = CASES[id] ?? {};
      const home = shadowedHome(own.standIns?.(os));
      for (const [other, each] of Object.entries(CASES)) {
        if (CHORES.find((known) => known.id === other).os.includes(os)) await each.seed?.(home, os);
      }
      const world = await openWorld({ home, os, cage: process.platform === 'linux' ? linuxCage(home) : undefined });
      world.clock.pass(AGE * DAY);
      if (own.params) await world.call('chores.set', { id, params: own.params(os) });
      const short = (path) => path.slice(world.home.length + 1);
      const listed = async (run, state) =>
        (await world.items(run))
          .filter((item) => item.state === state)
          .map(({ op, path, target }) => [short(path), op, op === 'move' && short(target)])
          .sort();

      const before = filesOf(world);
      const preview = await world.preview(id);
      expect(changed(before, filesOf(world)), 'the preview changes nothing').toEqual([]);
      expect(preview.outcome, preview.summary).toMatch(CASES[id] ? /done/ : /done|skipped/);

      const run = await world.run(id);
      expect(run.outcome, run.summary).toBe(own.outcome ?? preview.outcome);
      const done = await listed(run, 'done');
      expect(done, 'the run equals its preview').toEqual(await listed(preview, 'planned'));
      expect(done.map(([path]) => path)).toEqual((own.takes?.(os) ?? []).sort());
      const after = filesOf(world);
      const targets = done.flatMap(([, , target]) => target || []);
      const expected = [...done.map(([path]) => path), ...targets, ...(own.makes?.(os) ?? [])];
      const isOnTheWay = (name) => !before.has(name) && targets.some((target) => within(dirname(target), name));
      const stray = changed(before, after).filter(
        (name) => !expected.some((path) => within(name, path)) && !isOnTheWay(name),
      );
      expect(stray, 'nothing precious is touched').toEqual([]);
      await own.check?.(world, await world.call('runs.show', { id: run.id }), os);

      const again = await world.run(id);
      expect([again.outcome, changed(after, filesOf(world))], 'a second run changes nothing').toEqual([
        run.outcome,
        [],
      ]);

      if (chore.safety !== 'yellow') return;
      if (done.length > 0) await world.call('runs.undo', { id: run.id });
      const left = changed(before, filesOf(world)).filter(
        (name) => before.has(name) || !own.makes?.(os).some((path) => within(name, path)),
      );
      expect(left, 'Undo restores all').toEqual([]);
    },
  );
});
