// What the Warden adds to a run's receipt and result.
import type { Totals } from '../api/views.ts';
import type { Result } from '../store/runs.ts';
import { count, size } from '../words.ts';

export function countLines({ quarantine, delete: deleted, move }: Totals, dry: boolean): string[] {
  const moved = dry ? 'Would move' : 'Moved';
  const lines = [
    quarantine.count > 0 && `${moved} ${count(quarantine.count, 'item')} (${size(quarantine.bytes)}) to quarantine.`,
    move.count > 0 && `${moved} ${count(move.count, 'item')} (${size(move.bytes)}) to another folder.`,
    deleted.count > 0 &&
      `${dry ? 'Would delete' : 'Deleted'} ${count(deleted.count, 'item')} and ${dry ? 'free' : 'freed'} ${size(deleted.bytes)}.`,
  ];
  return lines.filter((line) => line !== false);
}

export function countResults(totals: Totals): Result {
  const figures = {
    quarantined: totals.quarantine.count,
    quarantined_bytes: totals.quarantine.bytes,
    moved: totals.move.count,
    moved_bytes: totals.move.bytes,
    deleted: totals.delete.count,
    freed_bytes: totals.delete.bytes,
    left_alone: totals.left,
  };
  return Object.fromEntries(Object.entries(figures).map(([key, figure]) => [key, [String(figure)]]));
}
