// The assistant's tools for chores, lent to an MCP client. Its proposals are cards in the inbox, and none of these answers one.

import { shorten } from '../../../common/words.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { GENERAL } from '../areas.ts';
import { addMessage, beginConversation } from '../conversations.ts';
import { draftingGuide } from '../drafting-guide.ts';
import { toolsSetUp } from '../facade/optional-facade.ts';
import { buildToolFacade, MEMORY_OFFER } from '../facade/tool-facade.ts';
import { DATA_RULE } from '../model/data.ts';
import { listGroups, onlyTools } from '../tools/groups.ts';
import { schemaOf } from '../tools/shelf.ts';
import type { ToolGroup } from '../tools/tool.ts';
import { Toolbox } from '../tools/toolbox.ts';

/** The client has a shell and a memory of its own, and the rest of the attention tools need a model. */
const LENT = [
  ...[
    'list_chores',
    'read_chore',
    'read_manual',
    'list_receipts',
    'read_run',
    'list_alerts',
    'read_metrics',
    'search_events',
  ],
  ...['check_chore', 'preview_chore', 'draft_chore', 'draft_rule', 'draft_instance'],
  ...['propose_run', 'propose_schedule', 'propose_params', 'propose_label'],
];

const LARGE_WINDOW = 100_000;

const lentGroups = (deps: RunDeps): ToolGroup[] =>
  onlyTools(listGroups({ setUp: toolsSetUp(deps), memoryPages: MEMORY_OFFER }), LENT);

export function describeLentTools(deps: RunDeps): {
  instructions: string;
  tools: { name: string; description: string; inputSchema: object }[];
} {
  const tools = lentGroups(deps).flatMap((group) => Object.entries(group.tools));
  return {
    instructions: `Aromba looks after the user's computer by running chores. The user answers a card in Aromba's window, or with "aromba cards". ${DATA_RULE}\n\n${draftingGuide(LARGE_WINDOW)}`,
    tools: tools.map(([name, each]) => ({ name, description: each.description, inputSchema: schemaOf(each) })),
  };
}

/** Each client has one conversation, which holds its cards. */
function conversationOf(deps: RunDeps, client: string): number {
  const title = `the MCP client ${shorten(
    client
      .replace(/[^\w. -]/g, '')
      .replace(/ +/g, ' ')
      .trim(),
    40,
  )}`.trim();
  const known = deps.db.get<{ id: number }>(`SELECT id FROM conversations WHERE origin = 'mcp' AND title = ?`, title);
  return known?.id ?? beginConversation(deps, { area: GENERAL, title, origin: 'mcp' });
}

export async function useLentTool(
  deps: RunDeps,
  { client, name, input }: { client: string; name: string; input: unknown },
): Promise<{ text: string; failed: boolean }> {
  if (!LENT.includes(name)) return { text: `There is no tool "${shorten(name, 60)}".`, failed: true };
  await deps.secrets.loadAll();
  return deps.active.inBackground(async (signal) => {
    const conversation = conversationOf(deps, client);
    const facade = buildToolFacade(deps, { conversation, signal, writing: '' }, false);
    const call = await new Toolbox(facade, signal, lentGroups(deps)).use({ id: '', name, input: input ?? {} });
    if (call.card !== undefined) {
      addMessage(deps, conversation, { role: 'assistant', text: '', calls: [call] });
      deps.attention.speak();
    }
    return { text: call.result ?? '', failed: call.failed };
  });
}
