import type { Socket } from 'node:net';
import type { Chore } from '../../catalog/chore.ts';
import type { Problem } from '../../catalog/lines.ts';
import type { Policy } from '../../platform/cage/cage.ts';
import type { Host } from '../../platform/host/host.ts';
import type { RunDeps } from '../deps.ts';
import type { Execution, RunSpec } from '../script.ts';

type Deps = Pick<RunDeps, 'host' | 'db' | 'clock' | 'log' | 'changed' | 'attention' | 'model'>;

export interface Remarks {
  problems: Problem[];
  warnings: Problem[];
}

/**
 * How one kind of chore is started. An executor starts no process and changes no file of the user's: `runScript` does
 * the starting, so every kind gets the same cage, time limit, cancelling, Warden and receipt.
 *
 * What it starts must change nothing while AROMBA_DRY_RUN is 1, and must fail with an exit code other than 0.
 * test/runs/executors.test.ts holds every executor to this. What the rest of the engine needs to know of a kind is in
 * catalog/traits.ts.
 */
export interface Executor {
  /** The bash script, under engine/, that the cage starts. If absent, that is the chore's own text. */
  entryScript?: string;
  /** The texts that the entry script needs beside it, by file name. They come from `chore`, which is what was approved. */
  listFiles(chore: Chore): Record<string, string>;
  /** On top of those that every chore gets. */
  listVariables?(deps: Pick<Deps, 'clock'>): Record<string, string>;
  /** What is wrong with the text under the header. It runs none of that text. */
  checkText(host: Host, text: string): Promise<Problem[]>;
  /** If present, a check also starts the chore once, dry and with nothing allowed, and this reads what that showed. */
  readTrial?(execution: Execution): Remarks;
  /** Closes more of the cage. It must open nothing of the user's. */
  confine?(policy: Policy): Policy;
  /** For a kind that talks with the engine while it runs. It is called once for each start. */
  openSession?(deps: Deps, spec: RunSpec, start: Start): Session;
  /** Lines for the receipt, which follow those that the chore wrote itself. */
  describeEnding(execution: Execution, dry: boolean): string[];
}

export interface Start {
  /** The path of the bash that runs the entry script. */
  bash: string;
  isRehearsal: boolean;
  /** Where the process finds the clone that it works in, and its own home, if it has those. */
  copy: string | undefined;
  home: string | undefined;
  /** Strikes the run's secrets out of a text. */
  hide(text: string): string;
}

/** The engine's side of one start. */
export interface Session {
  /** On top of those that every chore gets. */
  variables: Record<string, string>;
  /** Ends the process, in place of the run's own signal. It must abort soon after that does. */
  kill: AbortSignal;
  /** Gets the engine's end of the channel to the process. */
  attach(socket: Socket): void;
  /** Asked on each tick. A sentence stops the run, which fails with it. */
  overLimit(elapsed: number): string | undefined;
  /** Called when the process has ended, however it did. */
  close(): void;
  /** Adds what only the session knows. */
  conclude(execution: Execution): Execution;
}
