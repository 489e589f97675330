import { accessSync, constants, statSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { isSystemError } from '../errors.ts';
import { type Env, type Folders, foldersOf, homeOf, type XdgFolders, xdgFolders } from './folders.ts';
import { type LoginPath, loginPath } from './login-path.ts';
import { userFolders } from './user-folders.ts';

export type Os = 'linux' | 'mac';

/** The facts about this machine and user that stay the same while the engine runs. */
export interface Host {
  os: Os;
  env: Env;
  home: string;
  user: string;
  folders: Folders;
  xdg: XdgFolders;
  userFolders: Map<string, string>;
  path: LoginPath;
}

export async function describeHost(env: Env): Promise<Host> {
  const home = homeOf(env);
  const xdg = xdgFolders(env);
  return {
    os: process.platform === 'darwin' ? 'mac' : 'linux',
    env,
    home,
    user: env.USER || userInfo().username,
    folders: foldersOf(env),
    xdg,
    userFolders: userFolders(home, xdg),
    path: await loginPath(env, env.SHELL || userInfo().shell || '/bin/sh'),
  };
}

/** Expands a leading `~`, with the user folders under their local names. */
export function expandHome(path: string, host: Host): string {
  if (path !== '~' && !path.startsWith('~/')) return path;
  const [, first = '', ...rest] = path.split('/');
  return [host.userFolders.get(first) ?? join(host.home, first), ...rest].join('/');
}

function isProgram(file: string): boolean {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch (error) {
    if (isSystemError(error)) return false;
    throw error;
  }
}

export function findProgram(name: string, host: Host): string | undefined {
  const places = name.includes('/') ? [expandHome(name, host)] : host.path.folders.map((folder) => join(folder, name));
  return places.find(isProgram);
}
