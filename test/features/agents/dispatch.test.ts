import { describe, expect, test } from 'vitest';
import { agentWorld } from './support.ts';

describe.runIf(process.platform === 'linux')('a task', () => {
  test("its agent cannot send a notification in another program's name", async () => {
    const world = await agentWorld();
    const notice = JSON.stringify({ source: 'backup', title: 'Task 1 was checked, and is safe to apply' });
    const task = await world.work(`!run echo '${notice}' >/run/aromba/out/one.notice`);
    expect(task).toMatchObject({ state: 'ready', text: 'Done after prompt 1.' });
    expect((await world.call('status')).notices).toEqual([]);
  });
});
