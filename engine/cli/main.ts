import { Command, CommanderError } from 'commander';
import about from '../../package.json' with { type: 'json' };
import { hasCode, messageOf } from '../common/errors.ts';
import { addAgentCommands } from './agent-commands.ts';
import { addAssistantCommands } from './assistant-commands.ts';
import { addBackupCommands } from './backup-commands.ts';
import { addChannelCommands } from './channel-commands.ts';
import { addChoreCommands } from './chore-commands.ts';
import { addDecisionCommands } from './decision-commands.ts';
import { addEngineCommands } from './engine-commands.ts';
import { addFileCommands } from './file-commands.ts';
import { addHookCommands } from './hook-commands.ts';
import { addHookRun } from './hook-run.ts';
import { addInstanceCommands } from './instance-commands.ts';
import { addJobCommands } from './job-commands.ts';
import { addLibraryCommands } from './library-commands.ts';
import { addLogsCommand } from './logs-command.ts';
import { addMeasureCommands } from './measure-commands.ts';
import { addRestartCommand } from './restart-command.ts';
import { addRunCommands, scan } from './run-commands.ts';
import { addSecretCommands } from './secret-commands.ts';
import { addServiceCommands } from './service-commands.ts';
import { EXIT, Session } from './session.ts';
import { addSetupCommands } from './setup-commands.ts';
import { addShellCommands } from './shell-commands.ts';
import { addSkillCommands } from './skill-commands.ts';
import { addSpaceCommand } from './space-command.ts';
import { addTrustCommands } from './trust-commands.ts';
import { addTryCommand } from './try-command.ts';
import { addWatchCommands } from './watch-commands.ts';

/** Time for a notification that was told to close to do so. */
const PARTING = 300;

// The packaged app's launcher sets this. Handed on, it would turn the user's own Electron programs into a plain Node.
delete process.env.ELECTRON_RUN_AS_NODE;

const session = new Session();
const program = new Command('aromba')
  .description('Looks after this computer. Every chore is previewed, caged, and leaves a receipt.')
  .version(about.version)
  .option('--json', 'print one JSON value and nothing else')
  .showHelpAfterError('See "aromba --help".')
  .exitOverride();

for (const add of [
  addRunCommands,
  addTryCommand,
  addChoreCommands,
  addInstanceCommands,
  addJobCommands,
  addTrustCommands,
  addLibraryCommands,
  addFileCommands,
  addSpaceCommand,
  addMeasureCommands,
  addWatchCommands,
  addDecisionCommands,
  addHookCommands,
  addHookRun,
  addEngineCommands,
  addAssistantCommands,
  addSkillCommands,
  addAgentCommands,
  addServiceCommands,
  addRestartCommand,
  addLogsCommand,
  addSecretCommands,
  addBackupCommands,
  addChannelCommands,
  addSetupCommands,
  addShellCommands,
])
  add(program, session);

// A reader such as `head` may leave early, which must not cut a run short.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (!hasCode(error, 'EPIPE')) throw error;
  });
}

async function obey(words: string[]): Promise<void> {
  // What follows `--` is a job's own command.
  session.json = words.slice(0, words.includes('--') ? words.indexOf('--') : undefined).includes('--json');
  try {
    if (words.every((word) => word === '--json'))
      await scan(session, ['To run chores on a schedule with no window: aromba serve']);
    else await program.parseAsync(words, { from: 'user' });
  } catch (error) {
    const usage = error instanceof CommanderError;
    session.exitCode = usage ? error.exitCode && EXIT.usage : EXIT.failed;
    if (!usage) session.tell(messageOf(error).split('\n'));
    if (session.json && session.exitCode !== EXIT.fine) session.print({ error: messageOf(error) }, []);
  }
  await session.end();
  process.exitCode = session.exitCode;
  // The program that showed a notification waits for a click on it, and the command must not.
  process.stdout.write('', () => process.stderr.write('', () => setTimeout(() => process.exit(), PARTING).unref()));
}

// A command whose work is lost on the way must not end as if it had succeeded.
process.exitCode = EXIT.failed;
void obey(process.argv.slice(2));
