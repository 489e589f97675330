// What a comparison of a stage is given, and what it finds.

import type { BigIntStats } from 'node:fs';
import type { Kind } from '../../common/contract/terms.ts';
import type { Metadata } from '../../platform/files/metadata.ts';
import type { StageLayer } from './stage.ts';

/** Which of the user's files a staged one began as. */
export interface Lineage {
  origin: string;
  /** That file's other names. */
  aliases?: string[] | undefined;
  /** What is known to be as it was, with no need to compare. */
  unchanged: 'all' | 'content' | 'nothing';
  /** It has no content of its own. */
  isStandIn: boolean;
}

/** What differs between the kinds of stage. `at` is where something can be read, and `path` is what the script calls it. */
export interface Sides {
  /** Where the tree that the script has left begins. */
  staged(layer: StageLayer): string;
  /** Where a path can be read as the script found it. */
  original(path: string): string;
  /** Whether a staged folder holds all of its entries, and not only those that were written to. */
  isWhole(at: string): boolean;
  /** It is no file of the script's, though it hides an original of its name. */
  isAbsent(at: string, stats: BigIntStats): boolean;
  /** The stage has left it out, on both sides. */
  isUnknown?(path: string, stats: BigIntStats): boolean;
  /** Whether the script found something under this very name, where a drive may answer for another spelling too. */
  wasThere(path: string): boolean;
  /** The mode that a staged one stands for. */
  realMode(origin: string, mode: number): number;
  lineageOf(at: string, stats: BigIntStats): Lineage | undefined;
}

/** A file, link or folder that the script has made, moved or changed, or a folder above one. */
export interface Entry {
  path: string;
  at: string;
  kind: Kind;
  bytes: number;
  /** The original that it is. Without this it is new. */
  origin: string | undefined;
  /** Its name or its folder is not that of its original. */
  isMoved: boolean;
  /** For a new one, the original of which it is a further name. */
  linkTo: string | undefined;
  /** The original that had its name, and has been removed. */
  replaces: string | undefined;
  /** What differs from its original's. For a new folder, all of it. */
  metadata: Partial<Metadata>;
}

export interface Difference {
  /** A folder comes before what is in it. */
  entries: Entry[];
  /** The originals that have no place any more. A folder stands for all in it that was not moved out. */
  removed: string[];
  /** The paths of the originals that the script put in quarantine itself. */
  quarantined: string[];
  /** What else it put there, each under the path that it gave. */
  stored: Pick<Entry, 'path' | 'at' | 'kind' | 'bytes'>[];
  /** The originals that it moved, and that something else has removed meanwhile. */
  vanished: string[];
  /** Gives the staged folders that had to be opened their modes again. */
  closeAgain(): void;
}
