// The Warden's look at a stage before it is applied: which of the user's files must stay as they are.

import { dirname } from 'node:path';
import { Refusal } from '../../common/errors.ts';
import type { Unknown } from '../../common/guard-answer.ts';
import { tilde } from '../../common/words.ts';
import { type Measure, measure } from '../../platform/files/measure.ts';
import { PathSet } from '../../platform/files/path-set.ts';
import { lstatIfExists, within } from '../../platform/files/paths.ts';
import type { Restoration } from '../../store/restorations.ts';
import { Bounds, type Territory } from '../warden/bounds.ts';
import { resolveKept } from '../warden/kept-paths.ts';
import { RestoredItems } from '../warden/restored.ts';
import { UseGuard } from '../warden/use-guard.ts';
import type { Work } from '../worker/work.ts';
import type { Difference } from './difference.ts';
import type { Shown } from './shown.ts';
import type { Stage } from './stage.ts';

export interface Judgement {
  /** What is to be done of the script's changes. */
  difference: Difference;
  /** Why each original that the script removed, moved or altered is left alone. */
  left: Map<string, string>;
  /** Those of them that were to move. */
  staying: Set<string>;
  /** Of each original that was to be removed or moved. */
  measures: Map<string, Measure>;
  /** What the user has brought back earlier, and it takes again. */
  retaken: string[];
  /** Set if it takes something, and what is in use could not be told. */
  unknownUse: Unknown | undefined;
}

export function judge(
  { db, home }: Work,
  stage: Stage,
  whole: Difference,
  territory: Territory,
  view: string,
  shown?: Shown,
): Judgement {
  const bounds = new Bounds(territory, resolveKept({ entries: territory.kept, roots: territory.roots, view }, home));
  const restored = new RestoredItems(db);
  const left = new Map(whole.vanished.map((origin) => [origin, 'it was removed during the run']));
  const [measures, retaken, steady] = [new Map<string, Measure>(), [] as string[], new Map<string, boolean>()];
  const changed = `it was changed during ${stage.foldsNames ? 'or just before ' : ''}the run`;
  let use: UseGuard | undefined;

  /**
   * A rename moves a folder's ctime but not its date, and so does a new mode or another run's setting of its date. Only
   * a rename also changes the folder above.
   */
  const isSameFolder = (folder: string): boolean => {
    const stats = lstatIfExists(folder);
    if (!stats?.isDirectory()) return false;
    const layer = stage.layers.find(({ root }) => root === folder);
    if (layer) return stats.ino === layer.inode;
    if (stats.ctimeMs <= stage.since || stats.ctimeMs === stats.mtimeMs) return true;
    return (lstatIfExists(dirname(folder))?.ctimeMs ?? Number.POSITIVE_INFINITY) <= stage.since;
  };

  /** Whether a path still leads through the folders that the script saw. */
  const isSteady = (folder: string): boolean => {
    if (!stage.roots.some((root) => within(folder, root))) return true;
    if (!steady.has(folder)) steady.set(folder, isSameFolder(folder) && isSteady(dirname(folder)));
    return steady.get(folder) === true;
  };

  /** Says whether an original is there and may leave its place. */
  const mayLeave = (origin: string, isRemoved: boolean): boolean => {
    if (!lstatIfExists(origin)) return false;
    use ??= new UseGuard();
    const met: Restoration[] = [];
    const backdate = restored.concerns(origin) ? restored : undefined;
    const found = measure(origin, {
      view,
      isOpen: use.isOpen,
      backdate: (path, stats) => backdate?.backdate(path, stats, met),
    });
    measures.set(origin, found);
    const inUse = use.check(origin, found.isOpen, undefined);
    const why =
      bounds.keeping(origin) ??
      bounds.untakeable(origin, origin) ??
      (inUse.kind === 'unsafe' ? inUse.why : undefined) ??
      // A move takes the change along.
      (!isSteady(dirname(origin)) || (isRemoved && found.changedAt > stage.since) ? changed : undefined) ??
      (isRemoved ? found.obstacle : undefined) ??
      shown?.whyStays(origin, isRemoved);
    if (why) left.set(origin, why);
    else if (met.length > 0) retaken.push(origin);
    return !why;
  };

  const staying = new Set<string>();
  const entries = whole.entries.flatMap((entry) => {
    const { origin, isMoved, kind, metadata } = entry;
    if (shown?.isStale(entry)) return [];
    if (kind === 'folder' && origin !== undefined && lstatIfExists(origin)?.isDirectory() === false)
      throw new Refusal(`${tilde(origin, home)} was replaced meanwhile`);
    if (((origin === undefined && !territory.addsToKept) || isMoved) && bounds.keepsOut(dirname(entry.path)))
      throw new Refusal(`it writes in ${tilde(dirname(entry.path), home)}, which is on the keep list`);
    if (origin === undefined) return entry;
    const stats = lstatIfExists(origin);
    if (!stats) {
      if (kind === 'folder') throw new Refusal(`${tilde(origin, home)} was moved or removed meanwhile`);
      left.set(origin, 'it was removed during the run');
      return [];
    }
    if (isMoved && !mayLeave(origin, false)) staying.add(origin);
    const why = bounds.keepsOut(origin)
      ? bounds.keeping(origin)
      : (stats.ctimeMs > stage.since || !isSteady(dirname(origin))) && changed;
    if (!why) return entry;
    if ('mode' in metadata || 'xattrs' in metadata) left.set(origin, `${why}, so its mode and attributes stay`);
    return { ...entry, metadata: {} };
  });
  const present = new Set(entries.map(({ origin }) => origin));
  const held = new PathSet(staying);
  const unreplaced = new Set(
    whole.entries.flatMap(
      ({ origin = '', replaces }) => ((staying.has(origin) || !present.has(origin)) && origin && replaces) || [],
    ),
  );
  const removed = whole.removed.filter((origin) => {
    if (!mayLeave(origin, true)) return false;
    if (unreplaced.has(origin)) left.set(origin, 'what was to take its place has not moved');
    if (held.heldBy(origin)) left.set(origin, 'it holds something that stays');
    return !left.has(origin);
  });
  return { difference: { ...whole, entries, removed }, left, staying, measures, retaken, unknownUse: use?.unknown };
}
