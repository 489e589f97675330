// What becomes of a stage that was not applied, or whose engine was stopped.

import { chmodSync } from 'node:fs';
import { hasCode, Refusal } from '../../common/errors.ts';
import { SECOND } from '../../common/time.ts';
import { inodeKey, UNFINISHED } from '../../platform/cage/mover/setup.ts';
import { exactStats } from '../../platform/files/metadata.ts';
import { lstatIfAllowed } from '../../platform/files/paths.ts';
import { raw } from '../../platform/files/raw.ts';
import { haveSameContent } from '../../platform/files/same-content.ts';
import { walk } from '../../platform/files/walk.ts';
import { beginRun, getRun } from '../../store/runs.ts';
import { SetAside } from '../quarantine/made.ts';
import type { Work } from '../worker/work.ts';
import { cloneSides, isCloned } from './clone.ts';
import { readClaims } from './overlay.ts';
import { isAway, lastPulse, readStage, removeStage, type Stage } from './stage.ts';
import { applyStage } from './tasks.ts';

/** A script ends within this time of its engine. */
const PULSE_MARGIN = 2 * SECOND;

/** Tells the files on a stage that hold nothing of the script's: stand-ins, and clones that are as their originals. */
function unwrittenOn(stage: Stage): (at: string) => boolean {
  if (stage.kind === 'overlay') {
    const claims = readClaims(stage);
    return (at) => at.endsWith(UNFINISHED) || (claims.get(inodeKey(exactStats(at)))?.state ?? 'filled') !== 'filled';
  }
  const { lineageOf } = cloneSides(stage);
  return (at) => {
    const stats = exactStats(at);
    const { origin, unchanged } = lineageOf(at, stats) ?? {};
    if (origin === undefined || unchanged === 'all') return unchanged === 'all';
    const original = lstatIfAllowed(origin);
    try {
      return original?.isFile() === true && original.size === Number(stats.size) && haveSameContent(at, origin);
    } catch (error) {
      if (hasCode(error, 'EACCES')) return false;
      throw error;
    }
  };
}

/** Puts the files that the script wrote in quarantine, under a receipt of their own. Returns that, if there were any. */
function saveWritten(work: Work, stage: Stage, run: number): number | undefined {
  const isUnwritten = unwrittenOn(stage);
  const aside = new SetAside(work, run, 'stopped');
  try {
    for (const { root, upper, store } of stage.layers) {
      for (const top of [upper, ...(store ? [store] : [])]) {
        for (const [at, stats] of walk([top], { view: '' })) {
          if (stats.isDirectory()) chmodSync(raw(at), 0o700);
          if (stats.isFile() && !isUnwritten(at)) aside.put(at, root + at.slice(top.length));
        }
      }
    }
  } finally {
    aside.close();
  }
  return aside.run;
}

/** Removes a stage. If it was not applied, and holds what may exist nowhere else, returns the receipt that has that. */
export function closeStage(work: Work, { stage, isApplied }: { stage: Stage; isApplied: boolean }): number | undefined {
  const { run, kind, isIrreplaceable } = stage;
  const takesWrites = kind === 'overlay' || (kind === 'copy' && isCloned(stage));
  const saved = !isApplied && isIrreplaceable && takesWrites && run ? saveWritten(work, stage, run) : undefined;
  removeStage(stage);
  return saved;
}

/** Gives Undo to the run of a clone whose engine was stopped. It must come before that run's batches are settled. */
export async function recordLeftClone(work: Work, path: string): Promise<void> {
  const stage = readStage(path);
  if (stage?.kind !== 'clone' || !isCloned(stage) || isAway(stage)) return;
  const known = getRun(work.db, stage.run ?? 0);
  const recorded = `SELECT 1 FROM items WHERE run = ? AND staged ->> '$.stage' = ?`;
  if (known && work.db.get(recorded, known.id, stage.path)) return;
  // The database may have been lost as well.
  const run =
    known?.own === null
      ? known.id
      : beginRun(work.db, { own: 'quarantine', name: 'Quarantine', origin: 'user' }, work.now);
  const territory = { roots: stage.roots, matched: [], kept: [], closed: [], looseNames: false };
  const order = { stage, run, name: '', view: '', hidden: [], territory, brake: undefined, approved: true };
  const verdict = await applyStage(work, { ...order, stoppedAt: lastPulse(stage) + PULSE_MARGIN });
  if (verdict.kind === 'failed') throw new Refusal(verdict.why);
}

/** It must come after the journal has been compared with the disk. A stage on a drive that is away waits for it. */
export function closeLeftStage(work: Work, path: string): void {
  const stage = readStage(path);
  if (!stage) removeStage({ path, elsewhere: [] });
  else if (!isAway(stage)) closeStage(work, { stage, isApplied: false });
}
