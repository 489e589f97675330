// The calls with which the user sets up the assistant's tools and skills.

import { z } from 'zod';
import type { ToolStatus } from '../../common/contract/tool-views.ts';
import { GENERAL } from '../../features/assistant/areas.ts';
import { findBrowser } from '../../features/assistant/browser/find-browser.ts';
import type * as lent from '../../features/assistant/mcp/lend-tools.ts';
import {
  addServer,
  listServers,
  markTools,
  refreshServer,
  removeServer,
} from '../../features/assistant/mcp/servers.ts';
import { grantSkill } from '../../features/assistant/skills/grants.ts';
import type * as install from '../../features/assistant/skills/install.ts';
import { BRAVE_KEY, storeSearchKey, toolSetting } from '../../features/assistant/tool-settings.ts';
import { expandHome } from '../../platform/host/host.ts';
import { call, text } from './call.ts';

const area = text.default(GENERAL);
const name = text.max(200);
const secrets = z.array(name).max(20).default([]);

const loadLent = (): Promise<typeof lent> => import('../../features/assistant/mcp/lend-tools.ts');
const loadInstall = (): Promise<typeof install> => import('../../features/assistant/skills/install.ts');

export const toolCalls = {
  'tools.status': call(
    {},
    ({ host, db, secrets: stored }): ToolStatus => ({
      hasSearchKey: stored.placeOf(BRAVE_KEY) !== undefined,
      browser: findBrowser(host, toolSetting(db, 'browser')) ?? null,
      servers: listServers(db),
    }),
  ),
  /** Stores the key of Brave's search. Null forgets it. No call gives it back. */
  'tools.searchKey': call({ key: text.nullable() }, (deps, input) => storeSearchKey(deps, input.key)),

  /** Starts the server once, to list its tools. */
  'mcp.add': call(
    { name, command: z.array(text).max(200).optional(), url: text.max(2000).optional(), secrets },
    addServer,
  ),
  /** Lists its tools anew. One that has changed asks again. */
  'mcp.refresh': call({ name }, (deps, input) => refreshServer(deps, input.name)),
  'mcp.mark': call({ name, tools: z.array(name).max(200), isFree: z.boolean() }, markTools),
  'mcp.remove': call({ name }, (deps, input) => removeServer(deps, input.name)),

  /** These two are what `aromba mcp` serves. */
  'mcp.tools': call({}, async (deps) => (await loadLent()).describeLentTools(deps)),
  'mcp.use': call({ client: name, name, input: z.unknown() }, async (deps, input) =>
    (await loadLent()).useLentTool(deps, input),
  ),

  /** Copies a folder or a git repository aside, and installs nothing. */
  'skills.fetch': call({ from: text.max(2000) }, async (deps, input) =>
    (await loadInstall()).fetchSkill(deps, expandHome(input.from.trim(), deps.host)),
  ),
  'skills.install': call({ token: name }, async (deps, input) => (await loadInstall()).installSkill(deps, input.token)),
  'skills.drop': call({ token: name }, async (deps, input) =>
    (await loadInstall()).dropFetchedSkill(deps, input.token),
  ),
  'skills.remove': call({ area, name }, async (deps, input) =>
    (await loadInstall()).removeSkill(deps, input.area, input.name),
  ),
  /** It takes the place of any earlier grant. */
  'skills.grant': call({ area, name, network: z.boolean().default(false), secrets }, grantSkill),
};
