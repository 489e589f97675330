// What the user does with a task until it is handed back: start it, say more, stop, park and resume it.

import { isAbsolute, resolve } from 'node:path';
import { agentStateInWords, isAtRest, isHandedBack, isUnderWay } from '../../common/agent-words.ts';
import type { AgentRequest, AgentSetup, AgentTask } from '../../common/contract/agent-views.ts';
import { Refusal } from '../../common/errors.ts';
import { count, shorten, tilde } from '../../common/words.ts';
import { canonical, lstatIfAllowed, within } from '../../platform/files/paths.ts';
import { expandHome } from '../../platform/host/host.ts';
import { allSecrets } from '../../platform/host/sensitive.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { areaSettings } from '../assistant/area-settings.ts';
import { areaNamed } from '../assistant/areas.ts';
import { addMessage, beginConversation } from '../assistant/conversations.ts';
import { settingsOfAgents } from './known-agents.ts';
import { agentsOf } from './live.ts';
import { enqueueTask, forgetCutOff, haltAgent } from './queue.ts';
import { agentNamed } from './registry.ts';
import type { TaskRow } from './tasks.ts';
import { addTask, nameOfTask, taskRow, updateTask } from './tasks.ts';
import { countTasks, showTask } from './views.ts';

const MOST_OPEN = 50;
const TEXT_LENGTH = 20_000;

function readOrder(deps: RunDeps, given: string): string {
  const text = deps.secrets.hide(given.trim());
  if (text === '') throw new Refusal('Say what the agent is to do.');
  if (text.length > TEXT_LENGTH)
    throw new Refusal(`What you tell an agent may have at most ${count(TEXT_LENGTH, 'character')}.`);
  return text;
}

/** A folder that holds the agents' own settings would let one prepare something that later runs uncaged. */
function readFolder({ host }: RunDeps, given: string): string {
  // A name can end in a space.
  const whole = expandHome(given.trimStart(), host);
  const expanded = isAbsolute(whole) && lstatIfAllowed(whole) ? whole : expandHome(given.trim(), host);
  if (!isAbsolute(expanded)) throw new Refusal(`A folder starts with ~/ or /, not "${shorten(given, 80)}".`);
  const folder = canonical(resolve(expanded));
  const where = tilde(folder, host.home);
  if (!lstatIfAllowed(folder)?.isDirectory()) throw new Refusal(`${where} is not a folder that can be reached.`);
  if (within(host.home, folder))
    throw new Refusal("An agent gets one project's folder, and not your whole home folder.");
  const settings = settingsOfAgents(host);
  const own = settings.find((each) => within(each, folder) || within(folder, each));
  if (own)
    throw new Refusal(
      `An agent cannot work in ${where}, since ${tilde(own, host.home)} holds an agent's own settings.`,
    );
  if ([...Object.values(host.folders), ...allSecrets(host)].some((each) => within(folder, each)))
    throw new Refusal(`${where} is Aromba's own or holds keys, and is closed to agents.`);
  return folder;
}

/** The request as it would be started. It refuses one that cannot be. */
export function checkRequest(
  deps: RunDeps,
  { agent, folder, task }: AgentRequest,
): AgentRequest & { setup: AgentSetup } {
  return { agent, setup: agentNamed(deps, agent), folder: readFolder(deps, folder), task: readOrder(deps, task) };
}

export interface TaskOrder extends Omit<AgentRequest, 'folder'> {
  /** The area's, if absent. */
  folder?: string | undefined;
  area: string;
  isUnasked: boolean;
  /** The assistant's card that the user has accepted, and its conversation. */
  from?: { card: number; conversation: number };
}

/** Only for the user's own word. */
export function startTask(deps: RunDeps, order: TaskOrder): AgentTask {
  const { db } = deps;
  deps.active.refuseIfClosing();
  const area = areaNamed(deps.host, order.area);
  const given = order.folder || areaSettings(db, area).folder;
  if (!given) throw new Refusal(`Name a folder for the agent, since the area "${area}" has none.`);
  const { setup, folder, task } = checkRequest(deps, { ...order, folder: given });
  if (countTasks(db).open >= MOST_OPEN) throw new Refusal(`${MOST_OPEN} tasks are open. Apply or discard some first.`);
  const row = { setup, folder, said: [task], isUnasked: Number(order.isUnasked), card: order.from?.card ?? null };
  const id = db.transaction(() => {
    if (order.from) return addTask(deps, { ...row, conversation: order.from.conversation });
    const conversation = beginConversation(deps, { area, title: nameOfTask(row), origin: 'user' });
    // It may quote a job's output, so the hosts in it are not the user's word.
    addMessage(deps, conversation, {
      role: 'user',
      text: task,
      attached: `[Aromba] The user gave this to the coding agent ${setup.name}.`,
    });
    return addTask(deps, { ...row, conversation });
  });
  enqueueTask(deps, id);
  return showTask(deps, id);
}

function openTask(deps: RunDeps, id: number): TaskRow {
  deps.active.refuseIfClosing();
  const task = taskRow(deps.db, id);
  if (isUnderWay(task.state) || isAtRest(task.state)) return task;
  throw new Refusal(`Task ${id} is over: ${agentStateInWords(showTask(deps, id)).toLowerCase()}. Start another.`);
}

/** A task that is working goes on as it is. */
export async function resumeTask(deps: RunDeps, id: number): Promise<AgentTask> {
  const live = agentsOf(deps).live.get(id);
  if (live?.stop.signal.aborted) await live.ended;
  const task = openTask(deps, id);
  if (task.state !== 'working' || !agentsOf(deps).live.has(id)) {
    forgetCutOff(deps, task);
    enqueueTask(deps, id);
  }
  return showTask(deps, id);
}

/** An agent that is working is interrupted to hear it. */
export async function sayToTask(deps: RunDeps, id: number, text: string): Promise<AgentTask> {
  await deps.secrets.preload();
  updateTask(deps, id, { said: [...openTask(deps, id).said, readOrder(deps, text)] });
  agentsOf(deps).live.get(id)?.interrupt?.();
  return resumeTask(deps, id);
}

/** Either way its processes end, and its draft stays. Only a stopped task is handed back. */
export async function haltTask(deps: RunDeps, id: number, state: 'stopped' | 'parked'): Promise<AgentTask> {
  const task = openTask(deps, id);
  if (!agentsOf(deps).live.has(id) && !(state === 'parked' ? isUnderWay(task.state) : !isHandedBack(task.state)))
    throw new Refusal(`Task ${id} is not working.`);
  forgetCutOff(deps, task);
  await haltAgent(deps, id, state);
  return showTask(deps, id);
}

export function letGoOnUnasked(deps: RunDeps, id: number, isUnasked: boolean): AgentTask {
  updateTask(deps, openTask(deps, id).id, { isUnasked: Number(isUnasked) });
  return showTask(deps, id);
}

/** Resolves when the task is no longer under way in this engine. */
export async function waitForTask(deps: RunDeps, id: number): Promise<AgentTask> {
  const { live, wanted } = agentsOf(deps);
  while (live.has(id) || (wanted.has(id) && live.size > 0))
    await Promise.race([...live.values()].map(({ ended }) => ended));
  return showTask(deps, id);
}
