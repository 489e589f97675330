// The end of a task: its changes are applied through the Warden, or discarded.

import { basename, join } from 'node:path';
import type { Chore } from '../../catalog/chore.ts';
import { allowances } from '../../catalog/fields.ts';
import { agentStateInWords, isAtRest, isUnderWay } from '../../common/agent-words.ts';
import type { AgentTask } from '../../common/contract/agent-views.ts';
import type { RunDetail } from '../../common/contract/views.ts';
import { Refusal } from '../../common/errors.ts';
import { DAY } from '../../common/time.ts';
import type { Stage } from '../../effects/stage/stage.ts';
import { isAway, readStage, releaseStage, stagesFolder, stagesKeptBy } from '../../effects/stage/stage.ts';
import { inWorker } from '../../effects/worker/in-worker.ts';
import { namesIfAny } from '../../platform/files/paths.ts';
import { removeTree } from '../../platform/files/remove.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { forgetRuns } from '../../runs/history/retention.ts';
import { showRun } from '../../runs/receipts.ts';
import { discardRunFolder } from '../../runs/run-folder.ts';
import { closeStage, withLook } from '../../runs/stage/staging.ts';
import { getRun } from '../../store/runs.ts';
import { addMessage } from '../assistant/conversations.ts';
import { beginApplying } from '../trials/trial.ts';
import { AgentHome, agentsFolder, taskFolder } from './agent-home.ts';
import { haltTask } from './dispatch.ts';
import { agentsOf } from './live.ts';
import { stageOfTask, taskChore } from './task-chore.ts';
import type { TaskRow } from './tasks.ts';
import { AGENT, forgetEndedTasks, OPEN, resultOfTask, taskRow, tasksWhere, updateTask } from './tasks.ts';
import { showTask } from './views.ts';

const ENDED_TASK_LASTS = 30 * DAY;
const CUT_OFF = 'Undo takes back what was applied, and the rest of what the agent wrote goes to quarantine.';

export interface Application {
  id: number;
  /** The `trial` of the result that the user has read. */
  trial: number;
  /** The user has been shown its cautions. */
  despiteCautions: boolean;
}

/** A task that has just come to rest may still be posting its result. */
async function resultPosted(deps: RunDeps, id: number): Promise<void> {
  if (isAtRest(taskRow(deps.db, id).state)) await agentsOf(deps).live.get(id)?.ended;
}

function restingTask(deps: RunDeps, id: number): TaskRow {
  deps.active.refuseIfClosing();
  const task = taskRow(deps.db, id);
  if (isAtRest(task.state) && !agentsOf(deps).live.has(id)) return task;
  const advice = isUnderWay(task.state)
    ? 'is still under way. Stop it first'
    : `is over: ${agentStateInWords(showTask(deps, id)).toLowerCase()}`;
  throw new Refusal(`Task ${id} ${advice}.`);
}

/** Its home holds a copy of the login, so that goes at once. */
async function removeHome(deps: RunDeps, task: TaskRow): Promise<void> {
  new AgentHome(deps.host, task).returnRenewals();
  await discardRunFolder(deps, taskFolder(deps.host, task.id));
}

function noteEnd(deps: RunDeps, { id }: TaskRow, text: string): void {
  const { conversation } = taskRow(deps.db, id);
  if (conversation !== null) addMessage(deps, conversation, { role: 'note', text, attached: text });
}

/** Goes by its run, which has ended. */
function concludeApplying(deps: RunDeps, id: number): void {
  const task = taskRow(deps.db, id);
  const run = getRun(deps.db, task.run ?? 0) && showRun(deps, task.run ?? 0);
  const isApplied = run?.outcome === 'done';
  const lines = run
    ? [run.summary, ...run.receipt.filter((line) => !run.summary.includes(line))]
    : ['Aromba stopped before it had begun.'];
  const said = [...lines, ...(!run || run.outcome === 'interrupted' ? [CUT_OFF] : [])].join(' ');
  updateTask(deps, id, { state: isApplied ? 'applied' : 'unapplied', remark: isApplied ? null : said });
  noteEnd(deps, task, `Task ${id} ${isApplied ? 'was applied' : 'could not be applied'}. ${said}`);
}

interface Checked {
  task: TaskRow;
  stage: Stage;
  chore: Chore;
  cautions: string[];
}

function checkApplication(deps: RunDeps, { id, trial, despiteCautions }: Application): Checked {
  const task = restingTask(deps, id);
  const [result, stage] = [resultOfTask(deps.db, id), stageOfTask(deps, task)];
  if (stage && !result) throw new Refusal(`The changes of task ${id} have not been read. Resume it to get them.`);
  if (!stage || !result || result.changes.length === 0) throw new Refusal(`Task ${id} has no changes to apply.`);
  if (result.trial !== trial) throw new Refusal(`Task ${id} has gone on since you read its changes. Read them again.`);
  const { cautions } = result.review;
  if (cautions.length > 0 && !despiteCautions)
    throw new Refusal(`${cautions.join(' ')} Nothing was applied. Read those changes first.`);
  return { task, stage, cautions, chore: taskChore(deps, task) };
}

/** A run that fails closes its stage. So what can be known beforehand, such as a folder that is now on the keep list, is refused first. */
async function refuseIfUnfit(deps: RunDeps, { stage, chore }: Checked): Promise<void> {
  await withLook(deps, { chore, allowed: allowances(chore.header) }, stage, (look) =>
    inWorker(deps, 'inspectStage', { ...look, run: undefined, isFinal: false, wantsSums: false }),
  ).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(`Nothing was applied, since ${error.message}. The draft stays as it is.`, { cause: error });
  });
}

/** Resolves with the run, once the Warden has done its work. */
export async function applyTask(deps: RunDeps, application: Application): Promise<RunDetail> {
  await resultPosted(deps, application.id);
  const checked = checkApplication(deps, application);
  await deps.active.inBackground(() => refuseIfUnfit(deps, checked));
  const { id } = application;
  // The user may have acted on it meanwhile.
  const { task, stage, chore, cautions } = checkApplication(deps, application);
  const { id: run } = deps.db.transaction(() => {
    const begun = beginApplying(deps, chore, stage, { lines: cautions, output: task.progress.text });
    updateTask(deps, id, { state: 'applying', run: begun.id, handBack: null });
    return begun;
  });
  await deps.active.inBackground(async () => {
    await deps.active.ended(run);
    concludeApplying(deps, id);
    await removeHome(deps, task);
  });
  return showRun(deps, run);
}

/** The files that the agent wrote go to quarantine, since they may exist nowhere else. */
export async function discardTask(deps: RunDeps, id: number): Promise<AgentTask> {
  if (isUnderWay(taskRow(deps.db, id).state)) await haltTask(deps, id, 'parked');
  await resultPosted(deps, id);
  const task = restingTask(deps, id);
  const stage = task.stage === null ? undefined : readStage(join(stagesFolder(deps.host.folders.data), task.stage));
  updateTask(deps, id, { state: 'discarded', handBack: null, remark: null });
  await deps.active.inBackground(async () => {
    if (stage) releaseStage(stage);
    const saved = stage && !isAway(stage) ? await closeStage(deps, stage, false) : undefined;
    const remark = `Your files are as they were.${saved === undefined ? '' : ' What it wrote is in quarantine.'}`;
    updateTask(deps, id, { remark });
    noteEnd(deps, task, `Task ${id} was discarded. ${remark}`);
    await removeHome(deps, task);
  });
  return showTask(deps, id);
}

/** Puts right what a kill has left, and forgets the tasks that ended long ago. */
export async function tidyTasks(deps: RunDeps): Promise<void> {
  const { db, host, clock, active } = deps;
  for (const { id, run } of tasksWhere(db, `state = 'applying'`))
    if (!active.runs.has(run ?? 0)) concludeApplying(deps, id);
  forgetEndedTasks(db, clock.now() - ENDED_TASK_LASTS);
  if (agentsOf(deps).live.size > 0) return;
  const open = tasksWhere(db, OPEN);
  const stages = stagesKeptBy(host.folders.data, AGENT).filter(
    (path) => !open.some(({ stage }) => stage === basename(path)),
  );
  const homes = namesIfAny(agentsFolder(host)).filter((name) => !open.some(({ id }) => String(id) === name));
  const previews =
    open.length > 0
      ? []
      : db.all<{ id: number }>('SELECT id FROM runs WHERE chore = ? AND dry', AGENT).map(({ id }) => id);
  for (const name of homes) removeTree(join(agentsFolder(host), name));
  for (const stage of stages.flatMap((path) => readStage(path) ?? []))
    if (!isAway(stage)) await closeStage(deps, stage, false);
  if (previews.length > 0) await forgetRuns(db, previews);
}
