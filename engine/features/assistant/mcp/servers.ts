// The MCP servers that the user has added. Their tools are stored as the user saw them, so that none need be started to list them.

import { isDeepStrictEqual } from 'node:util';
import type { McpServer } from '../../../common/contract/tool-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { withoutLookAlikes } from '../../../common/secret-forms.ts';
import { whyNoSecretName } from '../../../common/secret-names.ts';
import { capitalise, shorten } from '../../../common/words.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import type { Db } from '../../../store/db.ts';
import { getMeta, setMeta } from '../../../store/meta.ts';

type Deps = Pick<RunDeps, 'host' | 'db' | 'secrets' | 'log' | 'changed' | 'active'>;

const MOST_SERVERS = 20;

const connection = (): Promise<typeof import('./connection.ts')> => import('./connection.ts');

export const listServers = (db: Db): McpServer[] => getMeta(db, 'mcpServers') ?? [];

export function serverNamed(db: Db, name: string): McpServer {
  const server = listServers(db).find((each) => each.name === name);
  if (!server) throw new Refusal(`There is no MCP server "${shorten(name, 60)}".`);
  return server;
}

function save(deps: Deps, name: string, server: McpServer | undefined): void {
  const others = listServers(deps.db).filter((each) => each.name !== name);
  setMeta(
    deps.db,
    'mcpServers',
    [...others, ...(server ? [server] : [])].sort((a, b) => a.name.localeCompare(b.name)),
  );
  deps.changed();
}

function checkAddress({ command, url, secrets }: Omit<McpServer, 'tools'>): void {
  if (Boolean(command?.[0]) === Boolean(url)) throw new Refusal("Give either the server's command or its address.");
  const why = secrets.map(whyNoSecretName).find(Boolean);
  if (why) throw new Refusal(`${capitalise(why)}.`);
  const words = [url, ...(command ?? [])].join(' ');
  if (withoutLookAlikes(words) !== words)
    throw new Refusal('That seems to hold a key, which would be shown. Store it as a secret, and name that.');
  if (!url) return;
  const address = URL.parse(url);
  if (!address || !/^https?:$/.test(address.protocol) || address.username || address.password)
    throw new Refusal('The address must start with http:// or https://, and hold no password.');
  if (secrets.length > 1) throw new Refusal('A server with an address gets one secret, as its bearer token.');
}

/** It starts the server once, to list its tools. Each of them asks first. */
export async function addServer(deps: Deps, address: Omit<McpServer, 'tools'>): Promise<McpServer> {
  const { name } = address;
  if (!/^[a-z][a-z\d-]{0,19}$/.test(name))
    throw new Refusal(`A server's name is up to 20 small letters, digits and "-", not "${shorten(name, 60)}".`);
  const servers = listServers(deps.db);
  if (servers.some((each) => each.name === name)) throw new Refusal(`There is already an MCP server "${name}".`);
  if (servers.length >= MOST_SERVERS) throw new Refusal(`There may be at most ${MOST_SERVERS} MCP servers.`);
  checkAddress(address);
  return storeTools(deps, address);
}

/** A tool that has changed asks again. */
async function storeTools(deps: Deps, address: Omit<McpServer, 'tools'>): Promise<McpServer> {
  const { disconnect, listServerTools } = await connection();
  await disconnect(deps, address.name);
  const listed = await listServerTools(deps, address);
  await disconnect(deps, address.name);
  const before = listServers(deps.db).find(({ name }) => name === address.name)?.tools ?? [];
  const tools = listed.map((tool) => ({
    ...tool,
    isFree: before.some((old) => isDeepStrictEqual(old, { ...tool, isFree: true })),
  }));
  save(deps, address.name, { ...address, tools });
  return { ...address, tools };
}

export const refreshServer = (deps: Deps, name: string): Promise<McpServer> =>
  storeTools(deps, serverNamed(deps.db, name));

/** Says whether these tools may run with no card. */
export function markTools(
  deps: Deps,
  { name, tools, isFree }: { name: string; tools: string[]; isFree: boolean },
): McpServer {
  const server = serverNamed(deps.db, name);
  const unknown = tools.find((each) => !server.tools.some((tool) => tool.name === each));
  if (unknown !== undefined) throw new Refusal(`${name} has no tool "${shorten(unknown, 60)}".`);
  for (const tool of server.tools) if (tools.includes(tool.name)) tool.isFree = isFree;
  save(deps, name, server);
  return server;
}

export async function removeServer(deps: Deps, name: string): Promise<void> {
  save(deps, serverNamed(deps.db, name).name, undefined);
  await (await connection()).disconnect(deps, name);
}
