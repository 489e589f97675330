// The connections to MCP servers. One is made when a tool of it is first called.

import { createMCPClient, type MCPClient, MCPClientError } from '@ai-sdk/mcp';
import { z } from 'zod';
import type { McpServer, McpTool } from '../../../common/contract/tool-views.ts';
import { messageOf, Refusal } from '../../../common/errors.ts';
import { MINUTE } from '../../../common/time.ts';
import { shorten, size } from '../../../common/words.ts';
import { networkCause } from '../../../platform/files/download.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { KeptOpen } from '../kept-open.ts';
import { ProgramTransport } from './program-transport.ts';

type Deps = Pick<RunDeps, 'host' | 'secrets' | 'log' | 'active'>;
type Address = Omit<McpServer, 'tools'>;

const TIME_LIMIT = MINUTE;
const MOST_TOOLS = 200;
const SCHEMA_BYTES = 20_000;

interface Connection {
  client: MCPClient;
  /** Why it has ended, if it has. */
  ending(): string | undefined;
  close(): Promise<void>;
}

const connections = new KeptOpen<Connection>(8);
const keyOf = (name: string): string => `The MCP server ${name}`;

async function secretValues({ secrets }: Deps, names: string[]): Promise<Record<string, string>> {
  const values: Record<string, string> = {};
  for (const name of names) {
    const value = await secrets.get(name);
    if (value === undefined) throw new Refusal(`It needs the secret ${name}. Set it with: aromba secret set ${name}`);
    values[name] = value;
  }
  return values;
}

async function connect(deps: Deps, { command, url, secrets }: Address): Promise<Connection> {
  const values = await secretValues(deps, secrets);
  const [token] = Object.values(values);
  const program = command && new ProgramTransport(deps.host, command, values);
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  try {
    const client = await createMCPClient({
      clientName: 'Aromba',
      transport: program ?? { type: 'http', url: url ?? '', headers, redirect: 'error' },
      initializationOptions: { timeout: TIME_LIMIT },
      maxRetries: 0,
    });
    return { client, ending: () => program?.ending, close: () => client.close() };
  } catch (error) {
    const why = program?.ending;
    await program?.close();
    throw why ? new Refusal(why) : error;
  }
}

/** No call has been made. */
export class NotReached extends Refusal {}

/** The server is well, and has answered with an error of the protocol. */
const isRefusedCall = (error: unknown): boolean =>
  MCPClientError.isInstance(error) && error.code !== undefined && error.statusCode === undefined;

async function withClient<Result>(
  deps: Deps,
  server: Address,
  work: (client: MCPClient) => Promise<Result>,
): Promise<Result> {
  const key = keyOf(server.name);
  if ((await connections.find(deps, key))?.ending()) await connections.close(deps, key);
  let connection: Connection | undefined;
  try {
    connection = await connections.use(deps, key, () => connect(deps, server));
    return await work(connection.client);
  } catch (error) {
    const why = connection?.ending() ?? (error instanceof TypeError ? networkCause(error) : messageOf(error));
    // A call that was given up may still be going on there, and a session over HTTP may have lapsed.
    if (!isRefusedCall(error)) await connections.close(deps, key);
    throw new (connection ? Refusal : NotReached)(
      `${key} failed: ${shorten(deps.secrets.hide(why), 600).replace(/\.$/, '')}.`,
    );
  }
}

export const disconnect = (deps: Deps, name: string): Promise<void> => connections.close(deps, keyOf(name));

/** What a server says of itself, such as that a tool only reads, is left out. */
export function listServerTools(deps: Deps, server: Address): Promise<Omit<McpTool, 'isFree'>[]> {
  return withClient(deps, server, async (client) => {
    const tools: Omit<McpTool, 'isFree'>[] = [];
    let cursor: string | undefined;
    for (let pages = 0; pages === 0 || cursor; pages++) {
      const page = await client.listTools({ params: cursor ? { cursor } : {}, options: { timeout: TIME_LIMIT } });
      for (const { name, description = '', inputSchema } of page.tools) {
        const { $schema: _, ...input } = inputSchema;
        if (name.length > 128 || JSON.stringify(input).length > SCHEMA_BYTES)
          throw new Refusal(`its tool "${shorten(name, 60)}" takes more than ${size(SCHEMA_BYTES)} to declare`);
        if (!tools.some((each) => each.name === name))
          tools.push({ name, description: shorten(description, 1000), input });
      }
      if (tools.length > MOST_TOOLS || pages > MOST_TOOLS) throw new Refusal(`it has more than ${MOST_TOOLS} tools`);
      cursor = page.nextCursor;
    }
    return tools;
  });
}

const part = z.looseObject({
  type: z.string(),
  text: z.string().optional(),
  resource: z.object({ text: z.string().optional() }).optional(),
});
const answer = z.object({
  content: z.array(part).default([]),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().optional(),
});

export async function callServerTool(
  deps: Deps,
  server: Address,
  name: string,
  input: Record<string, unknown>,
  signal: AbortSignal,
): Promise<string> {
  const { content, structuredContent, isError } = await withClient(deps, server, async (client) =>
    answer.parse(await client.callTool({ name, arguments: input, options: { signal, timeout: TIME_LIMIT } })),
  );
  const parts = content.map(
    ({ type, text, resource }) => text ?? resource?.text ?? `[A part of the kind "${type}" was left out.]`,
  );
  const text = parts.join('\n') || JSON.stringify(structuredContent) || 'It gave no answer.';
  if (isError) throw new Refusal(`The tool failed: ${text}`);
  return text;
}
