// The commands that set up the assistant's tools, and that list its cards.

import type { Command } from 'commander';
import type { AreaSettings } from '../common/contract/assistant-views.ts';
import { EFFORTS } from '../common/contract/assistant-views.ts';
import type { McpServer } from '../common/contract/tool-views.ts';
import { joinWords, meansOff, shorten } from '../common/words.ts';
import { fullPath } from './arguments.ts';
import { cardLines } from './chat-turn.ts';
import { table } from './format.ts';
import { readHidden } from './read-hidden.ts';
import type { Session } from './session.ts';

function serverLines({ name, command, url, tools }: McpServer): string[] {
  const rows = tools.map((tool) => [
    tool.name,
    tool.isFree ? 'runs unasked' : 'asks first',
    shorten(tool.description.replace(/\s+/g, ' '), 70),
  ]);
  return [`${name}: ${url ?? command?.join(' ')}`, ...table(rows).map((line) => `  ${line}`)];
}

function addServerCommands(assistant: Command, session: Session): void {
  const group = assistant.command('mcp').description('the MCP servers whose tools the assistant may use');
  const show = (server: McpServer): void => session.print(server, serverLines(server));
  group
    .command('add <name> [command...]')
    .description('add a server by its command, after "--", or by its address. It runs outside the cage')
    .option('--url <address>', 'the address of a server that speaks HTTP')
    .option(
      '--secret <name>',
      'a variable for the command, or the bearer token for the address',
      (name: string, others: string[]) => [...others, name],
      [],
    )
    .action(async (name: string, [first, ...rest]: string[], { url, secret }: { url?: string; secret: string[] }) => {
      const command = first === undefined ? undefined : [first.includes('/') ? fullPath(first) : first, ...rest];
      show(await session.call('mcp.add', { name, command, url, secrets: secret }));
    });
  group
    .command('list', { isDefault: true })
    .description('list the servers and their tools')
    .action(async () => {
      const { servers } = await session.call('tools.status', {});
      session.print(servers, servers.length > 0 ? servers.flatMap(serverLines) : ['There are no MCP servers.']);
    });
  for (const [verb, isFree] of [
    ['allow', true],
    ['ask', false],
  ] as const)
    group
      .command(`${verb} <name> <tools...>`)
      .description(isFree ? 'let these tools run with no card' : 'have these tools ask first again')
      .action(async (name: string, tools: string[]) => show(await session.call('mcp.mark', { name, tools, isFree })));
  group
    .command('refresh <name>')
    .description("read a server's tools anew")
    .action(async (name: string) => show(await session.call('mcp.refresh', { name })));
  group
    .command('remove <name>')
    .description('remove a server')
    .action(async (name: string) => {
      await session.call('mcp.remove', { name });
      session.print({ name }, [`Removed ${name}.`]);
    });
}

export function addToolCommands(program: Command, assistant: Command, session: Session): void {
  addServerCommands(assistant, session);
  assistant
    .command('search-key')
    .description("store the key of Brave's search, which is read from stdin")
    .option('--forget', 'remove the stored key')
    .action(async ({ forget }: { forget?: true }) => {
      await session.call('tools.searchKey', { key: forget ? null : await readHidden('The key') });
      session.print({ hasKey: !forget }, [forget ? 'The key is removed.' : 'The key is stored.']);
    });
  assistant
    .command('area <name>')
    .description('show or change an area\'s folder and model; "off" removes a setting')
    .option('--folder <folder>', 'where its tools start', (folder: string) =>
      meansOff(folder) ? '' : fullPath(folder),
    )
    .option('--model <name>', 'its own model, on the same server')
    .option('--effort <effort>', `how hard that reasons: ${joinWords([...EFFORTS], 'or')}`)
    .action(async (area: string, changes: AreaSettings) => {
      const settings = await session.call('areas.configure', { area, ...changes });
      const { folder, model = 'as in other areas', effort = 'as in other areas' } = settings;
      session.print(
        settings,
        table([
          ['Folder', folder ? session.path(folder) : '~'],
          ['Model', model],
          ['Effort', effort],
        ]),
      );
    });
  program
    .command('cards')
    .description('show the proposals that wait in the inbox')
    .action(async () => {
      const cards = await session.call('cards.waiting', {});
      const lines = cards.flatMap((card) => cardLines(card).toSpliced(2, 0, `  From ${card.from}.`));
      session.print(cards, cards.length > 0 ? lines.slice(1) : ['No card is waiting.']);
    });
}
