// The part of the facade behind the tools that the user must set up. Each loads its code when it is first used.

import type { RunDeps } from '../../../runs/deps.ts';
import type { Db } from '../../../store/db.ts';
import { listServers } from '../mcp/servers.ts';
import { saveResultPage } from '../result-pages.ts';
import { toolSetting } from '../tool-settings.ts';
import type { Turn } from '../turns.ts';
import type { OptionalFacade } from './types.ts';

export function toolsSetUp(db: Db): OptionalFacade['setUp'] {
  const isOn = (field: Parameters<typeof toolSetting>[1]): boolean => toolSetting(db, field) !== 'off';
  return {
    search: isOn('search'),
    browser: isOn('browser'),
    changes: isOn('change-files'),
    pages: isOn('pages'),
    servers: listServers(db).map(({ name, tools }) => ({ name, tools })),
  };
}

export function buildOptionalFacade(deps: RunDeps, turn: Turn, area: string): OptionalFacade {
  const { db } = deps;
  const { conversation, signal } = turn;
  const changes = (): Promise<typeof import('../changes/stage-change.ts')> => import('../changes/stage-change.ts');
  return {
    setUp: toolsSetUp(db),
    searchWeb: async (query) => (await import('../search-web.ts')).searchWeb(deps, query, signal),
    browse: async (action) => (await import('../browser/browse.ts')).browse(deps, turn, action),
    screenshot: async (question) => (await import('../browser/screenshot.ts')).showScreenshot(deps, turn, question),
    useServerTool: async (call) => (await import('../mcp/use-server.ts')).useServerTool(deps, call, signal),
    stageCommand: async (command, folder) => (await changes()).stageCommand(deps, { area, signal }, command, folder),
    stageEdit: async (edit) => (await changes()).stageEdit(deps, { area, signal }, edit),
    showPage: (page) => ({ text: 'The user is shown it.', page: saveResultPage(db, conversation, page) }),
  };
}
