// Seeded SIGKILLs of the engine. AROMBA_KILLS says how many, and AROMBA_SEED chooses other moments.
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { CHUNK } from '../../engine/store/db.ts';
import { makeHome } from '../support/world.ts';
import { atEntry, makeRig, WORK } from './rig.ts';

const KINDS = Object.entries({ ...WORK, 'delete sweep of folders': { ...WORK['delete sweep'], filesInEach: 100 } });
const KILLS = Number(process.env.AROMBA_KILLS ?? KINDS.length);
const SEED = Number(process.env.AROMBA_SEED ?? 1);
/** So many that one chunk of the journal is unrecorded, the next is under way and a third is announced. */
const ITEMS = 3 * CHUNK + 400;
const EXTRA_TRIES = 8;
const landings = {};

/**
 * Most kills come when a share of the files has been touched. The others come after a share of the time that the work
 * last took to get going, or just after the last file, so that the start and the wrapping up are hit too.
 */
async function momentsFor(kind, kills) {
  const shares = await fc.sample(fc.noBias(fc.nat(999)), {
    seed: SEED * KINDS.length + kind,
    numRuns: kills + EXTRA_TRIES,
  });
  const when = (at) => (at < kills && { 3: 'start', 6: 'end' }[at % 7]) || 'files';
  return shares.map((share, at) => ({ when: when(at), share: share / 1000 }));
}

async function killDuring(rig, work, { when, share }) {
  const items = ITEMS / (work.filesInEach ?? 1);
  rig.fill(items, work);
  const { drained, begin, swept } = await rig.prepare(work);
  const previous = await rig.newest();
  let answered = false;
  const going = () =>
    begin().then(
      () => (answered = true),
      (error) => expect(error.message).toContain('Aromba stopped before it could answer'),
    );
  const began = performance.now();
  if (when === 'start') await Promise.race([going(), sleep(share * rig.leadTime)]);
  else await atEntry(drained, when === 'end' ? items : share * items, going);
  if (when === 'files') rig.leadTime = performance.now() - began;
  if (when === 'end') await sleep(share * 20);
  await rig.stop('SIGKILL');
  await rig.expectNoProcess();
  const inFolder = rig.hasAside();

  await rig.start();
  const newest = await rig.newest();
  const own = newest?.id === previous?.id ? undefined : newest;
  const found = await rig.account(swept ?? own, work);
  const done = { undo: found.inPlace, purge: items - found.held }[work.task] ?? items - found.inPlace;
  const midWork = done > 0 && done < items;
  if (midWork || inFolder || (own && own.outcome !== 'done')) {
    expect([answered, own?.outcome]).toEqual([false, 'interrupted']);
    if (done > 0) expect(own.receipt[0]).toContain(` ${done.toLocaleString('en')} item`);
    if (work.task) {
      expect(own.reason).toMatch(/To (bring back|remove) the rest/);
      expect((await rig.call('status')).notices.at(-1).body).toBe(own.reason);
    }
  }
  await rig.carryOn(swept ?? own, work, found);
  if (inFolder) return 'inside a folder';
  if (midWork) return 'among the files';
  if (own?.outcome === 'interrupted') return done === 0 ? 'before the first' : 'after the last';
  return 'outside the run';
}

test.for(KINDS.map(([name, work], kind) => ({ name, work, kind })))(
  'a kill during $name loses nothing',
  { timeout: 60_000 + KILLS * 10_000 },
  async ({ name, work, kind }) => {
    const kills = Math.ceil((KILLS - kind) / KINDS.length);
    const rig = makeRig(makeHome());
    await rig.start();
    const landed = {
      'before the first': 0,
      'among the files': 0,
      'inside a folder': 0,
      'after the last': 0,
      'outside the run': 0,
    };
    landings[name] = landed;
    // On a busy machine a kill can come too late. It is checked all the same, and another is made.
    const enough = () => landed['inside a folder'] + (work.filesInEach ? 0 : landed['among the files']) >= kills / 2;
    for (const [at, moment] of (await momentsFor(kind, kills)).entries()) {
      if (at >= kills && enough()) break;
      const where = await killDuring(rig, work, moment).catch((error) => {
        error.message = `Seed ${SEED}, kill ${at}, ${JSON.stringify(moment)}: ${error.message}`;
        throw error;
      });
      landed[where] += 1;
    }
    expect(enough(), JSON.stringify(landed)).toBe(true);
  },
);

afterAll(() => {
  if (process.env.AROMBA_KILLS) console.table(landings);
});
