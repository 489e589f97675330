// A move is quick, and needs no free space, only within one filesystem. So each filesystem has its own quarantine.
import { createHash } from 'node:crypto';
import { accessSync, constants, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, Refusal } from '../errors.ts';
import { ancestors, namesIfAny } from '../files/paths.ts';
import { claimFolder } from '../files/private-folder.ts';
import { raw } from '../files/raw.ts';
import { replaceText } from '../files/text.ts';

export const homeRoot = (data: string): string => join(data, 'quarantine');

/** One small file for each other drive's quarantine: they must be found again even if the database is lost. */
const registry = (data: string): string => join(data, 'quarantine-drives');

export function knownRoots(data: string): string[] {
  const names = namesIfAny(registry(data)).filter((name) => !name.includes('.'));
  return [homeRoot(data), ...names.map((name) => readFileSync(join(registry(data), name), 'utf8'))];
}

/** The folder and those above it that a rename can reach, highest first. */
function reachable(folder: string, mounts: ReadonlySet<string>): string[] {
  const device = statSync(raw(folder)).dev;
  const chain = [folder];
  for (const above of ancestors(folder)) {
    if (mounts.has(chain[0] ?? folder) || statSync(raw(above)).dev !== device) break;
    chain.unshift(above);
  }
  return chain;
}

function sameFilesystem(a: string, b: string, mounts: ReadonlySet<string>): boolean {
  return reachable(a, mounts)[0] === reachable(b, mounts)[0];
}

function isWritable(folder: string): boolean {
  try {
    accessSync(raw(folder), constants.W_OK | constants.X_OK);
    return true;
  } catch (error) {
    if (hasCode(error, 'EACCES', 'EPERM', 'EROFS')) return false;
    throw error;
  }
}

/** The quarantine for what lies in a folder. On another drive it is made as high up as the user may write. */
export function rootFor(folder: string, data: string, mounts: ReadonlySet<string>): string {
  if (sameFilesystem(folder, data, mounts)) return homeRoot(data);
  const top = reachable(folder, mounts).find(isWritable);
  if (top === undefined) throw new Refusal('its drive has no folder in which a quarantine could be made');
  const root = join(top, `.aromba-quarantine-${process.getuid?.()}`);
  if (!knownRoots(data).includes(root)) {
    mkdirSync(registry(data), { recursive: true, mode: 0o700 });
    replaceText(join(registry(data), createHash('sha256').update(root).digest('hex').slice(0, 16)), root);
  }
  claimFolder(root);
  return root;
}
