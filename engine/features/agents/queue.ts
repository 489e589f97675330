// Starts the agents of queued tasks, up to four at once, and takes up the tasks that a restart has cut off.

import type { AgentState } from '../../common/contract/agent-views.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { pauseEnds } from '../../runs/pause.ts';
import { explain } from '../../store/explain-error.ts';
import { getMeta, setMeta } from '../../store/meta.ts';
import { withdrawAsks } from './asks.ts';
import type { LiveTask } from './live.ts';
import { agentsOf, clearStall } from './live.ts';
import type { AgentEnding } from './protocol/agent-session.ts';
import type { TaskRow } from './tasks.ts';
import { taskRow, tasksWhere, updateTask } from './tasks.ts';

const MOST_AT_ONCE = 4;
/** An agent that brings the machine down must not be started for ever. */
const MOST_CUT_OFFS = 3;

async function work(deps: RunDeps, id: number, live: LiveTask, closing: AbortSignal): Promise<void> {
  const { db } = deps;
  const failed = (error: unknown): AgentEnding => ({ failure: explain(deps, error) });
  const { runAgent, readResult } = await import('./run-agent.ts');
  const { stop } = live;
  const signal = AbortSignal.any([stop.signal, closing]);
  const ending = signal.aborted ? {} : await runAgent(deps, taskRow(db, id), live, signal).catch(failed);
  const task = taskRow(db, id);
  // The next engine takes it up again. So does this one, if the user has said more just as the turn ended.
  const goesOn = closing.aborted || (!ending.failure && task.heard < task.said.length);
  if (goesOn && !stop.signal.aborted) {
    updateTask(deps, id, { state: 'queued', cutOffs: 0 });
    agentsOf(deps).wanted.add(id);
    return;
  }
  const [read] = await Promise.allSettled([readResult(deps, task)]);
  const unread = read.status === 'rejected' ? `Its changes cannot be read: ${explain(deps, read.reason)}` : undefined;
  const failure = ending.failure ?? unread;
  const state: AgentState = failure ? 'failed' : stop.signal.aborted ? stop.signal.reason : 'ready';
  const remark = [...new Set([failure, ending.remark])].filter(Boolean).join(' ') || null;
  const handBack = state === 'parked' ? null : (getMeta(db, 'handBacks') ?? 0) + 1;
  if (handBack) setMeta(db, 'handBacks', handBack);
  updateTask(deps, id, {
    state,
    remark,
    handBack,
    cutOffs: 0,
    result: read.status === 'fulfilled' ? read.value : null,
  });
  if (!handBack || closing.aborted) return;
  await (await import('./hand-back.ts')).handBack(deps, id);
  const now = taskRow(db, id);
  if (now.said.length > task.said.length && now.state === 'ready' && !stop.signal.aborted) enqueueTask(deps, id);
}

function begin(deps: RunDeps, id: number): LiveTask {
  const { live: running } = agentsOf(deps);
  const live: LiveTask = {
    stop: new AbortController(),
    ended: Promise.resolve(),
    interrupt: undefined,
    isStalled: false,
  };
  updateTask(deps, id, { state: 'working', remark: null, finding: null, handBack: null, result: null });
  running.set(id, live);
  live.ended = deps.active.inBackground((closing) =>
    work(deps, id, live, closing)
      .catch((error) => deps.log(`The end of task ${id} could not be recorded`, error))
      .finally(() => {
        running.delete(id);
        deps.changed();
        startQueued(deps);
      }),
  );
  return live;
}

function startQueued(deps: RunDeps): void {
  const { live, wanted } = agentsOf(deps);
  for (const id of wanted) {
    if (live.size >= MOST_AT_ONCE || deps.active.closing) return;
    if (live.has(id)) continue;
    wanted.delete(id);
    if (taskRow(deps.db, id).state === 'queued') begin(deps, id);
  }
}

export function enqueueTask(deps: RunDeps, id: number): void {
  updateTask(deps, id, { state: 'queued', handBack: null });
  agentsOf(deps).wanted.add(id);
  startQueued(deps);
}

/** A task that is not running takes the same way, so that its draft is read, but its agent is not started. */
export async function haltAgent(deps: RunDeps, id: number, state: 'stopped' | 'parked'): Promise<void> {
  const { live, wanted } = agentsOf(deps);
  wanted.delete(id);
  const { stop, ended } = live.get(id) ?? begin(deps, id);
  stop.abort(state);
  await ended;
  // The user had said more while its last result was being posted.
  const isLeftQueued = taskRow(deps.db, id).state === 'queued' && !wanted.has(id) && !live.has(id);
  if (isLeftQueued && !deps.active.closing) await haltAgent(deps, id, state);
}

/** Its engine was killed. What it had put before the user is no longer open. */
export function forgetCutOff(deps: RunDeps, { id }: TaskRow): void {
  withdrawAsks(deps, id);
  clearStall(deps, id);
}

/** For each tick. */
export function resumeTasks(deps: RunDeps): void {
  const { live, wanted } = agentsOf(deps);
  if (pauseEnds(deps) !== undefined) return;
  for (const task of tasksWhere(deps.db, `state IN ('queued', 'working')`)) {
    const { id, state, cutOffs } = task;
    if (live.has(id) || wanted.has(id)) continue;
    forgetCutOff(deps, task);
    if (state === 'working' && cutOffs >= MOST_CUT_OFFS) {
      const remark = `Aromba has ended under it ${cutOffs + 1} times in a row, so it was not started again.`;
      updateTask(deps, id, { state: 'parked', remark, cutOffs: 0 });
    } else {
      if (state === 'working') updateTask(deps, id, { cutOffs: cutOffs + 1 });
      enqueueTask(deps, id);
    }
  }
}
