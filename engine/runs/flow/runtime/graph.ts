// Runs a graph of tasks: each once its parents have ended, and each to exactly one end.

import { setMaxListeners } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import type { TaskShape } from '../../../common/contract/flow-views.ts';
import type { Upstream } from '../api.d.ts';
import type { FlowMessage } from '../protocol.ts';
import { type Attempted, attemptOnce, pause } from './attempt.ts';

/** One attempt at a task. */
export interface Turn {
  upstream: Upstream[];
  attempt: number;
  signal: AbortSignal;
  /** Adds to what the user sees of the task, while it runs and afterwards. */
  show(chunk: Buffer): void;
}

export interface Runnable {
  shape: TaskShape;
  /** The flow's file. */
  file: string;
  /** Returns the output to hand on. */
  work(turn: Turn): Promise<string>;
}

export interface RunControl {
  parallel: number;
  /** Cancels the run. */
  signal: AbortSignal;
  /** Whether a task has said that no more should start. */
  isHalted(): boolean;
  tell(message: FlowMessage<'state' | 'output'>): void;
}

const unstarted = (outcome: Upstream['outcome'], error: string): Attempted => ({
  outcome,
  error,
  output: '',
  shown: '',
});

async function runTask(
  task: Runnable,
  upstream: Upstream[],
  slot: LimitFunction,
  control: RunControl,
): Promise<Upstream> {
  const { name, always, mostAttempts, backoff } = task.shape;
  const { signal } = control;
  let attempts = 0;
  const tell = (outcome: FlowMessage<'state'>['outcome'], { shown = '', error = '' }: Partial<Attempted> = {}): void =>
    control.tell({ say: 'state', name, outcome, attempts, output: shown, error });
  const end = (last: Attempted): Upstream => {
    tell(last.outcome, last);
    return { name, ok: last.outcome === 'done', outcome: last.outcome, output: last.output, error: last.error };
  };
  const blocker = always ? undefined : upstream.find((parent) => !parent.ok);
  let last: Attempted | undefined;

  /** Undefined if there is to be another attempt. An end is told before the slot goes to the next task. */
  const take = async (): Promise<Upstream | undefined> => {
    if (signal.aborted) return end(last ? { ...last, outcome: 'cancelled' } : unstarted('skipped', ''));
    if (control.isHalted()) return end(last ?? unstarted('skipped', ''));
    if (blocker) return end(unstarted('blocked', `"${blocker.name}" did not succeed.`));
    attempts++;
    tell('running');
    const onOutput = (output: string): void => control.tell({ say: 'output', name, output });
    last = await attemptOnce(task, { upstream, attempt: attempts, signal, onOutput });
    if (last.outcome === 'done' || last.outcome === 'cancelled' || last.isFinal || attempts === mostAttempts)
      return end(last);
    tell('retrying', last);
    return undefined;
  };

  for (;;) {
    const ended = await (blocker ? take() : slot(take));
    if (ended) return ended;
    await pause(backoff * 2 ** (attempts - 1), signal);
  }
}

/** Each task's parents must come before it. */
export async function runGraph(tasks: Runnable[], control: RunControl): Promise<void> {
  const slot = pLimit(control.parallel);
  const ends = new Map<string, Promise<Upstream>>();
  setMaxListeners(0, control.signal);
  for (const task of tasks) {
    const parents = Promise.all(task.shape.after.flatMap((name) => ends.get(name) ?? []));
    ends.set(
      task.shape.name,
      parents.then((upstream) => runTask(task, upstream, slot, control)),
    );
  }
  await Promise.all(ends.values());
}
