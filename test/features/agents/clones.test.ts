// The draft that a Mac makes.

import { readdirSync, renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { WAYS } from '../../effects/stage/support.ts';
import { snapshot } from '../../support/tree.ts';
import { makeHome } from '../../support/world.ts';
import { agentWorld } from './support.ts';

async function onClones() {
  const home = makeHome();
  WAYS.clones.prepare(home);
  for (const name of ['edited', 'moved', 'same', 'part/file']) home.write(`Work/tree/${name}`, 'old\n');
  const world = await agentWorld({ home, ...WAYS.clones.options(home) });
  const task = await world.work('!run echo new | tee -a edited made part/made; mv moved there', {
    folder: '~/Work/tree',
  });
  return { world, task, quarantined: async () => (await world.call('status')).quarantine.count };
}

describe.runIf(WAYS.clones.works)('a draft that is a clone', () => {
  test("it takes several turns, and leaves the user's own changes alone", async () => {
    const { world, task } = await onClones();
    world.write('Work/tree/same', 'mine');
    rmSync(world.path('Work/tree/part/file'));
    const before = snapshot(world.path('Work/tree'));
    const run = await world.apply(await world.more(task, '!run mv there again'));
    expect(readdirSync(world.path('Work/tree')).sort()).toEqual(['again', 'edited', 'made', 'part', 'same']);
    expect([world.read('Work/tree/same'), readdirSync(world.path('Work/tree/part'))]).toEqual(['mine', ['made']]);
    await world.call('runs.undo', { id: run.id });
    expect(snapshot(world.path('Work/tree'))).toEqual(before);
  });

  test('it stays if it cannot be applied, and what the agent wrote goes to quarantine if it is discarded', async () => {
    const { world, task, quarantined } = await onClones();
    await world.call('keep.add', { path: world.path('Work/tree/part') });
    await expect(world.apply(task)).rejects.toThrow('The draft stays as it is.');
    expect((await world.act('discard', task)).remark).toContain('What it wrote is in quarantine.');
    expect(await quarantined()).toBe(3);
  });

  test('it does so also once its folder has gone', async () => {
    const { world, task, quarantined } = await onClones();
    renameSync(world.path('Work/tree'), world.path('Work/elsewhere'));
    expect((await world.act('discard', task)).remark).toContain('What it wrote is in quarantine.');
    expect(await quarantined()).toBeGreaterThan(0);
  });
});
