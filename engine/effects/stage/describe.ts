// Turns a difference into the changes that a person would name.

import { isUtf8 } from 'node:buffer';
import { readFileSync, readlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Seen } from '../../common/contract/rehearsal-views.ts';
import { NOT_SHOWN } from '../../common/contract/rehearsal-views.ts';
import { hasCode } from '../../common/errors.ts';
import { generatedFolderOf } from '../../common/generated-folders.ts';
import { count } from '../../common/words.ts';
import { compareLines } from '../../platform/files/changed-lines.ts';
import { PathSet } from '../../platform/files/path-set.ts';
import { ancestors, lstatIfExists } from '../../platform/files/paths.ts';
import { raw } from '../../platform/files/raw.ts';
import { haveSameContent } from '../../platform/files/same-content.ts';
import type { Difference, Entry } from './difference.ts';
import type { Size } from './rows.ts';

/** How much of the files' lines is kept: for a receipt, and for changes that the user reads before they are made. */
const DIFF = { brief: { bytes: 64_000, files: 50, lines: 200 }, whole: { bytes: 500_000, files: 300, lines: 3000 } };

export type Change = Omit<Seen, 'id'>;

export interface Scene {
  difference: Difference;
  staying: ReadonlySet<string>;
  pathOf(entry: Entry): string;
  /** Where an original can be read. */
  original(path: string): string;
  sizeOf(origin: string): Size;
  /** The real run will have no Undo. */
  isFinal: boolean;
  /** The user will read it as a whole, so a new folder does not stand for its files. */
  isForReview: boolean;
}

function unlessClosed<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'EACCES')) return undefined;
    throw error;
  }
}

function textAt(at: string, mostBytes: number): string | undefined {
  const stats = lstatIfExists(at);
  const bytes = stats?.isFile() && stats.size <= mostBytes && unlessClosed(() => readFileSync(raw(at)));
  return bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

function wasAddedTo(before: string, after: string): boolean {
  const [old, now] = [lstatIfExists(before), lstatIfExists(after)];
  if (!old?.isFile() || !now?.isFile() || now.size <= old.size) return false;
  return unlessClosed(() => haveSameContent(before, after, old.size)) === true;
}

function alteration({ metadata, kind }: Entry, before: string): string | undefined {
  const octal = (mode = 0): string => (mode & 0o7777).toString(8);
  const parts = [
    'mode' in metadata && `mode ${octal(lstatIfExists(before)?.mode)} to ${octal(metadata.mode)}`,
    'xattrs' in metadata && 'extended attributes',
    'writtenAt' in metadata && kind !== 'folder' && 'date',
  ];
  return parts.filter(Boolean).join(', ') || undefined;
}

/** What a new file's mode lets it do. */
function powerOf(at: string): string | null {
  const mode = lstatIfExists(at)?.mode ?? 0;
  if (mode & 0o6000) return 'it runs with your rights, whoever starts it';
  return mode & 0o111 ? 'executable' : null;
}

export function describeChanges(scene: Scene): Change[] {
  const { difference, staying, pathOf, original, sizeOf, isFinal, isForReview } = scene;
  const most = isForReview ? DIFF.whole : DIFF.brief;
  const changes: Change[] = [];
  const add = (op: Change['op'], path: string, size: Size, more: Partial<Change> = {}): Change => {
    const change = { op, path, ...size, target: null, lost: false, note: null, diff: null, ...more };
    changes.push(change);
    return change;
  };
  let diffs = 0;
  const diffOf = (before: string | undefined, after: string): string[] | null => {
    if ((isForReview && generatedFolderOf(after)) || diffs++ >= most.files) return null;
    const [old, text] = [before === undefined ? '' : textAt(before, most.bytes), textAt(after, most.bytes)];
    if (old === undefined || text === undefined || old === text) return null;
    const lines = compareLines(old, text) ?? [`${NOT_SHOWN}too much has changed to compare`];
    const rest = lines.length - most.lines;
    return rest > 0 ? [...lines.slice(0, most.lines), NOT_SHOWN + count(rest, 'more line')] : lines;
  };

  const removed = new Set(difference.removed);
  const quarantined = new Set(difference.quarantined);
  const overwrites = ({ origin, replaces, kind }: Entry): boolean =>
    origin === undefined &&
    replaces !== undefined &&
    removed.has(replaces) &&
    kind !== 'folder' &&
    sizeOf(replaces).kind !== 'folder';
  const overwritten = new Set(difference.entries.filter(overwrites).map(({ replaces }) => replaces));
  const saved = Map.groupBy(difference.quarantined, (path) =>
    [path, ...ancestors(path)].find((each) => removed.has(each)),
  );
  for (const origin of difference.removed.filter((each) => !overwritten.has(each))) {
    const size = sizeOf(origin);
    const savedFiles = saved.get(origin)?.filter((path) => !lstatIfExists(original(path))?.isDirectory());
    if (savedFiles && savedFiles.length >= size.files) add('quarantine', origin, size);
    else add('delete', origin, size, { lost: isFinal && size.files > 0 });
  }
  for (const { path, kind, bytes } of difference.stored) add('quarantine', path, { kind, bytes, files: 1 });

  const arrivals = new PathSet(difference.entries.flatMap(({ path, isMoved }) => (isMoved ? path : [])));
  /** A new folder stands for all in it, unless some of that was moved there. */
  const newFolders = new Map<string, Change>();
  for (const entry of difference.entries) {
    const { path, at, kind, bytes, origin, replaces } = entry;
    const size = { kind, bytes, files: Number(kind !== 'folder') };
    const holder = isForReview ? undefined : newFolders.get(dirname(path));
    const link = kind === 'link' && isForReview ? { note: `a link to ${readlinkSync(raw(at))}` } : {};
    if (origin !== undefined) {
      if (entry.isMoved && !staying.has(origin)) add('move', origin, sizeOf(origin), { target: pathOf(entry) });
      const note = alteration(entry, original(origin));
      if (note) add('modify', pathOf(entry), { ...size, bytes: 0 }, { note });
    } else if (replaces !== undefined && overwrites(entry)) {
      const isLoss = !quarantined.has(replaces) && !wasAddedTo(original(replaces), at);
      const note = isLoss ? 'overwritten' : quarantined.has(replaces) ? 'the old one is in quarantine' : 'added to';
      const diff = entry.linkTo ? null : diffOf(original(replaces), at);
      add('modify', pathOf(entry), isLoss ? sizeOf(replaces) : size, { note, diff, lost: isFinal && isLoss, ...link });
    } else if (holder) {
      Object.assign(holder, { bytes: holder.bytes + bytes, files: holder.files + size.files });
      if (kind === 'folder') newFolders.set(path, holder);
    } else if (kind !== 'folder')
      add('create', pathOf(entry), size, {
        diff: entry.linkTo ? null : diffOf(undefined, at),
        note: isForReview ? powerOf(at) : null,
        ...link,
      });
    else if (!arrivals.heldBy(path)) newFolders.set(path, add('create', pathOf(entry), size));
  }
  return changes.sort((a, b) => Number(b.lost) - Number(a.lost));
}
