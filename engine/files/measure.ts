import { lstatSync, type Stats } from 'node:fs';
import { causeOf } from '../errors.ts';
import { namesIn } from './paths.ts';
import { raw } from './raw.ts';

export type Kind = 'file' | 'folder' | 'link';

/** Differs once an item has been replaced or anything in it has been written to. */
export type Mark = [inode: number, files: number, length: number, written: number];

export const isSameMark = (a: Mark | null, b: Mark | null): boolean =>
  a !== null && b !== null && a.every((part, at) => part === b[at]);

export interface Measure {
  kind: Kind;
  bytes: number;
  files: number;
  /** The size of each file in it that has several names, by inode, so that a total can count it once. */
  linked: Map<string, number> | undefined;
  /** When anything in it last arrived or changed. An unpacked archive has old modification times, but not this. */
  changedAt: number;
  /** The latest of that and any modification time. */
  modifiedAt: number;
  /** The latest of that and when a file in it was last opened. */
  usedAt: number;
  mark: Mark | null;
  top: Stats;
  /** Why the item cannot be moved safely, if it cannot. */
  obstacle: string | undefined;
}

/** A placeholder has a length but no blocks. Small files are exempt: some filesystems keep them in the inode. */
function isPlaceholder(path: string, stats: Stats): boolean {
  return (
    stats.isFile() &&
    ((stats.blocks === 0 && stats.size > 4096) || (path.endsWith('cloud') && /\.(i|next|own)cloud$/.test(path)))
  );
}

export function kindOf(stats: Stats): Kind {
  if (stats.isDirectory()) return 'folder';
  return stats.isSymbolicLink() ? 'link' : 'file';
}

/** Walks one item without opening a file, following a link or entering another drive. */
export function measure(path: string): Measure {
  const top = lstatSync(raw(path));
  const found: Measure = {
    kind: kindOf(top),
    bytes: 0,
    files: 0,
    linked: undefined,
    changedAt: 0,
    modifiedAt: 0,
    usedAt: 0,
    mark: null,
    top,
    obstacle: undefined,
  };
  let length = 0;
  let written = 0;
  const pending = [path];
  for (let at = pending.pop(); at !== undefined; at = pending.pop()) {
    try {
      const stats = at === path ? top : lstatSync(raw(at));
      if (stats.isDirectory() && stats.dev !== top.dev) {
        found.obstacle ??= 'another drive is mounted in it';
        continue;
      }
      found.changedAt = Math.max(found.changedAt, stats.ctimeMs);
      found.modifiedAt = Math.max(found.modifiedAt, stats.ctimeMs, stats.mtimeMs);
      // Listing a folder or reading a link moves its access time, so only a file's counts.
      found.usedAt = Math.max(found.usedAt, found.modifiedAt, stats.isFile() ? stats.atimeMs : 0);
      written = (written + Math.floor(stats.mtimeMs)) % 2 ** 48;
      length += stats.size;
      const link = stats.nlink > 1 && !stats.isDirectory() ? `${stats.dev}:${stats.ino}` : undefined;
      if (link === undefined || !found.linked?.has(link)) found.bytes += stats.blocks * 512;
      if (link !== undefined) found.linked = (found.linked ?? new Map()).set(link, stats.blocks * 512);
      if (isPlaceholder(at, stats)) found.obstacle ??= `it ${at === path ? 'is' : 'holds'} a cloud placeholder`;
      if (!stats.isDirectory()) found.files += 1;
      else for (const name of namesIn(at)) pending.push(`${at}/${name}`);
    } catch (error) {
      found.obstacle ??= `part of it cannot be read: ${causeOf(error)}`;
    }
  }
  found.mark = [top.ino, found.files, length, written];
  return found;
}
