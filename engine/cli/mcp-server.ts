// `aromba mcp`: an MCP server on stdio. It reaches the engine anew for each call, so it never keeps the app from starting.

import { CLIENT_INFO_META_KEY, Server, type Tool } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import pLimit from 'p-limit';
import { z } from 'zod';
import about from '../../package.json' with { type: 'json' };
import { messageOf } from '../common/errors.ts';
import { Session } from './session.ts';

const inTurn = pLimit(1);
const envelope = z.object({ [CLIENT_INFO_META_KEY]: z.object({ name: z.string() }) });

function withEngine<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
  return inTurn(() => {
    const session = new Session();
    return work(session).finally(() => session.end());
  });
}

/** Resolves when the client has gone. */
export async function serveMcp(): Promise<void> {
  const { instructions, tools } = await withEngine((session) => session.call('mcp.tools', {}));
  const makeServer = (): Server => {
    const server = new Server(
      { name: 'aromba', version: about.version },
      { capabilities: { tools: {} }, instructions },
    );
    server.setRequestHandler('tools/list', () => ({ tools: tools as Tool[] }));
    server.setRequestHandler('tools/call', async ({ params: { name, arguments: input } }, { mcpReq }) => {
      // In the newer protocol, a client names itself with each request.
      const caller = envelope.safeParse(mcpReq.envelope).data?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
      const client = (caller?.name ?? '').slice(0, 100).replaceAll('\0', '');
      const { text, failed } = await withEngine((session) =>
        session.call('mcp.use', { client, name, input: input ?? {} }),
      ).catch((error) => ({ text: messageOf(error), failed: true }));
      return { content: [{ type: 'text', text }], isError: failed };
    });
    return server;
  };
  const gone = new Promise((resolve) => process.stdin.on('end', resolve).on('close', resolve));
  const served = serveStdio(makeServer, { onerror: (error) => process.stderr.write(`${messageOf(error)}\n`) });
  await gone;
  await inTurn(() => served.close());
}
