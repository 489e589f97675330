// A stage lets a script that changes files itself be taken back. This is what is known of one, and where its files lie.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, statfsSync, statSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Refusal } from '../../common/errors.ts';
import { SECOND } from '../../common/time.ts';
import { size, tilde } from '../../common/words.ts';
import type { Layer, Layers } from '../../platform/cage/cage.ts';
import { isLinuxFilesystem, mountOf } from '../../platform/files/drive-traits.ts';
import { mounts } from '../../platform/files/mounts.ts';
import { lstatIfAllowed, lstatIfExists, namesIfAny, within } from '../../platform/files/paths.ts';
import { raw } from '../../platform/files/raw.ts';
import { removeIfEmpty, removeTree } from '../../platform/files/remove.ts';
import { replaceText } from '../../platform/files/text.ts';
import { homeRoot, rootFor } from '../quarantine/roots.ts';
import type { Work } from '../worker/work.ts';

const MOST_ROOTS = 100;
/** What a stage leaves free on each drive. */
export const LEAST_FREE = 20_000_000;
/** FAT keeps dates to two seconds, and a server has a clock of its own. */
export const COARSE_CLOCK: number = 2 * SECOND;

/**
 * - `overlay`: the script's writes go to the stage, and the real files change only when it is applied.
 * - `clone`: the script changes the real files, and the stage holds their clones from before it started.
 * - `copy`: the script works in a clone, under that clone's own path. Otherwise it is like an overlay.
 */
export type StageKind = 'overlay' | 'clone' | 'copy';

export interface StageOrder {
  kind: StageKind;
  /** The paths that the script may write to. */
  roots: string[];
  /** Kept and hidden paths. */
  closed: string[];
  /** Absent if the result will be thrown away. Such a stage leaves no trace on the drives of its roots. */
  run: number | undefined;
  /** What the script writes may exist nowhere else, since it has the network. */
  isIrreplaceable: boolean;
}

export interface StageLayer extends Layer {
  /** Stands for the quarantine, and like it mirrors the paths of what it holds. A file has none. */
  store: string | undefined;
  /** That of its root, when the stage was set. */
  inode: number;
}

export interface Stage extends StageOrder, Layers {
  layers: StageLayer[];
  /** Its folders on other drives. */
  elsewhere: string[];
  /** What has a later ctime was changed after the stage was set. */
  since: number;
  /** One of its drives may take names that differ in case or accents for one. */
  foldsNames: boolean;
}

export const stagesFolder = (data: string): string => join(data, 'stages');
const aboutFile = (path: string): string => join(path, 'stage.json');

export function freeRoom(path: string): number {
  const { bavail, bsize } = statfsSync(raw(path));
  return bavail * bsize;
}

/** Undefined if the engine was stopped before the stage had anything in it. */
export function readStage(path: string): Stage | undefined {
  return lstatIfExists(aboutFile(path)) && JSON.parse(readFileSync(aboutFile(path), 'utf8'));
}

const keptFile = (path: string): string => join(path, 'kept');

/** Has a stage that is not yet applied outlast the engine. `keeper` names the feature that must then close it. */
export function keepStage({ path }: Stage, keeper: string): void {
  replaceText(keptFile(path), keeper);
}

/** From now on it is like any run's stage, which the next start closes. */
export function releaseStage({ path }: Stage): void {
  rmSync(keptFile(path), { force: true });
}

function listStages(data: string): { path: string; keeper: string | undefined }[] {
  return namesIfAny(stagesFolder(data))
    .map((name) => join(stagesFolder(data), name))
    .map((path) => ({ path, keeper: lstatIfExists(keptFile(path)) && readFileSync(keptFile(path), 'utf8') }));
}

/** The paths of those that this keeper has kept. With none, of those that nobody has. */
export function stagesKeptBy(data: string, keeper: string | undefined): string[] {
  return listStages(data).flatMap((stage) => (stage.keeper === keeper ? stage.path : []));
}

export const isAway = ({ elsewhere }: Stage): boolean => elsewhere.some((place) => !lstatIfAllowed(dirname(place)));

/** While a script changes the real files, its stage notes that it is still going. After a kill that tells when it stopped. */
export function notePulse({ path }: Stage): void {
  utimesSync(aboutFile(path), new Date(), new Date());
}

export const lastPulse = ({ path }: Stage): number => statSync(aboutFile(path)).mtimeMs;

/** Makes a stage's folders, each on the drive of its root, so that applying it takes only renames. */
export function makeStage({ data, home }: Work, order: StageOrder, fill: (stage: Stage) => void): Stage {
  if (order.roots.length > MOST_ROOTS) throw new Refusal(`it touches more than ${MOST_ROOTS} paths`);
  const table = mounts();
  const points = new Set(table.map(({ path }) => path));
  mkdirSync(stagesFolder(data), { recursive: true, mode: 0o700 });
  const path = mkdtempSync(join(stagesFolder(data), 'stage-'));
  const foldsNames = order.roots.some((root) => !isLinuxFilesystem(mountOf(root, table)));
  const since = statSync(path).ctimeMs - (foldsNames && order.kind === 'overlay' ? COARSE_CLOCK : 0);
  const stage: Stage = { ...order, path, layers: [], elsewhere: [], since, foldsNames };
  try {
    for (const [at, root] of order.roots.entries()) {
      const [stats, mount] = [statSync(raw(root)), mountOf(root, table)];
      // Only Linux's own filesystems can take an overlay's writes.
      const isNear = order.run !== undefined && (order.kind !== 'overlay' || isLinuxFilesystem(mount));
      const quarantine = isNear ? rootFor(stats.isDirectory() ? root : dirname(root), data, points) : homeRoot(data);
      const place = quarantine === homeRoot(data) ? path : join(quarantine, basename(path));
      if (place !== path && !stage.elsewhere.includes(place)) stage.elsewhere.push(place);
      const part = (name: string): string | undefined =>
        stats.isDirectory() ? join(place, `${name}-${at}`) : undefined;
      const drive = `${stats.dev} ${mount?.path}`;
      const upper = join(place, `upper-${at}`);
      stage.layers.push({ root, upper, work: part('work'), store: part('store'), drive, inode: stats.ino });
    }
    replaceText(aboutFile(path), JSON.stringify(stage));
    for (const place of [path, ...stage.elsewhere]) {
      const free = freeRoom(dirname(place));
      if (free < LEAST_FREE)
        throw new Refusal(`the drive of ${tilde(dirname(place), home)} has only ${size(free)} free`);
      mkdirSync(raw(place), { recursive: true });
    }
    for (const { store } of stage.layers) if (store) mkdirSync(raw(store));
    fill(stage);
    return stage;
  } catch (error) {
    removeStage(stage);
    throw error;
  }
}

export function removeStage({ path, elsewhere }: Pick<Stage, 'path' | 'elsewhere'>): void {
  for (const place of elsewhere) {
    removeTree(place);
    removeIfEmpty(dirname(place));
  }
  removeTree(path);
}

export function layerOf({ layers }: Stage, path: string): StageLayer {
  const layer = layers.find(({ root }) => within(path, root));
  if (!layer) throw new Refusal(`${path} is not on the stage`);
  return layer;
}

/** Where a path of a root lies in its layer. */
export function inUpper(stage: Stage, path: string): string {
  const { upper, root } = layerOf(stage, path);
  return upper + path.slice(root.length);
}
