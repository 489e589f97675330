import { setImmediate } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { runGraph } from '../../../engine/runs/flow/runtime/graph.ts';
import { layOut } from '../../../renderer/features/flow-graph/layout.ts';

const node = fc.record({
  parents: fc.array(fc.nat(), { maxLength: 4 }),
  always: fc.boolean(),
  mostAttempts: fc.integer({ min: 1, max: 3 }),
  failures: fc.constantFrom(0, 0, 0, 1, 2, 3),
  turns: fc.nat(4),
});

const graph = fc.array(node, { minLength: 1, maxLength: 25, size: 'max' }).map((nodes) =>
  nodes.map(({ parents, ...rest }, at) => ({
    ...rest,
    name: `t${at}`,
    kind: 'task',
    timeout: null,
    backoff: 0,
    after: at === 0 ? [] : [...new Set(parents.map((parent) => `t${parent % at}`))],
  })),
);

async function play(shapes, parallel, cancelAt) {
  const [ends, cancel] = [new Map(), new AbortController()];
  const seen = { early: [], twice: [], working: 0, most: 0, told: 0 };
  const tasks = shapes.map((shape) => ({
    shape,
    file: '/flow.ts',
    async work({ attempt, upstream }) {
      seen.early.push(...shape.after.filter((parent) => !ends.has(parent)));
      seen.most = Math.max(seen.most, ++seen.working);
      for (let turn = 0; turn < shape.turns; turn++) await setImmediate();
      seen.working--;
      if (attempt <= shape.failures) throw new Error('planted');
      return upstream.map(({ name }) => name).join();
    },
  }));
  const tell = (said) => {
    if (seen.told++ === cancelAt) cancel.abort();
    if (ends.has(said.name)) seen.twice.push(said.name);
    if (said.say === 'state' && said.outcome !== 'running' && said.outcome !== 'retrying') ends.set(said.name, said);
  };
  await runGraph(tasks, { parallel, signal: cancel.signal, isHalted: () => false, tell });
  expect([seen.early, seen.twice, ends.size]).toEqual([[], [], shapes.length]);
  expect(seen.most).toBeLessThanOrEqual(parallel);
  return ends;
}

const SEEDED = { seed: 7, numRuns: 200 };
const parallel = fc.integer({ min: 1, max: 5 });

test('no task starts before its parents end, and each ends once, as the rules say', async () => {
  const holds = async (shapes, most) => {
    const ends = await play(shapes, most);
    for (const { name, after, always, failures, mostAttempts } of shapes) {
      const blocked = !always && after.some((parent) => ends.get(parent).outcome !== 'done');
      const ran =
        failures < mostAttempts ? { outcome: 'done', output: after.join() } : { outcome: 'failed', error: 'planted' };
      const attempts = Math.min(failures + 1, mostAttempts);
      expect(ends.get(name)).toMatchObject(blocked ? { outcome: 'blocked', attempts: 0 } : { ...ran, attempts });
    }
  };
  await fc.assert(fc.asyncProperty(graph, parallel, holds), SEEDED);
});

test('each task ends once, too, when the run is cancelled at any moment', async () => {
  const holds = async (shapes, most, moment) => void (await play(shapes, most, moment));
  await fc.assert(fc.asyncProperty(graph, parallel, fc.nat(40), holds), SEEDED);
});

test('in the picture no two tasks overlap, and each stands to the right of its parents', async () => {
  const holds = (shapes) => {
    const { places, edges, height } = layOut(shapes, 600);
    const x = (name) => places.find(({ task }) => task.name === name).x;
    expect(edges.length).toBe(shapes.flatMap(({ after }) => after).length);
    expect(edges.filter(({ from, to }) => x(from) >= x(to))).toEqual([]);
    const clashes = (a) => places.some((b) => a !== b && a.x === b.x && Math.abs(a.y - b.y) < 46);
    expect(places.filter((place) => clashes(place) || place.y < 0 || place.y + 46 > height)).toEqual([]);
  };
  await fc.assert(fc.property(graph, holds), SEEDED);
});
