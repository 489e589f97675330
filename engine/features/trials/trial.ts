// A trial runs any command on a stage, and shows what it changed. Its changes are made only if the user applies them.

import type { Chore } from '../../catalog/chore.ts';
import { allowances } from '../../catalog/fields.ts';
import { TRIAL } from '../../common/contract/facts.ts';
import type { Run } from '../../common/contract/views.ts';
import { Refusal } from '../../common/errors.ts';
import { tilde } from '../../common/words.ts';
import type { Stage } from '../../effects/stage/stage.ts';
import { releaseStage } from '../../effects/stage/stage.ts';
import { countChanges, deedsOf } from '../../effects/stage/summary.ts';
import { inWorker } from '../../effects/worker/in-worker.ts';
import { lstatIfAllowed } from '../../platform/files/paths.ts';
import { runsFolder } from '../../platform/host/folders.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { outcomeOf } from '../../runs/ending.ts';
import { runRow, runView } from '../../runs/receipts.ts';
import { discardRunFolder, makeRunFolder } from '../../runs/run-folder.ts';
import { type RunSpec, runScript } from '../../runs/script.ts';
import { applyAndClose } from '../../runs/stage/staged-run.ts';
import { closeStage, type Staged, scopeOf, startOnStage, withLook } from '../../runs/stage/staging.ts';
import { blockedWrites } from '../../runs/stage/verdict.ts';
import { standInChore } from '../../runs/stand-in.ts';
import { track } from '../../runs/track.ts';
import { beginRun, type Ending, setRehearsal } from '../../store/runs.ts';

export interface TrialRequest {
  folder: string;
  command: string;
  network: boolean;
}

/** Who a trial is for. */
export interface Holder {
  /** What its preview is recorded under. */
  id: string;
  /** The most that its stage may take. */
  mostBytes?: number;
  /** Its whole difference is stored, for the user to read. */
  isForReview?: boolean;
  /** Called before the start, with the run's folder. */
  prepare(runFolder: string): void | Promise<void>;
  /** Takes over the stage of a trial that has changed something. */
  hold(run: number, stage: Stage): void;
}

export function trialChore(deps: RunDeps, name: string, { folder, command, network }: TrialRequest): Chore {
  const { host } = deps;
  if (command.trim() === '') throw new Refusal('Give a command to try.');
  if (command.includes('\0')) throw new Refusal('A command must not hold a NUL character.');
  const chore = standInChore(deps, {
    id: TRIAL,
    name,
    fields: ['verb: fix', 'touches: {dir}', 'params: dir=~ cmd=true', ...(network ? ['allow: network'] : [])],
    source: 'mine',
    script: 'cd -- "$P_dir" && exec "$BASH" -c "$P_cmd" bash',
    params: { dir: folder, cmd: command },
  });
  if (!lstatIfAllowed(chore.params.dir ?? '')?.isDirectory())
    throw new Refusal(`${tilde(folder, host.home)} is not a folder that can be reached.`);
  if (chore.obstacle) throw new Refusal(chore.obstacle.sentence);
  return chore;
}

async function describe(deps: RunDeps, spec: RunSpec, staged: Staged, holder: Holder): Promise<[Ending, number]> {
  const { run, chore } = spec;
  const { staging, execution, unfit } = staged;
  const { output } = execution;
  if (unfit) return [{ outcome: 'failed', reason: `It cannot be tried, since ${unfit.why}.`, output }, 0];
  const ending = outcomeOf(chore, execution);
  if (ending.outcome === 'cancelled') return [{ ...ending, output }, 0];
  const { isForReview = false } = holder;
  const summary = await withLook(deps, spec, staging.stage, (look) =>
    inWorker(deps, 'inspectStage', { ...look, run, isForReview, isHeld: true, isFinal: false, wantsSums: false }),
  );
  const changes = countChanges(summary);
  const said = changes > 0 ? `It ${deedsOf(summary)}. None of that has been applied.` : 'It changed nothing.';
  const warnings = blockedWrites(output);
  const extent = ending.outcome === 'done' ? 'whole' : 'partial';
  setRehearsal(deps.db, run, { extent, summary: said, warnings, destroys: false, changes, taken: summary.taken });
  return [{ ...ending, receipt: [said, ...summary.lines, ...warnings], output }, changes];
}

async function perform(deps: RunDeps, spec: RunSpec, holder: Holder): Promise<Ending> {
  const { roots, closed } = await scopeOf(deps, spec);
  const folder = tilde(spec.chore.params.dir ?? '', deps.host.home);
  if (roots.length === 0) throw new Refusal(`${folder} is on the keep list, or closed to scripts.`);
  const staged = await startOnStage(deps, {
    roots,
    closed,
    run: spec.run,
    otherwise: 'copy',
    mostBytes: holder.mostBytes,
    // Nothing is kept of what the user discards.
    isIrreplaceable: false,
    async start(staging) {
      const runFolder = makeRunFolder(runsFolder(deps.host.folders), spec.chore);
      try {
        await holder.prepare(runFolder.path);
        spec.progress({ step: 'Running', done: 0, total: 0 });
        return await runScript(deps, spec, runFolder, [], staging);
      } finally {
        await discardRunFolder(deps, runFolder.path);
      }
    },
  });
  if ('why' in staged)
    throw new Refusal(`Nothing can be tried in ${folder}: ${staged.why}. ${staged.next ?? ''}`.trim());
  let isHeld = false;
  try {
    const [ending, changes] = await describe(deps, spec, staged, holder);
    if (changes > 0) holder.hold(spec.run, staged.staging.stage);
    isHeld = changes > 0;
    return ending;
  } finally {
    if (!isHeld) await closeStage(deps, staged.staging.stage, false);
  }
}

/** Returns the id of its run. That is a preview, whose rehearsal has the changes. */
export function beginTrial(deps: RunDeps, chore: Chore, holder: Holder): number {
  deps.active.refuseIfClosing();
  const allowed = allowances(chore.header);
  const row = { chore: holder.id, name: chore.header.name, fingerprint: chore.fingerprint };
  const networked = allowed.includes('network');
  const run = beginRun(deps.db, { ...row, networked, dry: true, origin: 'user' }, deps.clock.now());
  const start = { run, chore, dry: false, allowed, input: {} };
  track(deps, run, chore, { dry: true }, (control) => perform(deps, { ...start, ...control }, holder));
  return run;
}

/** What goes into the receipt of a stage that is applied, besides its changes. */
export interface Remarks {
  lines: string[];
  output: string;
}

/** Has the Warden apply a stage, as a run of its own. Returns as soon as that run exists. */
export function beginApplying(deps: RunDeps, chore: Chore, stage: Stage, { lines, output }: Remarks): Run {
  const row = { chore: chore.id, name: chore.header.name, fingerprint: chore.fingerprint, touched: chore.present };
  const run = beginRun(deps.db, { ...row, origin: 'user' }, deps.clock.now());
  track(deps, run, chore, { dry: false }, async ({ progress }): Promise<Ending> => {
    const spec = { run, chore, progress, allowed: allowances(chore.header) };
    releaseStage(stage);
    const applied = await applyAndClose(deps, spec, stage, { brake: undefined, approved: true });
    if ('kind' in applied) return { outcome: 'failed', reason: applied.sentence, output };
    return {
      outcome: applied.failure ? 'failed' : 'done',
      reason: applied.failure,
      receipt: [...applied.lines, ...lines],
      output,
    };
  });
  return runView(deps, runRow(deps, run));
}
