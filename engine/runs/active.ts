import type { Progress } from '../common/contract/views.ts';
import { Refusal } from '../common/errors.ts';
import type { Output } from '../platform/process/output.ts';

export interface Live {
  chore: string;
  dry: boolean;
  /** A catch-up, which runs at low priority. */
  late: boolean;
  /** Set if it may be paused while the machine is busy. It is paused while `since` is set. These times, and `startedAt`, are uptime. */
  loadPause: { since: number | undefined; pausedFor: number; pauses: number } | undefined;
  startedAt: number;
  /** How long it has run, without sleep and pauses. */
  awake: number;
  /** It has no time limit, and has not been reported for taking long. */
  unlimited: boolean;
  isDaemon: boolean;
  /** The channel from which the user started or approved it. */
  channel?: string | undefined;
  controller: AbortController;
  progress: Progress;
  output: Output | undefined;
  ended: Promise<void>;
}

/** The reason given to runs that are stopped because the engine is closing. */
export const CLOSING = 'closing';

/** What the engine is doing now. */
export class Active {
  readonly runs = new Map<number, Live>();
  /** Runs that a fault has cut short and that the database still has as running, each with the cause. */
  readonly cut = new Map<number, string>();
  #turn: Promise<unknown> = Promise.resolve();
  readonly #close = new AbortController();
  readonly #inBackground = new Set<Promise<unknown>>();
  readonly #closers = new Set<() => Promise<void>>();
  readonly #stopped = Promise.withResolvers<void>();
  /** Resolves when `stop` has been called. */
  readonly stopped = this.#stopped.promise;

  get closing(): boolean {
    return this.#close.signal.aborted;
  }

  find(wanted: (live: Live) => boolean): number | undefined {
    return [...this.runs].find(([, live]) => wanted(live))?.[0];
  }

  /** The real run of a chore that is going, if one is. */
  runOf(chore: string): number | undefined {
    return this.find((live) => !live.dry && live.chore === chore);
  }

  async ended(id: number): Promise<void> {
    await this.runs.get(id)?.ended;
  }

  async cancel(id: number): Promise<void> {
    const live = this.runs.get(id);
    if (!live) throw new Refusal(`Run ${id} is not running.`);
    live.controller.abort();
    await live.ended;
  }

  refuseIfClosing(): void {
    if (this.closing) throw new Refusal('Aromba is closing.');
  }

  /** Restoring and purging take turns, so that no item is deleted while it is being brought back. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    this.refuseIfClosing();
    const result = this.#turn.then(work);
    this.#turn = Promise.allSettled([result]);
    return result;
  }

  /** Work that is no run. The engine waits for it before it closes, and aborts the signal when it does. */
  inBackground<T>(work: (closing: AbortSignal) => Promise<T>): Promise<T> {
    this.refuseIfClosing();
    const result = work(this.#close.signal);
    const settled: Promise<unknown> = Promise.allSettled([result]).then(() => this.#inBackground.delete(settled));
    this.#inBackground.add(settled);
    return result;
  }

  /** For something that stays open while there is no work. Returns a function that withdraws it. */
  atClose(close: () => Promise<void>): () => void {
    this.#closers.add(close);
    return () => void this.#closers.delete(close);
  }

  async idle(): Promise<void> {
    while (this.runs.size + this.#inBackground.size > 0)
      await Promise.all([...[...this.runs.values()].map((live) => live.ended), ...this.#inBackground]);
    await this.#turn;
  }

  get hasBackgroundTasks(): boolean {
    return this.#inBackground.size > 0;
  }

  /** Starts nothing more from this moment, and has the engine's owner close it. */
  stop(): void {
    this.#close.abort();
    this.#stopped.resolve();
  }

  /** Stops every run, lets a restore or purge finish, and starts nothing more. */
  async close(): Promise<void> {
    this.#close.abort();
    for (const live of this.runs.values()) live.controller.abort(CLOSING);
    await this.idle();
    await Promise.all([...this.#closers].map((close) => close()));
  }
}
