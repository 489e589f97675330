// What an agent can see. The places where people keep files are closed, but for its folder and the programs that it needs.

import { basename, dirname, join } from 'node:path';
import type { AgentSetup } from '../../common/contract/agent-views.ts';
import { hasCode } from '../../common/errors.ts';
import type { Policy } from '../../platform/cage/cage.ts';
import { canonical, lstatIfAllowed, namesIfAny, outermost, within } from '../../platform/files/paths.ts';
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

/** In the home folder, these hold a toolchain and no more. Beside other programs there is often their login. */
const MANAGERS = [
  ...['.asdf', '.bun', '.cargo', '.deno', '.dotnet', '.elan', '.fnm', '.ghcup', '.goenv', '.jenv', '.juliaup'],
  ...['.linuxbrew', '.nodenv', '.nvm', '.opam', '.pixi', '.proto', '.pyenv', '.rbenv', '.rvm', '.sdkman', '.volta'],
];

/** Each shows that the folder above a `bin` is an installation: of conda, Python, Go, Java, gems, Flutter or Homebrew. */
const INSTALLATION_MARKS = [
  'conda-meta',
  'pyvenv.cfg',
  'pkg/tool',
  'lib/modules',
  'specifications',
  'bin/cache/dart-sdk',
  'Cellar',
];
const LIBRARIES = ['lib', 'lib64', 'libexec', 'include'];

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

const exists = (path: string): boolean => lstatIfAllowed(path) !== undefined;

/** A folder of programs, with the libraries that lie beside it. What else lies there may be the user's own. */
function withLibraries(folder: string, home: string): string[] {
  const manager = MANAGERS.map((name) => join(home, name)).find((each) => within(folder, each));
  if (manager) return [manager];
  const above = dirname(folder);
  if (basename(folder) !== 'bin' || above === home) return [packageOf(folder)];
  const isInstallation = INSTALLATION_MARKS.some((mark) => exists(join(above, mark)));
  return [folder, ...(isInstallation ? [above] : LIBRARIES.map((name) => join(above, name)))];
}

/** The `bin` folders of a program that need not be on the PATH, such as that of a Python environment. */
function installedIn(program: string, home: string): string[] {
  return [program, canonical(program)]
    .map(dirname)
    .filter((each) => basename(each) === 'bin' && dirname(each) !== home);
}

/** The programs that the links in such a folder lead to. */
function linkedFrom(folder: string): string[] {
  try {
    const links = namesIfAny(folder)
      .map((name) => join(folder, name))
      .filter((path) => lstatIfAllowed(path)?.isSymbolicLink());
    return links.map(canonical).filter((path) => {
      const stats = lstatIfAllowed(path);
      return stats?.isFile() && (stats.mode & 0o111) !== 0;
    });
  } catch (error) {
    if (hasCode(error, 'EACCES', 'EPERM')) return [];
    throw error;
  }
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
  const closed = outermost([host.home, ...CLOSED].map(canonical).filter((path) => path !== '/' && exists(path)));
  const program = [programOf(host, command) ?? []].flat();
  const named = [program, command.filter((word) => word.startsWith('/'))].flat();
  const programs = withoutStalled(host.path.folders);
  const needed = [
    ...[...programs, ...program.flatMap((path) => installedIn(path, host.home))].flatMap((each) =>
      withLibraries(each, host.home),
    ),
    ...programs
      .filter((each) => closed.some((place) => within(each, place)))
      .flatMap(linkedFrom)
      .map(packageOf),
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
