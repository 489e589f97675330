// A call to an MCP server's tool. It is a card, unless the user has marked that tool.

import { hash } from '../../../catalog/trust/trust-record.ts';
import type { CardView } from '../../../common/contract/assistant-views.ts';
import type { McpServer } from '../../../common/contract/tool-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { withoutLookAlikes } from '../../../common/secret-forms.ts';
import { count, shorten } from '../../../common/words.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { explain } from '../../../store/explain-error.ts';
import type { Answered } from '../accept.ts';
import type { McpCall, Outcome } from '../facade/types.ts';
import { callServerTool, NotReached } from './connection.ts';
import { serverNamed } from './servers.ts';

const INPUT_LENGTH = 20_000;
const EXCERPT_LENGTH = 300;

/** A server that was removed and added again may be another one. */
const stampOf = ({ command, url, secrets }: McpServer): string => hash({ command, url, secrets });

export async function useServerTool(deps: RunDeps, call: McpCall, signal: AbortSignal): Promise<Outcome> {
  const server = serverNamed(deps.db, call.server);
  const tool = server.tools.find(({ name }) => name === call.tool);
  if (!tool) throw new Refusal(`${server.name} no longer has that tool.`);
  if (tool.isFree) return { text: await callServerTool(deps, server, tool.name, call.input, signal) };
  const values = Object.entries(call.input).map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  if (values.join().length > INPUT_LENGTH)
    throw new Refusal(`The user has to read its input, which may have at most ${count(INPUT_LENGTH, 'character')}.`);
  const lines = [...values, `${server.name} is not in Aromba's cage, and what it does cannot be undone here.`];
  const title = `Use ${shorten(tool.name, 60)} of ${server.name}`;
  return { text: '', proposal: { kind: 'mcp', title, lines, ...call, stamp: stampOf(server) } };
}

/** Once the call has been made it does not throw, so that the card cannot be accepted twice. */
export function callAccepted(deps: RunDeps, card: CardView & { kind: 'mcp' }): Promise<Answered> {
  const server = serverNamed(deps.db, card.server);
  if (stampOf(server) !== card.stamp)
    throw new Refusal(`${server.name} has changed since this was proposed. Ask again.`);
  const answered = (said: string, data: string): Answered => ({
    said,
    data,
    excerpt: shorten(withoutLookAlikes(deps.secrets.hide(data)), EXCERPT_LENGTH),
  });
  return deps.active.inBackground((closing) =>
    callServerTool(deps, server, card.tool, card.input, closing).then(
      (data) => answered(`${server.name} has answered.`, data),
      (error) => {
        if (error instanceof NotReached) throw error;
        return answered(`The call to ${server.name} did not end well.`, explain(deps, error));
      },
    ),
  );
}
