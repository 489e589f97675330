import { join } from 'node:path';
import { eventually } from '../../support/processes.ts';
import { openWorld } from '../../support/world.ts';

export const AGENT = [process.execPath, join(import.meta.dirname, '../../support/scripted-agent.ts')];
/** The checkout may lie in a folder that is closed to agents. */
export const PACKAGES = join(import.meta.dirname, '../../../node_modules');

export async function agentWorld({ open = openWorld, setup = {}, settings = {}, ...options } = {}) {
  const world = await open(options);
  await world.call('agents.add', { name: 'scripted', command: AGENT, reads: [PACKAGES], ...setup });
  for (const [key, value] of Object.entries(settings)) await world.call('config.set', { key: `agent.${key}`, value });
  const act = (verb, { id }, more) => world.call(`agentTasks.${verb}`, { id, ...more });
  const start = (task, more) => world.call('agentTasks.start', { agent: 'scripted', folder: '~/Work', task, ...more });
  return Object.assign(world, {
    act,
    start,
    /** Resolves with the task as it is handed back. */
    work: async (task, more) => act('wait', await start(task, more)),
    more: async (task, text) => act('wait', await act('say', task, { text })),
    apply: (task, more) => act('apply', task, { trial: task.trial, ...more }),
    /** Waits until the task looks like this. */
    async until(task, wanted) {
      await eventually(() => act('show', task)).toMatchObject(wanted);
      return act('show', task);
    },
  });
}

export const DONE_ONE = { tools: [{ status: 'completed' }] };
