// The tools of the user's MCP servers, as the model gets them.

import { z } from 'zod';
import type { ToolFacade } from '../facade/types.ts';
import { resultOf, type Tool, type ToolGroup } from './tool.ts';

/** Every provider takes a name of this length. */
const NAME_LENGTH = 64;

const anyInput = z.record(z.string(), z.unknown());

function groupOf({ name: server, tools }: ToolFacade['setUp']['servers'][number]): ToolGroup {
  const named = new Map<string, Tool<typeof anyInput>>();
  for (const [at, { name, description, input: declared, isFree }] of tools.entries()) {
    const plain = `mcp_${server}_${name.replace(/[^\w-]/g, '_')}`.slice(0, NAME_LENGTH);
    named.set(named.has(plain) ? `${plain.slice(0, NAME_LENGTH - 4)}_${at}` : plain, {
      description: `${isFree ? '' : 'It asks the user first. '}${server} says of it: ${description}`,
      input: anyInput,
      declared: { properties: {}, ...declared, type: 'object' },
      reachesOut: true,
      title: () => `Use ${name} of ${server}`,
      use: async (facade, input) => resultOf(await facade.useServerTool({ server, tool: name, input })),
    });
  }
  return { name: `mcp_${server}`, about: 'an MCP server', tools: Object.fromEntries(named) };
}

export const mcpGroups = ({ setUp }: Pick<ToolFacade, 'setUp'>): ToolGroup[] =>
  setUp.servers.filter(({ tools }) => tools.length > 0).map(groupOf);
