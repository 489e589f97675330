import { join } from 'node:path';
import { execa } from 'execa';
import { ancestors } from '../files/paths.ts';
import { type Cage, type Enclosure, type Health, type Policy, pinnedFolders } from './cage.ts';

const PROGRAM = '/usr/bin/sandbox-exec';

const services = (...names: string[]): string =>
  `(allow mach-lookup ${names.map((name) => `(global-name "com.apple.${name}")`).join(' ')})`;

/** Reading every name would include kern.procargs2, which holds the environment of each of the user's programs. */
const SYSCTL_NAMES = [
  'kern.argmax',
  'kern.boottime',
  'kern.hostname',
  'kern.hv_vmm_present',
  'kern.iossupportversion',
  'kern.maxfiles',
  'kern.maxfilesperproc',
  'kern.maxproc',
  'kern.maxprocperuid',
  'kern.ngroups',
  'kern.osproductversion',
  'kern.osrelease',
  'kern.ostype',
  'kern.osvariant_status',
  'kern.osversion',
  'kern.secure_kernel',
  'kern.usrstack64',
  'kern.version',
  'machdep.ptrauth_enabled',
  'security.mac.lockdown_mode_state',
  'sysctl.proc_cputype',
  'sysctl.proc_translated',
  'vm.loadavg',
  'vm.swapusage',
];
/** The hardware, and a process's entry in the table by its number, which has no arguments and no environment. */
const SYSCTL_FAMILIES = ['hw.', 'machdep.cpu.', 'kern.proc.pid.', 'kern.proc.pgrp.'];

const sysctls = (filter: 'sysctl-name' | 'sysctl-name-prefix', names: string[]): string =>
  `(allow sysctl-read ${names.map((name) => `(${filter} "${name}")`).join(' ')})`;

const BASE = [
  '(version 1)',
  '(deny default)',
  '(allow process-fork process-exec file-read* ipc-posix-sem)',
  sysctls('sysctl-name', SYSCTL_NAMES),
  sysctls('sysctl-name-prefix', SYSCTL_FAMILIES),
  // This is the other way to a program's environment, and "deny default" is reported to leave it open.
  '(deny process-info*)',
  '(allow signal process-info* (target same-sandbox))',
  '(allow file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))',
  // The system's bash can keep a here-document outside TMPDIR.
  '(allow file-write* (regex #"^/private(/var)?/tmp/sh-thd[^/]*$"))',
  '(allow file-write-data (literal "/private/var/tmp"))',
  // Names of users and groups.
  services('system.opendirectoryd.libinfo', 'system.opendirectoryd.membership'),
];

const NETWORK = [
  '(allow system-socket)',
  sysctls('sysctl-name-prefix', ['net.routetable.']),
  '(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))',
  '(allow network-bind network-inbound (local ip))',
  services(
    'SystemConfiguration.configd',
    'SystemConfiguration.DNSConfiguration',
    'dnssd.service',
    'networkd',
    'trustd.agent',
    'ocspd',
  ),
];

const PROCESSES = [
  '(allow process-info*)',
  sysctls('sysctl-name-prefix', ['kern.proc.']),
  // ps is setuid, and no sandbox may start such a program. It can only print, so it runs outside.
  '(allow process-exec (with no-sandbox) (literal "/bin/ps"))',
  // pgrep asks this service.
  services('sysmond'),
];

/** The keychain, where git and others keep their passwords for HTTPS. It still decides which program gets which. */
const KEYCHAIN = [
  services('SecurityServer', 'securityd.xpc'),
  '(allow ipc-posix-shm (ipc-posix-name "com.apple.AppleDatabaseChanged"))',
];

function enclose(policy: Policy): Enclosure {
  const { runFolder, seclusion } = policy;
  // Paths go in as parameters, never as text of the profile, so no name can change its meaning.
  const paths: string[] = [];
  const rule = (action: string, match: 'subpath' | 'literal', list: string[]): string[] =>
    list.length ? [`(${action} ${list.map((path) => `(${match} (param "P${paths.push(path) - 1}"))`).join(' ')})`] : [];
  const stores = policy.quarantineMounts.map((mount) => mount.store);
  const home = seclusion ? [seclusion.home] : [];
  const ours = [join(runFolder, 'out'), join(runFolder, 'tmp'), ...stores, ...home];
  const shown = seclusion ? [...policy.visible, ...policy.writable] : [];

  // The last rule that matches wins. This run's own folders lie inside hidden ones, so they come last.
  const profile = [
    ...BASE,
    ...(policy.network ? NETWORK : []),
    ...(policy.processes ? PROCESSES : []),
    ...(policy.secrets ? KEYCHAIN : []),
    ...rule('deny file-read*', 'subpath', seclusion?.closed ?? []),
    ...rule('allow file-read-metadata', 'literal', [...new Set(shown.flatMap(ancestors))]),
    ...rule('allow file-read*', 'subpath', shown),
    ...rule('allow file-write*', 'subpath', policy.writable),
    ...rule('deny file-write*', 'subpath', policy.kept),
    ...rule(
      'deny file-read* file-write*',
      'subpath',
      policy.hidden.map((each) => each.path),
    ),
    ...rule('allow file-read-metadata', 'literal', [...new Set([runFolder, ...stores, ...home].flatMap(ancestors))]),
    ...rule('allow file-read*', 'subpath', [runFolder, ...stores, ...home]),
    ...rule('allow file-write*', 'subpath', ours),
    ...rule('deny file-write-unlink', 'literal', [
      ...pinnedFolders(policy),
      ...policy.quarantineMounts.map((mount) => mount.folder),
      ...ours,
    ]),
  ];
  const parameters = paths.flatMap((path, at) => ['-D', `P${at}=${path}`]);
  return {
    command: [PROGRAM, '-p', profile.join('\n'), ...parameters],
    inside: runFolder,
    quarantinePaths: stores,
    home: seclusion?.home,
  };
}

async function check(): Promise<Health> {
  const probe = await execa(PROGRAM, ['-p', BASE.join('\n'), '/usr/bin/true'], { reject: false, timeout: 10_000 });
  if (!probe.failed) return { ok: true, detail: 'sandbox-exec' };
  const fix =
    'Start Aromba from the Finder or a plain terminal: a program that is already in a sandbox cannot make another.';
  return { ok: false, detail: probe.stderr?.trim() || (probe.shortMessage ?? 'sandbox-exec did not start'), fix };
}

/** The cage on a Mac. It shares the machine's mounts, so `mv` into quarantine is a rename without any trick. */
export const seatbelt: Cage = { check, enclose, wantsStaging: async () => false };
