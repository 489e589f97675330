// The state of each task of a flow that is running, kept in step with the database.

import type { TaskCall, TaskShape } from '../../common/contract/flow-views.ts';
import type { StoreDeps } from '../../store/deps.ts';
import type { RunSpec } from '../script.ts';
import { GRACE } from './limits.ts';
import type { FlowMessage } from './protocol.ts';
import { saveTask, storeGraph, type TaskState } from './tasks.ts';
import { loopHint } from './verdict.ts';

type Deps = Pick<StoreDeps, 'db' | 'clock'>;

/** Past a task's timeout, and past the grace that the flow itself gives. */
const PATIENCE = GRACE + 3000;

export class Board {
  readonly tasks: TaskState[];
  readonly #deps: Deps;
  readonly #spec: RunSpec;
  readonly #isStored: boolean;
  /** Tasks whose output has grown. That is stored once a tick. */
  readonly #unsaved = new Set<TaskState>();
  /** For each task, when its latest attempt began, in the run's time awake. */
  readonly #began = new Map<TaskState, number>();
  #elapsed = 0;
  /** Those who listen hear of changes once a tick. */
  #isNews = false;

  constructor(deps: Deps, spec: RunSpec, shapes: TaskShape[], isStored: boolean) {
    this.#deps = deps;
    this.#spec = spec;
    this.#isStored = isStored;
    const outcome = spec.dry ? 'planned' : 'waiting';
    this.tasks = shapes.map((shape) => ({
      shape,
      outcome,
      attempts: 0,
      output: '',
      error: '',
      calls: [],
      startedAt: null,
      endedAt: null,
    }));
    if (isStored) storeGraph(deps.db, spec.run, this.tasks);
    this.#showProgress();
  }

  #find(name: string): TaskState | undefined {
    return this.tasks.find(({ shape }) => shape.name === name);
  }

  /** A task ends once, and only a running task of that kind may prompt or notify. */
  expects(said: FlowMessage<'state' | 'output' | 'prompt' | 'notify'>): boolean {
    const task = this.#find(said.name);
    if (!task) return false;
    if (said.say !== 'state')
      return task.outcome === 'running' && (said.say === 'output' || said.say === task.shape.kind);
    if (task.outcome === 'running') return said.outcome !== 'running' && said.attempts === task.attempts;
    if (task.outcome !== 'waiting' && task.outcome !== 'retrying') return false;
    return said.outcome === 'running' ? said.attempts === task.attempts + 1 : said.outcome !== 'retrying';
  }

  take(said: FlowMessage<'state' | 'output'>): void {
    const task = this.#find(said.name);
    if (!task) return;
    task.output = said.output;
    this.#unsaved.add(task);
    if (said.say === 'output') return;
    const { outcome, attempts, error } = said;
    const now = this.#deps.clock.now();
    Object.assign(task, { outcome, attempts, error });
    if (outcome === 'running') {
      task.startedAt ??= now;
      this.#began.set(task, this.#elapsed);
    } else if (outcome !== 'retrying' && task.startedAt !== null) task.endedAt = now;
    this.#store();
    this.#isNews = true;
  }

  /** As the flow declared it. A later message cannot add to that. */
  shapeOf(name: string): TaskShape | undefined {
    return this.#find(name)?.shape;
  }

  noteCall(name: string, call: TaskCall): void {
    const task = this.#find(name);
    if (!task) return;
    task.calls.push(call);
    this.#unsaved.add(task);
  }

  #store(): void {
    if (this.#isStored) for (const task of this.#unsaved) saveTask(this.#deps.db, this.#spec.run, task);
    this.#unsaved.clear();
  }

  #showProgress(): void {
    if (!this.#isStored || this.#spec.dry) return;
    const done = this.tasks.filter(({ outcome }) => !['waiting', 'running', 'retrying'].includes(outcome)).length;
    this.#spec.progress({ step: 'Tasks ended', done, total: this.tasks.length });
  }

  save(): void {
    if (this.#unsaved.size === 0 && !this.#isNews) return;
    this.#isNews = false;
    this.#store();
    this.#showProgress();
  }

  /** Returns a reason to end the run, if a task has long outlived its timeout. */
  tick(elapsed: number): string | undefined {
    this.#elapsed = elapsed;
    this.save();
    const late = this.tasks.find(
      (task) =>
        task.outcome === 'running' &&
        elapsed - (this.#began.get(task) ?? elapsed) > (task.shape.timeout ?? Number.POSITIVE_INFINITY) + PATIENCE,
    );
    if (!late) return undefined;
    const error = 'It passed its time limit and could not be stopped.';
    this.take({
      say: 'state',
      name: late.shape.name,
      outcome: 'timed-out',
      attempts: late.attempts,
      output: late.output,
      error,
    });
    return `"${late.shape.name}" passed its time limit and could not be stopped.${loopHint([late, ...this.tasks.filter(({ outcome }) => outcome === 'running')])}`;
  }
}
