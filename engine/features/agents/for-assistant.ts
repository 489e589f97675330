import type { RunDeps } from '../../runs/deps.ts';
import { checkRequest, startTask } from './dispatch.ts';
import { listAgents } from './registry.ts';
import { listTasks } from './views.ts';

export function agentsForAssistant(deps: () => RunDeps): RunDeps['agents'] {
  return {
    listNames: () => listAgents(deps()).flatMap(({ name, problem }) => (problem ? [] : name)),
    check(request) {
      const { setup: _, ...checked } = checkRequest(deps(), request);
      return checked;
    },
    start: (request, area, from) => startTask(deps(), { ...request, area, from, isUnasked: false }).id,
    listTasks: () => listTasks(deps(), {}),
  };
}
