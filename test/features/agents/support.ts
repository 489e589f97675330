import { join } from 'node:path';
import { IS_ROOT, mountedFor } from '../../support/ordinary-user.ts';
import { eventually } from '../../support/processes.ts';
import { openWorld } from '../../support/world.ts';

export const AGENT = [process.execPath, join(import.meta.dirname, '../../support/scripted-agent.ts')];
/** The checkout may lie in a folder that is closed to agents. */
export const PACKAGES = join(import.meta.dirname, '../../../node_modules');

/** The same paths, as the engine of a world with these options can reach them. */
export const reachable = (home, options, paths) =>
  paths.map((path) => (options?.ordinaryUser && IS_ROOT ? mountedFor(home, path) : path));

export async function agentWorld({ open = openWorld, setup = {}, settings = {}, ...options } = {}) {
  const world = await open(options);
  const [command, reads] = [AGENT, [PACKAGES]].map((paths) => reachable(world, options, paths));
  await world.call('agents.add', { name: 'scripted', command, reads, ...setup });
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
