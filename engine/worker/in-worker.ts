import type { Worker } from 'node:worker_threads';
import type { Progress } from '../api/views.ts';
import type { Context } from '../context.ts';
import { hasCode, Refusal } from '../errors.ts';
import type { Log } from '../host/log.ts';
import { steadyNow } from '../store/steady.ts';
import type { jobs } from './jobs.ts';
import { startThread } from './thread.ts';
import type { WorkerMessage, WorkOrder } from './work.ts';

type Jobs = typeof jobs;

export interface Supervision {
  signal: AbortSignal;
  progress(progress: Progress): void;
}

const ready: Worker[] = [];

/** Lets a thread load while a script is still listing its files. Returns the way to end it if no job has taken it. */
export function prepareWorker(log: Log): () => void {
  const worker = startThread();
  const withdraw = (): boolean => ready.includes(worker) && ready.splice(ready.indexOf(worker), 1).length > 0;
  ready.push(worker.on('error', (error) => withdraw() && log('A worker thread could not be started', error)));
  return () => void (withdraw() && worker.terminate());
}

/** Runs a job on a thread of its own, so that the engine, and with it the tray and the window, never stalls. */
export function inWorker<Name extends keyof Jobs>(
  { db, clock, host }: Pick<Context, 'db' | 'clock' | 'host'>,
  job: Name,
  input: Parameters<Jobs[Name]>[1],
  supervision?: Supervision,
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  const stop = new Int32Array(new SharedArrayBuffer(4));
  const cancel = (): void => void Atomics.store(stop, 0, 1);
  if (supervision?.signal.aborted) cancel();
  supervision?.signal.addEventListener('abort', cancel);
  const facts = { data: host.folders.data, home: host.home, now: clock.now(), steady: steadyNow(db, clock) };
  const worker = ready.shift() ?? startThread();
  worker.postMessage({ ...facts, job, input, stop, demand: db.demand } satisfies WorkOrder);
  db.countWorker(1);

  type Result = Awaited<ReturnType<Jobs[Name]>>;
  return new Promise<Result>((resolve, reject) => {
    // The result comes once the thread has let go of the database, so its slow end need not be waited for.
    worker.on('message', (message: WorkerMessage) => {
      if ('progress' in message) supervision?.progress(message.progress);
      else resolve(message.result as Result);
    });
    worker.on('error', (error: Error) => reject(hasCode(error, 'REFUSAL') ? new Refusal(error.message) : error));
    worker.on('exit', (code) => reject(new Error(`The worker thread ended with code ${code} before its job was done`)));
  }).finally(() => {
    db.countWorker(-1);
    supervision?.signal.removeEventListener('abort', cancel);
  });
}
