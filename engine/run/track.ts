import type { Chore } from '../chore/chore.ts';
import type { Context } from '../context.ts';
import { explain } from '../explain.ts';
import { type Ending, endRun, getRun, totalsOf } from '../store/runs.ts';
import { countLines } from '../words.ts';
import type { Supervision } from '../worker/in-worker.ts';
import { CLOSING, type Live } from './active.ts';
import { runRow, runView } from './receipts.ts';

/** Does the work of a run whose row exists. However that work ends, the row gets an outcome. */
export function track(
  context: Context,
  id: number,
  chore: Chore,
  dry: boolean,
  work: (supervision: Supervision) => Promise<Ending>,
): Live {
  const { db, active } = context;
  const controller = new AbortController();
  const { signal } = controller;

  const progress: Supervision['progress'] = (step) => {
    live.progress = step;
    context.emit({ kind: 'progress', run: runView(context, runRow(context, id)) });
  };
  const failed = (error: unknown): Ending => {
    const reason = explain(context, error);
    return { outcome: 'failed', reason, receipt: countLines(totalsOf(getRun(db, id)), dry) };
  };
  const record = (ending: Ending): void => {
    const cut = ending.outcome === 'cancelled' && signal.reason === CLOSING;
    const interrupted = { outcome: 'interrupted', reason: 'Aromba was quit in the middle of this run.' } as const;
    endRun(db, id, cut ? { ...ending, ...interrupted } : ending, context.clock.now());
  };

  const ended = Promise.resolve()
    .then(() => work({ signal, progress }))
    .catch(failed)
    .then(record)
    .catch((error) => context.log(`The end of run ${id} could not be recorded`, error))
    .finally(() => {
      active.runs.delete(id);
      context.changed();
    });
  const starting = { step: 'Starting', done: 0, total: 0 };
  const live: Live = { chore: chore.id, dry, controller, progress: starting, ended };
  active.runs.set(id, live);
  context.changed();
  return live;
}
