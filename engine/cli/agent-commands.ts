import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { agentStateInWords, isAtRest } from '../common/agent-words.ts';
import type { AgentView } from '../common/contract/agent-views.ts';
import { shorten } from '../common/words.ts';
import { followTask, printTask, taskLines } from './agent-task.ts';
import { fullPath, number } from './arguments.ts';
import { table } from './format.ts';
import { report } from './run-commands.ts';
import { EXIT, type Session } from './session.ts';

const collect = (value: string, others: string[]): string[] => [...others, value];
const collectPath = (value: string, others: string[]): string[] => [...others, fullPath(value)];

const agentRow = ({ name, command, problem }: AgentView): string[] => [name, problem ?? command.join(' ')];

async function list(session: Session): Promise<void> {
  const [agents, tasks] = [await session.call('agents.list', {}), await session.call('agentTasks.list', {})];
  const rows = tasks.map((task) => [
    String(task.id),
    task.agent,
    agentStateInWords(task),
    session.path(task.folder),
    shorten(task.task.replace(/\s+/g, ' '), 50),
  ]);
  session.print({ agents, tasks }, [
    ...(agents.length > 0
      ? table(agents.map(agentRow))
      : ['No agent was found. To add one: aromba agent add NAME -- COMMAND']),
    ...(rows.length > 0 ? ['', ...table(rows)] : []),
  ]);
}

async function apply(session: Session, id: number, { yes }: { yes?: true }): Promise<void> {
  const task = await session.call('agentTasks.show', { id });
  const hasCautions = Boolean(task.review?.cautions.length) && isAtRest(task.state);
  if (hasCautions && !yes) {
    session.tell(taskLines(session, task).slice(0, -1));
    if (!session.interactive || !(await session.confirm('Apply these changes all the same?'))) {
      session.print(task, [
        `Nothing was applied.${session.interactive ? '' : ' To apply it all the same, add --yes.'}`,
      ]);
      session.exitCode = EXIT.waiting;
      return;
    }
  }
  const run = await session.call('agentTasks.apply', { id, trial: task.trial ?? id, despiteCautions: hasCautions });
  await report(session, await session.call('runs.wait', { id: run.id }));
}

function addRegistryCommands(group: Command, session: Session): void {
  group
    .command('add <name> [command...]')
    .description('add an agent that speaks the Agent Client Protocol, by its command after "--"')
    .option('--secret <name>', 'give it this secret as a variable', collect, [])
    .option('--login <file>', 'copy this file of your home folder into its own', collectPath, [])
    .option('--read <folder>', "let it read this besides the task's folder", collectPath, [])
    .action(async (name: string, words: string[], options: Record<'secret' | 'login' | 'read', string[]>) => {
      // It will be started in another folder.
      const command = words.map((word) => (/^[^-=]*\//.test(word) && existsSync(word) ? fullPath(word) : word));
      const agents = await session.call('agents.add', {
        name,
        command,
        secrets: options.secret,
        logins: options.login,
        reads: options.read,
      });
      const added = agents.find((each) => each.name === name);
      session.print(added, [`Added ${name}.`, ...(added?.problem ? [added.problem] : [])]);
    });
  group
    .command('remove <name>')
    .description('remove an agent that you have added')
    .action(async (name: string) => {
      await session.call('agents.remove', { name });
      session.print({ name }, [`Removed ${name}.`]);
    });
  group
    .command('list', { isDefault: true })
    .description('list the agents and their tasks')
    .action(() => list(session));
}

export function addAgentCommands(program: Command, session: Session): void {
  const group = program.command('agent').description('coding agents, which work on a draft of one folder');
  addRegistryCommands(group, session);
  const WAIT = ['--wait', 'stay until the agent hands its work back'] as const;
  const about = (name: string, description: string): Command =>
    group.command(name).argument('<id>', 'the number of a task', number).description(description);
  group
    .command('start <name> <task...>')
    .description('give an agent a task, after "--"')
    .option('--dir <folder>', "the one folder that it works on; the area's if absent", fullPath)
    .option('--area <name>', 'the area whose conversation gets the result')
    .option('--unasked', 'grant its permission requests, inside its cage')
    .option(...WAIT)
    .action(
      async (agent: string, words: string[], options: { dir?: string; area?: string; unasked?: true; wait?: true }) => {
        const order = {
          agent,
          task: words.join(' '),
          folder: options.dir,
          area: options.area,
          isUnasked: options.unasked,
        };
        await followTask(session, await session.call('agentTasks.start', order), options);
      },
    );
  about('show', 'show how a task stands, and its difference').action(async (id: number) =>
    printTask(session, await session.call('agentTasks.show', { id })),
  );
  about('say', 'tell the agent more, or ask it for more')
    .argument('<words...>')
    .option(...WAIT)
    .action(async (id: number, words: string[], options: { wait?: true }) =>
      followTask(session, await session.call('agentTasks.say', { id, text: words.join(' ') }), options),
    );
  about('resume', 'have a parked or stopped task go on')
    .option(...WAIT)
    .action(async (id: number, options: { wait?: true }) =>
      followTask(session, await session.call('agentTasks.resume', { id }), options),
    );
  const endings = {
    stop: 'end the agent, and take back what it has done so far',
    park: 'end the agent for now, and keep its draft',
    discard: 'throw its changes away',
  } as const;
  for (const verb of ['stop', 'park', 'discard'] as const)
    about(verb, endings[verb]).action(async (id: number) =>
      printTask(session, await session.call(`agentTasks.${verb}`, { id })),
    );
  about('apply', 'apply its changes, with a receipt and Undo')
    .option('-y, --yes', 'also if they touch git hooks, or settings that can run commands')
    .action((id: number, options: { yes?: true }) => apply(session, id, options));

  program
    .command('mcp')
    .description("serve the assistant's tools for chores to an MCP client, on stdio")
    .action(async () => (await import('./mcp-server.ts')).serveMcp());
}
