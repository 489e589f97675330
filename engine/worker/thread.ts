import { Worker } from 'node:worker_threads';
import { workerFile } from '../host/app.ts';

/** A thread that loads, and then waits for its `WorkOrder`. */
export function startThread(): Worker {
  return new Worker(workerFile, { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 24 } });
}
