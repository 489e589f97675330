// What the user was shown of a stage that waits. However their files change meanwhile, applying it does no more than that.

import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { repositoryOf } from '../../platform/files/git-records.ts';
import { lstatIfExists } from '../../platform/files/paths.ts';
import { replaceText } from '../../platform/files/text.ts';
import type { Difference, Entry } from './difference.ts';
import type { Stage } from './stage.ts';

type Marks = [path: string, mark: string][];

const shownFile = ({ path }: Stage): string => join(path, 'shown.json');

/** It differs once another folder has taken the name of this one, or of one above. An editor gives a file a new inode. */
function markOf(origin: string): string {
  const stats = lstatIfExists(origin);
  return `${lstatIfExists(dirname(origin))?.ino} ${stats?.isDirectory() ? stats.ino : ''}`;
}

export function noteShown(stage: Stage, { entries, removed }: Difference, staying: ReadonlySet<string>): void {
  const marked = (origins: string[]): Marks => origins.map((origin) => [origin, markOf(origin)]);
  const moved = entries.flatMap(({ origin, isMoved }) => (isMoved && origin && !staying.has(origin) ? origin : []));
  const written = entries.flatMap(({ origin, path }) => (origin === undefined ? path : []));
  replaceText(shownFile(stage), JSON.stringify({ removed: marked(removed), moved: marked(moved), written }));
}

export interface Shown {
  /** Why an original must not be removed or moved, if it must not. */
  whyStays(origin: string, isRemoved: boolean): string | undefined;
  /** It was a mere copy of its original, and seems new only because the user has since changed or removed that. */
  isStale(entry: Entry): boolean;
}

/** Undefined for a stage that is applied unseen. */
export function readShown(stage: Stage): Shown | undefined {
  if (!lstatIfExists(shownFile(stage))) return undefined;
  const noted: { removed: Marks; moved: Marks; written: string[] } = JSON.parse(readFileSync(shownFile(stage), 'utf8'));
  const [removed, moved, written] = [new Map(noted.removed), new Map(noted.moved), new Set(noted.written)];
  return {
    whyStays(origin, isRemoved) {
      const mark = (isRemoved ? removed : moved).get(origin);
      if (mark === undefined) return 'it was not among the changes that you were shown';
      return mark === markOf(origin) ? undefined : 'its folder was replaced meanwhile';
    },
    // Which of git's records come in is decided anew each time, and for all of them together.
    isStale: ({ origin, kind, path }) =>
      origin === undefined && kind !== 'folder' && !written.has(path) && !repositoryOf(path),
  };
}
