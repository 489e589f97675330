import { Argument, type Command } from 'commander';
import type { Status } from '../common/contract/views.ts';
import { count, meansOff, noticeLine, STATE_WORDS, size } from '../common/words.ts';
import { agrees } from './agrees.ts';
import { number, pathOrAddress } from './arguments.ts';
import { addDoctorCommand } from './doctor-command.ts';
import { table, when } from './format.ts';
import { addServeCommand } from './serve-command.ts';
import type { Session } from './session.ts';

function statusLines(status: Status, resident: boolean): string[] {
  const { next, lastRun, quarantine } = status;
  const rows = [
    [
      'App',
      resident ? 'running' : 'not running, so nothing runs on a schedule. Start it with "aromba" or "aromba serve".',
    ],
    status.paused && ['Paused', status.pausedUntil ? `until ${when(status.pausedUntil)}` : 'until "aromba resume"'],
    ['Chores', `${status.enabled} switched on${next ? `; next ${when(next.at)}` : ''}`],
    status.approvals > 0 && ['Waiting', `${count(status.approvals, 'approval')}; see "aromba approvals"`],
    ...status.troubles.map(({ chore, sentence }) => ['Trouble', chore ? `${chore.name}: ${sentence}` : sentence]),
    ...status.alerts.map(({ id, name, text }) => [`Alert ${id}`, `${name}: ${text.replaceAll('\n', ' ')}`]),
    ...(status.cards ?? []).map(({ id, title }) => [`Card ${id}`, `${title}; see "aromba cards"`]),
    ...(status.agents?.open ? [['Agents', `${count(status.agents.open, 'open task')}; see "aromba agent list"`]] : []),
    ...status.asks.map(({ id, origin, text }) => [`Question ${id}`, `${origin}: ${text}; see "aromba asks"`]),
    ...status.held.map((run) => ['Held', `${run.name}. ${run.summary} To run it now: aromba run ${run.chore}`]),
    ...status.running.map((run) => ['Running', `${run.name}, as run ${run.id}`]),
    lastRun && ['Last run', `${lastRun.name}: ${lastRun.summary}`],
    ['Quarantine', `${count(quarantine.count, 'item')} (${size(quarantine.bytes)})`],
    status.careful && ['Careful mode', 'on: every chore asks before it runs'],
    status.firstWeekEnds && [
      'First week',
      `every chore asks until ${when(status.firstWeekEnds)}. To end it: aromba config set first-week off`,
    ],
  ].filter((row) => Array.isArray(row));
  const notices = status.notices.flatMap((notice) => [
    '',
    noticeLine(notice),
    ...notice.body.split('\n'),
    `Once you have read this: aromba dismiss ${notice.id}`,
  ]);
  return [STATE_WORDS[status.state], ...table(rows, '  '), ...notices];
}

function addConfig(group: Command, session: Session): void {
  const show = async (key?: string): Promise<void> => {
    const settings: Record<string, string> = await session.call('config.get', { key });
    if (key === undefined) session.print(settings, table(Object.entries(settings)));
    else session.print(settings[key], [settings[key] ?? '']);
  };
  group
    .command('get [key]', { isDefault: true })
    .description('show one setting, or all')
    .action((key?: string) => show(key));
  group
    .command('set <key> <value>')
    .description('change a setting')
    .option('-y, --yes', 'do not ask before shortening the stay of what is in quarantine')
    .action(async (key: string, value: string, options: { yes?: true }) => {
      const mayAsk = key === 'quarantine-days' && !options.yes;
      const question = mayAsk && (await session.call('config.question', { key, value }));
      if (question && !(await agrees(session, `${question} Go ahead?`, question, 'Nothing was changed.'))) return;
      const isSource = key === 'calendar' && !meansOff(value);
      await session.call('config.set', { key, value: isSource ? pathOrAddress(value) : value });
      await show(key);
    });
}

export function addEngineCommands(program: Command, session: Session): void {
  addServeCommand(program, session);
  program
    .command('status')
    .description('say how things stand')
    .action(async () => {
      const status = await session.call('status', {});
      const resident = await session.hasApp();
      session.print({ ...status, app: resident }, statusLines(status, resident));
    });
  program
    .command('dismiss')
    .argument('<n>', 'the notice, or all', (text) => (text === 'all' ? text : number(text)))
    .description('mark a notice in "status" as read, or all of them')
    .action(async (id: number | 'all') => {
      if (id === 'all') {
        const dismissed = await session.call('notices.dismissAll', {});
        return session.print({ ok: true, dismissed }, [`Dismissed ${count(dismissed, 'notice')}.`]);
      }
      await session.call('notices.dismiss', { id });
      return session.print({ ok: true }, ['Dismissed.']);
    });
  program
    .command('pause')
    .addArgument(new Argument('[until]', 'for how long').choices(['hour', 'tomorrow', 'resumed']).default('resumed'))
    .description('start no chore by itself for an hour, until tomorrow, or until resumed')
    .action(async (until: 'hour' | 'tomorrow' | 'resumed') => {
      await session.call('pause', { until });
      const { pausedUntil } = await session.call('status', {});
      session.print({ paused: true, pausedUntil }, [
        `Paused. No chore starts by itself until ${pausedUntil ? when(pausedUntil) : '"aromba resume"'}.`,
      ]);
    });
  program
    .command('resume')
    .description('end a pause')
    .action(async () => {
      await session.call('resume', {});
      session.print({ paused: false }, ['Resumed.']);
    });
  addConfig(program.command('config').description('list the settings, or get or set one'), session);
  addDoctorCommand(program, session);
}
