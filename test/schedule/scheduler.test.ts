import { expect, test } from 'vitest';
import { nextTime } from '../../engine/schedule/trigger.ts';
import { DAY, openWorld, REAL_ONLY } from '../support/world.ts';

test.each([
  ['night', '2027-01-02T03:00'],
  ['daily', '2027-01-01T12:00'],
  ['hourly', '2027-01-01T11:00'],
  ['often', '2027-01-01T10:10'],
])('after 10:07, %s is next at %s local time', (kind, expected) => {
  expect(nextTime({ kind }, Date.parse('2027-01-01T10:07'))).toBe(Date.parse(expected));
});

async function nightly() {
  const world = await openWorld();
  world.chore('x', { trigger: 'night' }, `${REAL_ONLY}\necho ran >>~/Work/log`);
  world.write('Work/log', '');
  await world.call('chores.enable', { id: 'x', consent: 'yes' });
  const runsAfter = async (time) => {
    world.clock.pass(time);
    await Promise.all([world.engine.tick(), world.engine.tick()]);
    return world.read('Work/log').length / 4;
  };
  return { world, runsAfter };
}

test('a chore runs at its time, once, and not after it is switched off', async () => {
  const { world, runsAfter } = await nightly();
  const wait = Date.parse((await world.view('x')).next) - world.clock.now();
  expect([await runsAfter(wait - 1), await runsAfter(1), await runsAfter(1)]).toEqual([0, 1, 1]);
  await world.call('chores.disable', { id: 'x' });
  expect([await runsAfter(2 * DAY), (await world.view('x')).next]).toEqual([1, null]);
});

test('three missed nights, across a restart, make one run', async () => {
  const { world, runsAfter } = await nightly();
  await world.restart();
  expect(await runsAfter(3 * DAY)).toBe(1);
});

test('a pause holds a due chore until it ends', async () => {
  const { world, runsAfter } = await nightly();
  await world.call('pause');
  expect([await runsAfter(2 * DAY), (await world.call('status')).state]).toEqual([0, 'paused']);
  await world.call('resume');
  expect(await runsAfter(0)).toBe(1);
});
