import type { Command } from 'commander';
import type { Session } from './session.ts';

const LINGER = 'It stops when you log out. To have it run from boot instead: loginctl enable-linger';

export function addServiceCommands(program: Command, session: Session): void {
  const group = program.command('service').description('keep Aromba running without the tray app');
  group
    .command('install')
    .description('run "aromba serve" now and at each login')
    .action(async () => {
      const service = await session.call('service.install', {});
      session.print(service, [
        `The service is installed, as ${session.path(service.file)}.`,
        'Chores now run on schedule whether or not the tray app is open.',
        ...(process.platform === 'linux' ? [LINGER] : []),
      ]);
    });
  group
    .command('remove')
    .description('stop the service and take it out')
    .action(async () => {
      const before = await session.call('service.status', {});
      session.print(await session.call('service.remove', {}), [
        before.installed
          ? 'The service is removed. Chores now run on schedule only while the tray app is open.'
          : 'The service was not installed.',
      ]);
    });
  group
    .command('status')
    .description('say whether the service is installed')
    .action(async () => {
      const service = await session.call('service.status', {});
      session.print(service, [
        service.installed
          ? `The service is installed, as ${session.path(service.file)}.`
          : 'The service is not installed. To install it: aromba service install',
        (await session.hasApp()) ? 'Aromba is running.' : 'Aromba is not running, so nothing runs on a schedule.',
      ]);
    });
}
