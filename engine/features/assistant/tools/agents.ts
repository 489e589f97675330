import { z } from 'zod';
import { Offer, reachingOut, type Tool, tool, words } from './tool.ts';

const LISTED = 10;

export const agentTools = (agents: string[]): Record<string, Tool> => ({
  ...reachingOut({
    propose_agent: tool(
      "Asks the user to send a coding agent, for work on a project's code. It sees only that folder, so put all else that it must know into the task, such as the error.",
      { agent: z.enum(agents), task: words, folder: words.optional() },
      ({ agent }) => `Propose a task for ${agent}`,
      (facade, { agent, task, folder }) => new Offer(facade.draftAgentTask(agent, task, folder)),
    ),
  }),

  list_agent_tasks: tool(
    'Lists the newest tasks of coding agents, and how each stands.',
    {},
    () => "List the agents' tasks",
    (facade) =>
      facade
        .listAgentTasks()
        .slice(-LISTED)
        .map(({ id, agent, folder, state, remark, summary, plan, text }) => ({
          id,
          agent,
          folder,
          state,
          remark,
          summary,
          plan,
          said: text.slice(0, 500),
        })),
  ),
});
