// The part of the facade behind the tools that the user must set up. Each loads its code when it is first used.

import { agentTerms } from '../../../common/agent-words.ts';
import type { AgentRequest } from '../../../common/contract/agent-views.ts';
import type { Proposal } from '../../../common/contract/assistant-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { hasHiddenCharacters, tilde } from '../../../common/words.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { areaSettings } from '../area-settings.ts';
import { listServers } from '../mcp/servers.ts';
import { saveResultPage } from '../result-pages.ts';
import { toolSetting } from '../tool-settings.ts';
import type { Turn } from '../turns.ts';
import type { OptionalFacade } from './types.ts';

export function toolsSetUp({ db, agents }: RunDeps): OptionalFacade['setUp'] {
  const isOn = (field: Parameters<typeof toolSetting>[1]): boolean => toolSetting(db, field) !== 'off';
  return {
    search: isOn('search'),
    browser: isOn('browser'),
    changes: isOn('change-files'),
    pages: isOn('pages'),
    agents: agents.listNames(),
    servers: listServers(db).map(({ name, tools }) => ({ name, tools })),
  };
}

function draftAgentTask(
  deps: RunDeps,
  { folder, ...given }: Omit<AgentRequest, 'folder'> & { folder: string | undefined },
): Proposal {
  if (!folder) throw new Refusal('Name the folder of the project, since this area has none.');
  const request = deps.agents.check({ ...given, folder });
  if (hasHiddenCharacters(request.task))
    throw new Refusal('A task must hold no control characters or direction marks.');
  const where = tilde(request.folder, deps.host.home);
  const lines = [
    ...request.task
      .split('\n')
      .filter(Boolean)
      .map((line) => `“${line}”`),
    ...agentTerms(request.agent, where),
  ];
  return { kind: 'agent', title: `Send ${request.agent} to ${where}`, lines, request };
}

export function buildOptionalFacade(deps: RunDeps, turn: Turn, area: string): OptionalFacade {
  const { db } = deps;
  const { conversation, signal } = turn;
  const changes = (): Promise<typeof import('../changes/stage-change.ts')> => import('../changes/stage-change.ts');
  return {
    setUp: toolsSetUp(deps),
    searchWeb: async (query) => (await import('../search-web.ts')).searchWeb(deps, query, signal),
    browse: async (action) => (await import('../browser/browse.ts')).browse(deps, turn, action),
    screenshot: async (question) => (await import('../browser/screenshot.ts')).showScreenshot(deps, turn, question),
    useServerTool: async (call) => (await import('../mcp/use-server.ts')).useServerTool(deps, call, signal),
    stageCommand: async (command, folder) => (await changes()).stageCommand(deps, { area, signal }, command, folder),
    stageEdit: async (edit) => (await changes()).stageEdit(deps, { area, signal }, edit),
    draftAgentTask: (agent, task, folder) =>
      draftAgentTask(deps, { agent, task, folder: folder || areaSettings(db, area).folder }),
    listAgentTasks: () => deps.agents.listTasks(),
    showPage: (page) => ({ text: 'The user is shown it.', page: saveResultPage(db, conversation, page) }),
  };
}
