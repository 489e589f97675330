// The calls about coding agents. Each is the user's own word.

import { z } from 'zod';
import {
  haltTask,
  letGoOnUnasked,
  resumeTask,
  sayToTask,
  startTask,
  waitForTask,
} from '../../features/agents/dispatch.ts';
import { addAgent, listAgents, removeAgent } from '../../features/agents/registry.ts';
import type * as settle from '../../features/agents/settle.ts';
import { listTasks, showTask } from '../../features/agents/views.ts';
import { GENERAL } from '../../features/assistant/areas.ts';
import { call, id, text } from './call.ts';

const name = text.max(200);
const list = z.array(text).max(200).default([]);

const loadSettle = (): Promise<typeof settle> => import('../../features/agents/settle.ts');

export const agentCalls = {
  'agents.list': call({}, (deps) => listAgents(deps)),
  'agents.add': call({ name, command: list, secrets: list, logins: list, reads: list }, addAgent),
  'agents.remove': call({ name }, (deps, input) => removeAgent(deps, input.name)),
  /** A folder and a task for a run that has failed. It starts nothing. */
  'agents.suggest': call({ run: id }, async (deps, input) =>
    (await import('../../features/agents/suggest.ts')).suggestFix(deps, input.run),
  ),

  /** Resolves as soon as the task is queued. */
  'agentTasks.start': call(
    {
      agent: name,
      folder: text.optional(),
      task: text,
      area: text.default(GENERAL),
      isUnasked: z.boolean().default(false),
    },
    async (deps, input) => {
      await deps.secrets.preload();
      return startTask(deps, input);
    },
  ),
  'agentTasks.list': call({ open: z.boolean().optional(), conversation: id.optional() }, listTasks),
  'agentTasks.show': call({ id }, (deps, input) => showTask(deps, input.id)),
  'agentTasks.wait': call({ id }, (deps, input) => waitForTask(deps, input.id)),
  'agentTasks.say': call({ id, text }, (deps, input) => sayToTask(deps, input.id, input.text)),
  'agentTasks.stop': call({ id }, (deps, input) => haltTask(deps, input.id, 'stopped')),
  'agentTasks.park': call({ id }, (deps, input) => haltTask(deps, input.id, 'parked')),
  'agentTasks.resume': call({ id }, (deps, input) => resumeTask(deps, input.id)),
  'agentTasks.unasked': call({ id, on: z.boolean() }, (deps, input) => letGoOnUnasked(deps, input.id, input.on)),
  /** `trial` is that of the result which the user has read. Resolves with the run, once that has ended. */
  'agentTasks.apply': call({ id, trial: id, despiteCautions: z.boolean().default(false) }, async (deps, input) =>
    (await loadSettle()).applyTask(deps, input),
  ),
  'agentTasks.discard': call({ id }, async (deps, input) => (await loadSettle()).discardTask(deps, input.id)),
};
