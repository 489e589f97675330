// Undo of what a run has made or altered. Nothing is deleted: what it made goes to quarantine, under a receipt of its own.

import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { hasCode } from '../../common/errors.ts';
import { count } from '../../common/words.ts';
import { kindOf } from '../../platform/files/measure.ts';
import { exactStats, readMetadata, writeMetadata } from '../../platform/files/metadata.ts';
import { moveAnywhere } from '../../platform/files/move.ts';
import { canonical, lstatIfExists } from '../../platform/files/paths.ts';
import { raw } from '../../platform/files/raw.ts';
import { removeIfEmpty } from '../../platform/files/remove.ts';
import { type ItemRow, refreshTotals, type StagedDetail } from '../../store/items.ts';
import { beginRun, endRun, getRun, setTaskResult } from '../../store/runs.ts';
import type { Work } from '../worker/work.ts';
import { settle } from './settle.ts';
import { Shelves } from './shelves.ts';

export function markOf(path: string): NonNullable<StagedDetail['mark']> {
  const { size, mtimeMs, ino } = exactStats(path);
  return [Number(size), Number(mtimeMs), String(ino)];
}

/** Takes files into quarantine for a run. They are journalled at the end, or after a kill at the next start. */
export class SetAside {
  /** The receipt, once there is a file. */
  run: number | undefined;
  readonly #work: Work;
  readonly #of: number;
  readonly #occasion: 'undone' | 'stopped';
  #shelves: Shelves | undefined;
  #count = 0;

  /** `occasion` is what became of the run `of`. */
  constructor(work: Work, of: number, occasion: 'undone' | 'stopped') {
    this.#work = work;
    this.#of = of;
    this.#occasion = occasion;
  }

  #begin(): number {
    const { db, now } = this.#work;
    const { name = 'an earlier run', origin = 'user' } = getRun(db, this.#of) ?? {};
    const row = {
      own: 'quarantine',
      name: `Made by ${name}`,
      origin: this.#occasion === 'undone' ? 'user' : origin,
    } as const;
    const run = beginRun(db, row, now);
    setTaskResult(db, run, {});
    return run;
  }

  /** Restore will put it at `path`. */
  put(from: string, path: string): void {
    this.run ??= this.#begin();
    this.#shelves ??= new Shelves(this.#work, this.run);
    const { target } = this.#shelves.reserve(path);
    mkdirSync(raw(dirname(target)), { recursive: true });
    moveAnywhere(from, target);
    this.#count += 1;
  }

  close(): void {
    const { db, now } = this.#work;
    if (this.run === undefined) return;
    for (const batch of this.#shelves?.batches ?? []) settle(db, batch);
    refreshTotals(db, this.run);
    const why = this.#occasion === 'undone' ? 'had made before it was undone' : 'had written before it was stopped';
    const line = `Moved ${count(this.#count, 'file')} to quarantine that its run ${why}.`;
    endRun(db, this.run, { outcome: 'done', receipt: [line] }, now);
  }
}

type Made = Pick<ItemRow, 'op' | 'path' | 'kind' | 'staged'>;

/** A link that now stands on the way must not lead Undo elsewhere. */
function isStillThere({ path, kind }: Made): boolean {
  const stats = lstatIfExists(path);
  return stats !== undefined && kindOf(stats) === kind && canonical(dirname(path)) === dirname(path);
}

/** Each value goes back unless something else has changed it since. */
function alterBack({ op, path, staged }: Made): string | undefined {
  const { before = {}, after = {} }: StagedDetail = JSON.parse(staged ?? '{}');
  const now = readMetadata(path);
  const isAsLeft = (key: keyof typeof now): boolean =>
    [after[key], before[key]].some((value) => JSON.stringify(value) === JSON.stringify(now[key])) ||
    !(key in after) ||
    now[key] === null;
  const keys = Object.keys(before) as (keyof typeof now)[];
  try {
    writeMetadata(path, Object.fromEntries(keys.filter(isAsLeft).map((key) => [key, before[key]])));
  } catch (error) {
    // Only its owner can set a folder's date, so the run has not set it either.
    if (op !== 'dates' || !hasCode(error, 'EPERM', 'EACCES', 'ENOTSUP', 'ENOSYS')) throw error;
  }
  return op === 'dates' || keys.every(isAsLeft)
    ? undefined
    : 'it has been changed since, and keeps its present mode or date';
}

/** Whether a file that the run made is there, and has not been written since. */
export function isAsMade(item: Made): boolean {
  if (!isStillThere(item)) return false;
  const [[length, writtenAt], { mark, slack = 0 }] = [
    markOf(item.path),
    JSON.parse(item.staged ?? '{}') as StagedDetail,
  ];
  return length === mark?.[0] && Math.abs(writtenAt - mark[1]) <= slack;
}

/** Takes back a `create`, `attributes` or `dates`. Returns what the user must be told of it, with no full stop. */
export function unmake(item: Made, aside: SetAside, evenIfChanged = false): string | undefined {
  const { op, path, kind } = item;
  if (!isStillThere(item)) return op === 'dates' ? undefined : 'it is no longer where the run left it';
  if (op !== 'create') return alterBack(item);
  if (kind === 'folder') return removeIfEmpty(path) ? undefined : 'it holds something newer, so it stays';
  if (!evenIfChanged && !isAsMade(item)) return 'it has been changed since, so it stays';
  aside.put(path, path);
  return undefined;
}
