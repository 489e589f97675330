// One start of a task's agent: in the cage, on the task's stage, until its turn has ended. Then the stage is read.

import { basename } from 'node:path';
import type { Chore } from '../../catalog/chore.ts';
import { allowances } from '../../catalog/fields.ts';
import type { AgentResult } from '../../common/contract/agent-views.ts';
import { Refusal } from '../../common/errors.ts';
import { SECOND } from '../../common/time.ts';
import { tilde } from '../../common/words.ts';
import { canClone } from '../../effects/stage/can-clone.ts';
import type { Stage } from '../../effects/stage/stage.ts';
import { keepStage } from '../../effects/stage/stage.ts';
import { countChanges, deedsOf } from '../../effects/stage/summary.ts';
import { inWorker } from '../../effects/worker/in-worker.ts';
import { runsFolder } from '../../platform/host/folders.ts';
import type { Host } from '../../platform/host/host.ts';
import { runOutside } from '../../platform/host/program.ts';
import { idleLive } from '../../runs/bare.ts';
import type { RunDeps } from '../../runs/deps.ts';
import type { Executor } from '../../runs/executors/executor.ts';
import { discardRunFolder, makeRunFolder } from '../../runs/run-folder.ts';
import { type RunSpec, runScript, type Staging } from '../../runs/script.ts';
import { listSeen } from '../../runs/stage/seen.ts';
import { overlaysOf, scopeOf, setStage, watchRoom, withLook, withoutClones } from '../../runs/stage/staging.ts';
import { beginRun, endRun, setRehearsal } from '../../store/runs.ts';
import { reviewOf } from '../trials/review.ts';
import { AgentHome } from './agent-home.ts';
import type { LiveTask } from './live.ts';
import type { AgentEnding } from './protocol/agent-session.ts';
import { AgentSession } from './protocol/agent-session.ts';
import { programOf } from './registry.ts';
import { seclude } from './seclusion.ts';
import { stageOfTask, taskChore } from './task-chore.ts';
import type { TaskRow } from './tasks.ts';
import { AGENT, updateTask } from './tasks.ts';

const MOST_CHANGES = 1000;

/** A preview that has ended, which the stage's changes can be recorded under. */
function recordPreview({ db, clock }: RunDeps, { header }: Chore): number {
  return db.transaction(() => {
    const run = beginRun(
      db,
      { chore: AGENT, name: header.name, dry: true, networked: true, origin: 'user' },
      clock.now(),
    );
    endRun(db, run, { outcome: 'done' }, clock.now());
    return run;
  });
}

async function newStage(deps: RunDeps, task: TaskRow, spec: RunSpec): Promise<Stage> {
  const where = tilde(task.folder, deps.host.home);
  const { roots, closed } = await scopeOf(deps, spec);
  if (roots.length === 0) throw new Refusal(`${where} is on the keep list, or closed to scripts.`);
  const order = { roots, closed, run: recordPreview(deps, spec.chore), isIrreplaceable: true };
  const overlays = await overlaysOf(deps);
  let stage = 'why' in overlays ? overlays : await setStage(deps, { ...order, kind: 'overlay' });
  if ('why' in stage) stage = canClone(roots) ? await setStage(deps, { ...order, kind: 'copy' }) : withoutClones(stage);
  if ('why' in stage) throw new Refusal(`No draft of ${where} can be made: ${stage.why}. ${stage.next ?? ''}`.trim());
  keepStage(stage, AGENT);
  updateTask(deps, task.id, { stage: basename(stage.path) });
  return stage;
}

async function stagingFor(deps: RunDeps, task: TaskRow, spec: RunSpec): Promise<Staging> {
  const stage = stageOfTask(deps, task) ?? (await newStage(deps, task, spec));
  const overlays = stage.kind === 'overlay' ? await overlaysOf(deps) : undefined;
  if (overlays && 'why' in overlays) throw new Refusal(`Its draft cannot be opened: ${overlays.why}.`);
  return { stage, overlays, overLimit: watchRoom(stage) };
}

/** Only who the user is, for the commits that the agent may make. */
async function gitIdentity(host: Host): Promise<string> {
  const command = ['git', 'config', '--global', '--includes', '--get-regexp', '^user\\.(name|email)$'];
  const { stdout } = await runOutside(host, command, { timeout: 5 * SECOND, bytes: 10_000 });
  const lines = [...stdout.toString().matchAll(/^user\.(\w+) (.*)$/gm)];
  return `[user]\n${lines.map(([, key, value]) => `\t${key} = ${JSON.stringify(value)}\n`).join('')}`;
}

export async function runAgent(
  deps: RunDeps,
  task: TaskRow,
  live: LiveTask,
  signal: AbortSignal,
): Promise<AgentEnding> {
  const { host } = deps;
  const { setup, folder } = task;
  if (!programOf(host, setup.command))
    throw new Refusal(`${setup.name} cannot be started, since this machine has no ${setup.command[0]}.`);
  const chore = taskChore(deps, task);
  if (chore.obstacle) throw new Refusal(chore.obstacle.sentence);
  const home = new AgentHome(host, task);
  let session: AgentSession | undefined;
  const executor: Executor = {
    listFiles: () => ({}),
    checkText: async () => [],
    describeEnding: () => [],
    confine: seclude(host, setup, folder, home.path),
    openSession(_, start, how) {
      session = new AgentSession(deps, start, how, { task, live, home });
      return session;
    },
  };
  const control = { signal, progress: () => undefined, live: idleLive('Working') };
  const spec: RunSpec = {
    run: 0,
    chore,
    dry: false,
    allowed: allowances(chore.header),
    input: {},
    executor,
    ...control,
  };
  const staging = await stagingFor(deps, task, spec);
  home.prepare(await gitIdentity(host));
  const runFolder = makeRunFolder(runsFolder(host.folders), chore);
  await runScript(deps, spec, runFolder, [], staging).finally(() => discardRunFolder(deps, runFolder.path));
  return session?.ending ?? {};
}

/** What the agent has changed so far. Null if it has no stage. It must not be running. */
export async function readResult(deps: RunDeps, task: TaskRow): Promise<AgentResult | null> {
  const stage = stageOfTask(deps, task);
  if (!stage) return null;
  const chore = taskChore(deps, task);
  const trial = recordPreview(deps, chore);
  const tokens = new AgentHome(deps.host, task).listTokens();
  const found = await withLook(deps, { chore, allowed: allowances(chore.header) }, stage, (look) =>
    inWorker(deps, 'inspectStage', {
      ...look,
      hidden: [...look.hidden, ...tokens],
      run: trial,
      isForReview: true,
      isHeld: true,
      isFinal: false,
      wantsSums: false,
    }),
  );
  const total = countChanges(found);
  const summary = [total > 0 ? `In its draft it ${deedsOf(found)}.` : 'It changed nothing.', ...found.lines].join(' ');
  setRehearsal(deps.db, trial, {
    extent: 'whole',
    summary,
    warnings: [],
    destroys: false,
    changes: total,
    taken: found.taken,
  });
  const changes = listSeen(deps, { id: trial, after: 0, limit: MOST_CHANGES }).map(
    ({ op, path, target, kind, bytes }) => ({ op, path, target, kind, bytes }),
  );
  return { trial, summary, changes, review: reviewOf(deps, trial) };
}
