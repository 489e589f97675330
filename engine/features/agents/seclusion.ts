// What an agent can see. The places where people keep files are closed, but for its folder and the programs that it needs.

import { basename, dirname, join, relative } from 'node:path';
import type { AgentSetup } from '../../common/contract/agent-views.ts';
import type { Policy } from '../../platform/cage/cage.ts';
import { canonical, lstatIfAllowed, outermost, within } from '../../platform/files/paths.ts';
import { withoutStalled } from '../../platform/files/stalled-mounts.ts';
import { RUNTIME_FOLDERS } from '../../platform/host/app.ts';
import type { Host } from '../../platform/host/host.ts';
import { programOf } from './registry.ts';

const CLOSED = [
  '/home',
  '/root',
  '/Users',
  '/Volumes',
  '/media',
  '/mnt',
  '/srv',
  '/var/tmp',
  '/private/tmp',
  '/private/var/folders',
];

/** In the home folder, these hold much besides programs. */
const MIXED = ['.local', '.config', '.cache', '.var', '.claude', '.codex', '.gemini', '.docker', 'Library', 'snap'];

/** Where the programs of a folder on the PATH find the rest of themselves. */
const TOOLCHAINS = [
  '.rustup',
  '.local/lib',
  '.local/pipx',
  '.local/share/pipx',
  '.local/share/uv/python',
  '.local/share/uv/tools',
  '.local/share/mise',
  '.local/share/fnm',
];

/** A folder of programs, with the libraries that lie beside it. */
function withLibraries(folder: string, home: string): string {
  const [top = '', ...below] = within(folder, home) ? relative(home, folder).split('/') : [];
  if (top.startsWith('.') && !MIXED.includes(top)) return join(home, top);
  const isBeside = basename(folder) === 'bin' && (top === '' || below.length > (MIXED.includes(top) ? 1 : 0));
  return isBeside ? dirname(folder) : folder;
}

/** A program or script that the command names, with the packages that it was installed among. */
function packageOf(path: string): string {
  return /^.*?\/node_modules(?=\/)/.exec(path)?.[0] ?? path;
}

export function seclude(
  host: Host,
  { command, reads }: AgentSetup,
  folder: string,
  home: string,
): (policy: Policy) => Policy {
  const exists = (path: string): boolean => lstatIfAllowed(path) !== undefined;
  const closed = outermost([host.home, ...CLOSED].map(canonical).filter((path) => path !== '/' && exists(path)));
  const named = [programOf(host, command) ?? [], command.filter((word) => word.startsWith('/'))].flat();
  const needed = [
    ...withoutStalled(host.path.folders).map((each) => withLibraries(each, host.home)),
    ...TOOLCHAINS.map((name) => join(host.home, name)),
    ...named
      .filter((path) => lstatIfAllowed(canonical(path))?.isFile())
      .flatMap((path) => [path, packageOf(canonical(path))]),
    ...RUNTIME_FOLDERS,
  ].flatMap((path) => [path, canonical(path)]);
  // No guess at what a program needs may open a whole closed folder.
  const isNarrow = (path: string): boolean => ![host.home, ...closed].some((each) => within(each, path));
  const visible = outermost([folder, ...reads.map(canonical), ...needed.filter(isNarrow)].filter(exists));
  return (policy) => ({ ...policy, visible, seclusion: { closed, home } });
}
