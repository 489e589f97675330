// What can be told from a run alone.
import type { Run, Totals } from './views.ts';

export function hasFailed({ outcome }: Pick<Run, 'outcome'>): boolean {
  return outcome === 'failed' || outcome === 'timed-out';
}

export function actedOn({ quarantine, move, delete: deleted }: Totals): number {
  return quarantine.count + move.count + deleted.count;
}

export function hasItems({ totals }: Run): boolean {
  return actedOn(totals) + totals.left > 0;
}

/** Something was brought back, and nothing more can be. */
export function undoIsSpent({ totals }: Run): boolean {
  return totals.restored > 0 && totals.undoable === 0;
}
