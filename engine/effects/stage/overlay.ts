// The stage that takes a script's writes: how it is set, and how it is read afterwards.

import { accessSync, constants, copyFileSync, mkdirSync, readdirSync, readFileSync, type Stats } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hasCode, Refusal } from '../../common/errors.ts';
import { size, tilde } from '../../common/words.ts';
import { type Claim, inodeKey, UNFINISHED } from '../../platform/cage/mover/setup.ts';
import { claimsOf } from '../../platform/cage/stage-record.ts';
import { ACL_NAMES } from '../../platform/files/access-lists.ts';
import { seek } from '../../platform/files/duplicate.ts';
import { getXattr, readMetadata, setXattr, writeMetadata, xattrNames } from '../../platform/files/metadata.ts';
import { mountPoints } from '../../platform/files/mounts.ts';
import { lstatIfAllowed, lstatIfExists, namesIn, within } from '../../platform/files/paths.ts';
import { fromBytes, raw } from '../../platform/files/raw.ts';
import { withOpenFile } from '../../platform/files/same-content.ts';
import { replaceText } from '../../platform/files/text.ts';
import type { Sides } from './difference.ts';
import { inUpper, type Stage } from './stage.ts';

/** No overlay can cover one file, so a touched file is copied. */
const MOST_FILE_BYTES = 20_000_000;

const modesFile = ({ path }: Stage): string => join(path, 'modes.json');

const isOwn = ({ uid, gid }: Stats): boolean => uid === process.getuid?.() && gid === process.getgid?.();

function subfolders(folder: string): string[] {
  try {
    const entries = readdirSync(raw(folder), { encoding: 'buffer', withFileTypes: true });
    return entries.flatMap((entry) => (entry.isDirectory() ? fromBytes(entry.name) : []));
  } catch (error) {
    // The script cannot list it either.
    if (hasCode(error, 'EACCES', 'ENOENT')) return [];
    throw error;
  }
}

/** An overlay that a user mounts knows only that user and their first group, and cannot write in a folder of any other. */
function foreignFolders(root: string, view: string, closed: ReadonlySet<string>): string[] {
  const found: string[] = [];
  const pending = [root];
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    const stats = closed.has(folder) ? undefined : lstatIfAllowed(folder);
    if (!stats?.isDirectory()) continue;
    if (!isOwn(stats) || xattrNames(folder).some((name) => ACL_NAMES.includes(name))) found.push(folder);
    // Where a drive counts a folder's links, two mean that it holds no folder.
    if (stats.nlink !== 2) for (const name of subfolders(view + folder)) pending.push(`${folder}/${name}`);
  }
  return found;
}

/** On the stage the user owns everything, so the owner's part of a mode must say what the user really may do. */
function modeForUser(path: string, stats: Stats): number {
  const mode = stats.mode & 0o7777;
  if (stats.uid === process.getuid?.()) return mode;
  const may = (right: number): number => {
    try {
      accessSync(raw(path), right);
      return right << 6;
    } catch (error) {
      if (hasCode(error, 'EACCES', 'EPERM', 'EROFS')) return 0;
      throw error;
    }
  };
  return (mode & ~0o700) | may(constants.R_OK) | may(constants.W_OK) | may(constants.X_OK);
}

/** `view` is a prefix under which the real files can be read. A refusal says why not, in words that fit after a colon. */
export function fillOverlay(stage: Stage, view: string, home: string): void {
  const [points, closed] = [mountPoints(), new Set(stage.closed)];
  const made = new Set<string>();
  const make = (folder: string, root: string): void => {
    if (made.has(folder)) return;
    if (folder !== root) make(dirname(folder), root);
    mkdirSync(raw(inUpper(stage, folder)));
    made.add(folder);
  };
  for (const { root, upper, work } of stage.layers) {
    if (points.some((point) => point !== root && within(point, root)))
      throw new Refusal(`another drive is mounted in ${tilde(root, home)}`);
    if (work) {
      mkdirSync(raw(work));
      for (const folder of [root, ...foreignFolders(root, view, closed)]) make(folder, root);
      continue;
    }
    const stats = lstatIfExists(root);
    if (!stats?.isFile() || stats.size > MOST_FILE_BYTES)
      throw new Refusal(`${tilde(root, home)} is neither a folder nor a file of at most ${size(MOST_FILE_BYTES)}`);
    copyFileSync(raw(view + root), raw(upper));
    made.add(root);
  }
  const modes: [path: string, given: number, real: number][] = [];
  for (const path of [...made].reverse()) {
    const [upper, metadata, stats] = [inUpper(stage, path), readMetadata(path), lstatIfExists(path)];
    const mode = stats ? modeForUser(path, stats) : metadata.mode;
    const [, inherited = ''] = ACL_NAMES;
    if (xattrNames(path).includes(inherited)) setXattr(upper, inherited, getXattr(path, inherited));
    writeMetadata(upper, { ...metadata, mode });
    if (mode !== metadata.mode) modes.push([path, mode, metadata.mode]);
  }
  replaceText(modesFile(stage), JSON.stringify(modes));
}

function holdsData(path: string): boolean {
  try {
    return withOpenFile(path, (file) => seek(file, 0, 'data')) !== undefined;
  } catch (error) {
    // What its owner cannot read, the script could not open either.
    if (hasCode(error, 'EACCES')) return false;
    throw error;
  }
}

export function readClaims(stage: Stage): Map<string, Claim> {
  try {
    return claimsOf(stage);
  } catch (error) {
    if (error instanceof SyntaxError) throw new Refusal('the record of its moves is damaged', { cause: error });
    throw error;
  }
}

export function overlaySides(stage: Stage, view: string): Sides {
  const claims = readClaims(stage);
  const modes: [string, number, number][] = JSON.parse(readFileSync(modesFile(stage), 'utf8'));
  const realModes = new Map(modes.map(([path, given, real]) => [`${given} ${path}`, real]));
  const listings = new Map<string, Set<string>>();
  const OPAQUE = 'user.overlay.opaque';
  return {
    staged: ({ upper }) => upper,
    original: (path) => view + path,
    isWhole: (at) => xattrNames(at).includes(OPAQUE) && getXattr(at, OPAQUE).toString() === 'y',
    // This device is an overlay's mark for a deletion.
    isAbsent: (at, stats) => (stats.isCharacterDevice() && stats.rdev === 0n) || at.endsWith(`/${UNFINISHED}`),
    wasThere(path) {
      if (!stage.foldsNames || stage.roots.includes(path)) return true;
      const names = listings.get(dirname(path)) ?? new Set(namesIn(view + dirname(path)));
      listings.set(dirname(path), names);
      return names.has(basename(path));
    },
    realMode: (origin, mode) => realModes.get(`${mode} ${origin}`) ?? mode,
    lineageOf(at, stats) {
      const claim = claims.get(inodeKey(stats));
      if (!claim?.origin) return undefined;
      if (claim.state === 'empty' && (Number(stats.size) !== claim.length || (stats.blocks > 0n && holdsData(at))))
        throw new Refusal(`it wrote to ${claim.origin} while it was moving that file`);
      const known = { empty: 'content', filling: 'all', filled: 'nothing' } as const;
      return {
        origin: claim.origin,
        aliases: claim.aliases,
        unchanged: known[claim.state],
        isStandIn: claim.state !== 'filled',
      };
    },
  };
}

/** For a stage that is never mounted, and into whose one layer Aromba itself writes. */
export function fillByHand(stage: Stage): void {
  for (const { upper, work = '' } of stage.layers) for (const folder of [upper, work]) mkdirSync(raw(folder), 0o700);
  replaceText(modesFile(stage), '[]');
}
