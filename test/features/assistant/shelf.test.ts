import { expect, test } from 'vitest';
import { Shelf } from '../../../engine/features/assistant/tools/shelf.ts';
import { tool } from '../../../engine/features/assistant/tools/tool.ts';

test('of 200 tools at most 128 are offered, and any other comes when it is asked for', () => {
  const tools = Object.fromEntries(
    Array.from({ length: 200 }, (_, at) => [`t${at}`, tool('Any.', {}, String, String)]),
  );
  const shelf = new Shelf([{ name: 'many', about: 'all', tools }]);
  const offered = () => Object.keys(shelf.declare(1_000_000).tools);
  expect(offered()).toHaveLength(128);
  expect(offered()).not.toContain('t199');
  shelf.opener().use(undefined, { group: 't199' });
  expect(offered()).toEqual(expect.arrayContaining(['t199', 'more_tools']));
});
