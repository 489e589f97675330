import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { canonical, within } from '../files/paths.ts';
import { raw } from '../files/raw.ts';
import { type Enclosure, FD, type Policy, pinnedFolders } from './cage.ts';
import { socketFilter } from './seccomp.ts';

const INSIDE = '/run/aromba';
const OWN_HOME = '/run/aromba-home';
/** The cage has its own of these folders, and no header can bring the real ones back. */
const REPLACED = ['/tmp', '/run', '/dev', '/proc'];
const FROM_RUN = ['/run/reboot-required', '/run/reboot-required.pkgs', '/run/media'];

export const NAMESPACES = ['--unshare-user', '--unshare-pid', '--unshare-ipc', '--unshare-uts', '--die-with-parent'];

/** Whether a path of the machine may be brought into the cage. Of /run, that is drives and the system's programs. */
function admissible(path: string): boolean {
  if (within(path, '/run')) return within(path, '/run/media') || within(path, '/run/current-system');
  return !within(path, '/proc') && (!within(path, '/dev') || within(path, '/dev/shm'));
}

const bindAll = (flag: string, paths: string[]): string[] => paths.flatMap((path) => [flag, path, path]);

/** Node passes arguments as UTF-8, so options with a name that is not go to bubblewrap in a file. */
function commandOf(program: string, options: string[], runFolder: string): string[] {
  if (options.every((word) => raw(word) === word)) return [program, ...options, '--'];
  const file = join(runFolder, 'cage-options');
  writeFileSync(file, raw(`${options.join('\0')}\0`));
  return ['/bin/sh', '-c', 'exec "$@" 9<"$0"', file, program, '--args', '9', '--'];
}

export const maskArguments = (hidden: Policy['hidden']): string[] =>
  hidden.flatMap(({ path, isFolder }) =>
    isFolder ? ['--tmpfs', path, '--remount-ro', path] : ['--ro-bind', '/dev/null', path],
  );

/** Where the cage shows the store of a quarantine mount that has no staging folder. */
export const storePath = (at: number): string => `/run/aromba-store-${at}`;

/** With `stageMounts`, those options take the place of every writable bind, since a bind would lead to the real files. */
export function bubblewrapEnclosure(program: string, policy: Policy, stageMounts?: string[]): Enclosure {
  const { runFolder, quarantineMounts, seclusion } = policy;
  const closed = (seclusion?.closed ?? []).filter((path) => !REPLACED.some((folder) => within(path, folder)));
  const fromRun = seclusion ? [] : FROM_RUN;
  const covered = (path: string): boolean => [...REPLACED, ...closed].some((folder) => within(path, folder));
  const inRange = (path: string): boolean => policy.writable.some((root) => within(path, root));
  // A mount point cannot be renamed, so binding a folder on itself pins it. Parents sort before their children.
  const writable = [...new Set([...policy.writable, ...pinnedFolders(policy)])]
    .filter((path) => path !== '/' && admissible(path))
    .sort();
  const visible = policy.visible.filter((path) => covered(path) && admissible(path)).sort();
  const shown = (path: string): boolean =>
    !covered(path) || [...visible, ...writable, ...fromRun].some((root) => within(path, root));
  const masks = maskArguments(policy.hidden.filter(({ path }) => shown(path)));
  // Only the launcher is sure to hold its descriptors for the whole run, and it is pid 2 of the cage's own /proc.
  const holder = policy.processes ? 'self' : '2';
  const staged = quarantineMounts.filter((mount) => mount.staging);
  const quarantinePaths = quarantineMounts.map((mount, at) =>
    mount.staging ? `/proc/${holder}/fd/${FD.firstStaging + staged.indexOf(mount)}` : storePath(at),
  );

  const options = [
    ...NAMESPACES,
    ...(policy.network ? [] : ['--unshare-net']),
    '--new-session',
    '--cap-drop',
    'ALL',
    // Under an overlay, bubblewrap is started by a pretended root.
    '--uid',
    String(process.getuid?.()),
    '--gid',
    String(process.getgid?.()),
    policy.writable.includes('/') && !stageMounts ? '--bind' : '--ro-bind',
    '/',
    '/',
    '--dev',
    '/dev',
    ...(policy.processes ? ['--ro-bind', '/proc', '/proc'] : ['--proc', '/proc']),
    // Coding agents write in /tmp whatever TMPDIR says, and what they move there from a stage is not yet lost.
    ...(seclusion ? ['--bind', join(runFolder, 'tmp')] : ['--tmpfs']),
    '/tmp',
    ...closed.flatMap((path) => ['--tmpfs', path]),
    '--tmpfs',
    '/run',
    ...bindAll('--ro-bind-try', [...fromRun, ...(policy.network ? [canonical('/etc/resolv.conf')] : []), ...visible]),
    ...(stageMounts ?? bindAll('--bind', writable)),
    ...bindAll(
      '--ro-bind',
      policy.kept.filter((path) => inRange(path) && admissible(path)),
    ),
    ...masks,
    '--ro-bind',
    runFolder,
    INSIDE,
    ...['out', 'tmp'].flatMap((name) => ['--bind', join(runFolder, name), join(INSIDE, name)]),
    ...quarantineMounts.flatMap((mount, at) =>
      mount.staging ? [] : ['--bind', mount.store, quarantinePaths[at] ?? ''],
    ),
    ...(seclusion ? ['--bind', seclusion.home, OWN_HOME] : []),
    ...closed.flatMap((path) => ['--remount-ro', path]),
    // The cage's /tmp is thrown away, so a file moved there would be lost. Scripts get TMPDIR instead.
    ...(writable.includes('/tmp') || seclusion ? [] : ['--remount-ro', '/tmp']),
    '--remount-ro',
    '/run',
    '--seccomp',
    String(FD.filter),
    '--json-status-fd',
    String(FD.status),
  ];
  return {
    command: commandOf(program, options, runFolder),
    inside: INSIDE,
    quarantinePaths,
    home: seclusion && OWN_HOME,
    filter: socketFilter(),
  };
}
