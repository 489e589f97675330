// The API's shapes for what a script does on a stage. A preview's rehearsal is such a run, with its result thrown away.

import type { Unknown } from '../guard-answer.ts';
import type { Kind } from './terms.ts';
import type { Total } from './views.ts';

export interface Rehearsal {
  /** `partial`: the script failed or was stopped there, so a real run may do more. `none`: it was not rehearsed. */
  extent: 'whole' | 'partial' | 'none';
  /** What was seen in a sentence or two, or why nothing was. */
  summary: string;
  /** What the user must be told before they approve or switch on. */
  warnings: string[];
  /** It deleted or overwrote something that Undo could not bring back. */
  destroys: boolean;
  /** Set if a real run could have no stage, and so no Undo. Absent for a chore that never has one. */
  doubt?: Omit<Unknown, 'kind'>;
  /** How many `Seen` there are. */
  changes: number;
  /** What it deleted, replaced, quarantined or moved. */
  taken: Total & { files?: number };
  /** Set if some of that is what the user had brought back. In words that follow "because". */
  retakes?: string;
}

/** One change that the script made on a stage. A folder that came or went whole is one change. */
export interface Seen {
  id: number;
  op: 'delete' | 'quarantine' | 'move' | 'create' | 'modify';
  path: string;
  /** Where a move put it. */
  target: string | null;
  kind: Kind;
  bytes: number;
  files: number;
  /** Undo could not bring back what was there. */
  lost: boolean;
  /** "mode 644 to 600". */
  note: string | null;
  /** For a small text file. Each line starts with `+`, `-` or a blank; `@` marks a gap. */
  diff: string[] | null;
}

export const UNREHEARSED = 'This preview shows only what the chore says it will do.';

/** Starts a line of a difference that stands for lines which are left out. */
export const NOT_SHOWN = '@Not shown: ';

/** Changes that wait on a stage, as the user reads them. */
export interface Review {
  /** Each as a sentence. */
  changes: string[];
  /** Those that can make another program run something. */
  cautions: string[];
  /** As a `Seen` has it, with each file's name after an `@`. */
  difference: string[];
  /** Nothing has been left out. */
  isWhole: boolean;
}
