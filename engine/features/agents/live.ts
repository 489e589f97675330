// The tasks whose agents are running in this engine.

import { briefSpan } from '../../common/flow-words.ts';
import { addNotice, clearNotices } from '../../inbox/notices.ts';
import type { Active } from '../../runs/active.ts';
import type { RunDeps } from '../../runs/deps.ts';
import type { TaskRow } from './tasks.ts';

export interface LiveTask {
  /** Its reason is the state that the user has asked for. */
  stop: AbortController;
  ended: Promise<void>;
  /** Has the agent hear what the user has just said. */
  interrupt: (() => void) | undefined;
  isStalled: boolean;
}

interface EngineAgents {
  live: Map<number, LiveTask>;
  /** The tasks that are to start here once there is room. An engine that is open for one command takes up no others. */
  wanted: Set<number>;
}

const engines = new WeakMap<Active, EngineAgents>();

export function agentsOf({ active }: Pick<RunDeps, 'active'>): EngineAgents {
  const engine = engines.get(active) ?? { live: new Map(), wanted: new Set() };
  engines.set(active, engine);
  return engine;
}

/** `silence` is how long it has been silent at least, and undefined while it is not. */
export function noteStall(deps: RunDeps, task: TaskRow, live: LiveTask, silence: number | undefined): void {
  if (live.isStalled === (silence !== undefined)) return;
  live.isStalled = silence !== undefined;
  if (silence === undefined) clearStall(deps, task.id);
  else {
    const title = `The agent ${task.setup.name} has gone silent`;
    const body = `Task ${task.id} has said nothing for ${briefSpan(silence)}. You can stop it or say more, or else its time limit will end it.`;
    addNotice(deps, { topic: 'stalled', chore: `agent:${task.id}`, title, body });
    deps.attention.speak();
  }
  deps.changed();
}

export const clearStall = (deps: RunDeps, task: number): void => clearNotices(deps, `agent:${task}`, ['stalled']);
