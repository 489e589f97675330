// Sets a stage for a chore, starts its script there, and hands the result to the Warden.

import { secretNamesOf } from '../../catalog/secrets.ts';
import { Refusal } from '../../common/errors.ts';
import type { Unknown } from '../../common/guard-answer.ts';
import { size } from '../../common/words.ts';
import { hiddenPaths, policyFor } from '../../effects/cage-policy.ts';
import { canClone } from '../../effects/stage/can-clone.ts';
import type { Look } from '../../effects/stage/reading.ts';
import {
  freeRoom,
  LEAST_FREE,
  notePulse,
  type Stage,
  type StageKind,
  type StageOrder,
} from '../../effects/stage/stage.ts';
import { keptPaths } from '../../effects/warden/keep-list.ts';
import { inWorker } from '../../effects/worker/in-worker.ts';
import type { Overlays } from '../../platform/cage/cage.ts';
import { withOriginals } from '../../platform/cage/view.ts';
import { appRoot } from '../../platform/host/app.ts';
import { lastLines } from '../../platform/process/output.ts';
import type { RunDeps } from '../deps.ts';
import { keptForCage } from '../kept-for-cage.ts';
import type { Execution, RunSpec, Staging } from '../script.ts';

export type StageDeps = Pick<RunDeps, 'host' | 'db' | 'clock' | 'cage' | 'secrets' | 'log'>;

/** Why there can be no stage, in words that fit after a colon. */
export type NoStage = Pick<Unknown, 'why'> & Partial<Pick<Unknown, 'next'>>;

export interface Scope extends Pick<StageOrder, 'roots' | 'closed'> {
  /** They name the hard links to kept files among what it touches. */
  keptLines: string[];
}

/** Where a real start of the script can write, and what it cannot there. */
export async function scopeOf(deps: StageDeps, spec: RunSpec): Promise<Scope> {
  const { paths, lines } = await keptForCage(deps, spec);
  const { writable, kept, hidden } = policyFor({ ...spec, host: deps.host, kept: paths, runFolder: '' });
  return { roots: writable, closed: [...kept, ...hidden.map(({ path }) => path)], keptLines: lines };
}

export async function overlaysOf({ host, cage }: Pick<StageDeps, 'host' | 'cage'>): Promise<Overlays | NoStage> {
  if (host.os === 'mac' || !cage.overlays) return { why: 'a Mac cannot try a script without changing files' };
  return cage.overlays(host.path.folders.join(':'));
}

export interface Staged {
  staging: Staging;
  execution: Execution;
  /** Set if the stage kept the script from doing what it would have. */
  unfit: NoStage | undefined;
}

export interface StageRequest extends Omit<StageOrder, 'kind'> {
  /** The kind to fall back on where there is no overlay. */
  otherwise: Exclude<StageKind, 'overlay'> | undefined;
  /** The most that the stage may take, if less than its drives have free. */
  mostBytes?: number | undefined;
  start(staging: Staging): Promise<Execution>;
}

/** A copy that is under way has no name yet, so only a drive's free room shows it. */
export function watchRoom(stage: Stage, mostBytes = Number.POSITIVE_INFINITY): () => string | undefined {
  const { path, elsewhere, kind } = stage;
  const places = (kind === 'clone' ? [] : [path, ...elsewhere]).map((place) => ({ place, atStart: freeRoom(place) }));
  let found: string | undefined;
  return () => {
    if (kind === 'clone') notePulse(stage);
    for (const { place, atStart } of places) {
      // A stage that is taken up again may have filled its drive, and its script must be able to clear that.
      const room = Math.min(mostBytes, Math.max(atStart - LEAST_FREE / 2, atStart / 2));
      if (atStart - freeRoom(place) > room) found ??= `It needed more than ${size(room)} of room.`;
    }
    return found;
  };
}

/** Returns the receipt that holds what the script wrote, if that had to be saved. */
export function closeStage(deps: StageDeps, stage: Stage, isApplied: boolean): Promise<number | undefined> {
  return inWorker(deps, 'closeStage', { stage, isApplied }).catch((error) => {
    deps.log(`${stage.path} stays until the next start`, error);
    return undefined;
  });
}

/** A stage and a quarantine each add to a path. */
export const TOO_DEEP: NoStage = { why: 'a path that it changes is too long' };

/** A program that finds the drive full may remove its half-written file before anyone looks, so its last words count too. */
function whyUnfit({ stage, overLimit }: Staging, { exit, output }: Execution): NoStage | undefined {
  const hasFailed = stage.kind !== 'clone' && exit.kind === 'exited' && exit.code !== 0;
  const lastWords = hasFailed ? output.trimEnd().split('\n').slice(-3).join() : '';
  if (overLimit() || /No space left on device|Disk quota exceeded|\bENOSPC\b/.test(lastWords))
    return {
      why: 'its drive has no room for both the old files and the new',
      next: 'Make room there, or let it run without Undo.',
    };
  return /File name too long|\bENAMETOOLONG\b/.test(lastWords) ? TOO_DEEP : undefined;
}

export async function setStage(deps: StageDeps, order: StageOrder): Promise<Stage | NoStage> {
  try {
    return await withOriginals(deps, (view) => inWorker(deps, 'setStage', { ...order, view }));
  } catch (error) {
    if (error instanceof Refusal) return { why: error.message };
    throw error;
  }
}

async function startOn(
  deps: StageDeps,
  { start, mostBytes, roots, closed, run, isIrreplaceable }: StageRequest,
  kind: StageKind,
  overlays?: Overlays,
): Promise<Staged | NoStage> {
  const stage = await setStage(deps, { kind, roots, closed, run, isIrreplaceable });
  if ('why' in stage) return stage;
  let execution: Execution;
  const staging = { stage, overlays, overLimit: watchRoom(stage, mostBytes) };
  try {
    execution = await start(staging);
  } catch (error) {
    // The script may have changed the real files by now, and then the next start records that from the clones.
    if (kind !== 'clone') await closeStage(deps, stage, false);
    throw error;
  }
  if (execution.exit.kind === 'not-started' && overlays) {
    await closeStage(deps, stage, false);
    return { why: `no overlay could be made (${lastLines(execution.output, 2)[0] ?? 'no cause was given'})` };
  }
  return { staging, execution, unfit: whyUnfit(staging, execution) };
}

/** Starts the script once, on the first kind of stage that can be had. The caller must close that stage. */
export async function startOnStage(deps: StageDeps, request: StageRequest): Promise<Staged | NoStage> {
  const overlays = await overlaysOf(deps);
  const first = 'why' in overlays ? overlays : await startOn(deps, request, 'overlay', overlays);
  if (!('why' in first) || !request.otherwise) return first;
  return canClone(request.roots) ? startOn(deps, request, request.otherwise) : withoutClones(first);
}

export const withoutClones = ({ why, next }: NoStage): NoStage => ({
  why: `${why}, and its drive makes no clones`,
  ...(next && { next }),
});

/** Gives `work` what the Warden needs to judge a stage. */
export function withLook<T>(
  deps: StageDeps,
  { chore, allowed, addsToKept = false }: Pick<RunSpec, 'chore' | 'allowed'> & { addsToKept?: boolean },
  stage: Stage,
  work: (look: Look) => Promise<T>,
): Promise<T> {
  const { host } = deps;
  const territory = {
    roots: stage.roots,
    matched: [],
    kept: keptPaths(host.folders),
    addsToKept,
    closed: [...hiddenPaths(host, chore, allowed), appRoot],
    looseNames: host.os === 'mac',
  };
  const hidden = deps.secrets.known(secretNamesOf(chore).length > 0);
  return withOriginals(deps, (view) => work({ stage, view, territory, name: chore.header.name, hidden }));
}
