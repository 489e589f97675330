// Reads a stage whose script has ended: what has changed, what the Warden makes of that, and the rows that would apply it.

import { causeOf, isSystemError, Refusal } from '../../common/errors.ts';
import { tilde } from '../../common/words.ts';
import { type Measure, measure } from '../../platform/files/measure.ts';
import { foldName } from '../../platform/files/move.ts';
import { ancestors, lstatIfExists } from '../../platform/files/paths.ts';
import { hideValues } from '../../platform/secrets/hide.ts';
import type { Territory } from '../warden/bounds.ts';
import { leftLines } from '../warden/warden.ts';
import type { Work } from '../worker/work.ts';
import { cloneSides } from './clone.ts';
import { compare } from './compare.ts';
import { type Change, describeChanges } from './describe.ts';
import type { Sides } from './difference.ts';
import { type Judgement, judge } from './judge.ts';
import { overlaySides } from './overlay.ts';
import { keepRepositoriesSound } from './repositories.ts';
import { type Row, rowsFor, type Size } from './rows.ts';
import type { Shown } from './shown.ts';
import type { Stage } from './stage.ts';
import { scheduleSteps } from './steps.ts';
import { retakesInWords, type Summary, summarise } from './summary.ts';

const NAMED_LINES = 10;
/** From the first character on that some drive refuses in a name. */
const UNPORTABLE_END = /["*/:<>?\\|\p{Cc}].*/su;

export interface Look {
  stage: Stage;
  /** A prefix under which the real files can be read without moving their access times. */
  view: string;
  territory: Territory;
  /** The chore's. */
  name: string;
  /** The secrets to strike out of the lines that are shown of a file. */
  hidden: string[];
  /** The user will read its changes before they are made. */
  isForReview?: boolean;
  /** What the user has been shown, and has agreed to. */
  shown?: Shown | undefined;
}

export function refusing<T>(what: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (isSystemError(error)) throw new Refusal(`${what} (${causeOf(error)})`, { cause: error });
    throw error;
  }
}

export interface Reading extends Judgement {
  changes: Change[];
  rows: Row[];
  summary: Summary;
}

/** The size of what leaves its place, without what is moved out of it. */
function sizer(sides: Sides, { difference, measures, staying }: Judgement): (origin: string) => Size {
  const whole = (origin: string): Measure => {
    const found = measures.get(origin) ?? measure(sides.original(origin));
    measures.set(origin, found);
    return found;
  };
  const moved = difference.entries.flatMap(({ origin, isMoved }) =>
    isMoved && origin && !staying.has(origin) ? origin : [],
  );
  const leaving = new Set([...moved, ...difference.removed]);
  const parts = Map.groupBy(leaving, (origin) => ancestors(origin).find((folder) => leaving.has(folder)));
  return (origin) => {
    const less = (key: 'bytes' | 'files'): number =>
      Math.max(
        0,
        (parts.get(origin) ?? []).reduce((rest, part) => rest - whole(part)[key], whole(origin)[key]),
      );
    return { kind: whole(origin).kind, bytes: less('bytes'), files: less('files') };
  };
}

function readChanges(work: Work, look: Look, isFinal: boolean): Reading {
  const { stage, view, territory, name, hidden, isForReview = false } = look;
  const sides = stage.kind === 'overlay' ? overlaySides(stage, view) : cloneSides(stage);
  const whole = compare(stage, sides);
  // With a clone it has already happened, and with no Undo it will whatever the Warden thinks.
  const isJudged = stage.kind !== 'clone' && !isFinal;
  const judgement: Judgement = isJudged
    ? keepRepositoriesSound(stage, judge(work, stage, whole, territory, view, look.shown))
    : {
        difference: whole,
        left: new Map(),
        staying: new Set(),
        measures: new Map(),
        retaken: [],
        unknownUse: undefined,
      };
  const { difference, staying, left } = judgement;
  const exists = (path: string): boolean => isJudged && lstatIfExists(path) !== undefined;
  const schedule = scheduleSteps({
    ...difference,
    staying,
    exists,
    keyOf: stage.foldsNames ? foldName : (each) => each,
    label: `from ${name.replace(UNPORTABLE_END, '').slice(0, 40).toWellFormed().trim() || 'a script'}`,
  });
  const scene = {
    difference,
    staying,
    ...schedule,
    original: sides.original,
    sizeOf: sizer(sides, judgement),
    isFinal,
    isForReview,
  };
  const changes = describeChanges(scene).map((change) => ({
    ...change,
    diff: change.diff?.map((line) => hideValues(line, hidden)) ?? null,
  }));
  const both = schedule.renamed.map(
    (entry) =>
      `${tilde(entry.path, work.home)} is taken, so the script's version is ${tilde(schedule.pathOf(entry), work.home)}. Both are kept.`,
  );
  const leftItems = [...left].map(([path, note]) => ({ path, note, state: 'left' as const }));
  const lines = [...leftLines(leftItems, work.home), ...both.slice(0, NAMED_LINES)];
  const summary = summarise(
    changes,
    difference.removed.map(scene.sizeOf),
    lines,
    retakesInWords(judgement.retaken, work.home),
  );
  return { ...judgement, changes, summary, rows: rowsFor({ ...scene, schedule, roots: stage.roots }) };
}

/** A refusal says why it cannot be read, in words that fit after a colon. */
export const read = (work: Work, look: Look, isFinal: boolean): Reading =>
  refusing('part of what it changed cannot be read', () => readChanges(work, look, isFinal));
