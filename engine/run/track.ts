import type { Progress } from '../api/views.ts';
import type { Chore } from '../chore/chore.ts';
import type { Context } from '../context.ts';
import { explain } from '../explain.ts';
import { conclude } from '../schedule/aftermath.ts';
import { type Ending, endRun, getRun, totalsOf } from '../store/runs.ts';
import { countLines } from '../words.ts';
import { CLOSING, type Live } from './active.ts';
import { runRow, runView } from './receipts.ts';

/** What the work of a run is given, to be steered by and to report through. */
export interface Reins {
  signal: AbortSignal;
  progress(progress: Progress): void;
  live: Live;
}

type Kind = Pick<Live, 'dry'> & Partial<Pick<Live, 'late' | 'guard'>>;

/** Does the work of a run whose row exists. However that work ends, the row gets an outcome. */
export function track(
  context: Context,
  id: number,
  chore: Chore,
  kind: Kind,
  work: (reins: Reins) => Promise<Ending>,
): void {
  const { db, active, clock } = context;
  const controller = new AbortController();
  const { signal } = controller;

  const progress = (step: Progress): void => {
    live.progress = step;
    if (active.runs.get(id) === live) context.emit({ kind: 'progress', run: runView(context, runRow(context, id)) });
  };
  const failed = (error: unknown): Ending => {
    const reason = explain(context, error);
    return { outcome: 'failed', reason, receipt: countLines(totalsOf(getRun(db, id)), kind.dry) };
  };
  const record = (given: Ending): void | Promise<void> => {
    const cut = given.outcome === 'cancelled' && signal.reason === CLOSING;
    const ending: Ending = cut
      ? { ...given, outcome: 'interrupted', reason: 'Aromba was quit in the middle of this run.' }
      : given;
    return kind.dry ? endRun(db, id, ending, clock.now()) : conclude(context, id, chore, ending);
  };

  const ended = Promise.resolve()
    .then(() => work({ signal, progress, live }))
    .catch(failed)
    .then(record)
    .catch((error) => context.log(`The end of run ${id} could not be recorded`, error))
    .finally(() => {
      active.runs.delete(id);
      context.changed();
      if (!kind.dry) context.nudge();
    });
  const live: Live = {
    ...{ chore: chore.id, late: false, guard: undefined, ...kind, controller, ended, output: undefined },
    ...{ startedAt: clock.uptime(), awake: 0, unlimited: chore.header.timeout === null },
    progress: { step: 'Starting', done: 0, total: 0 },
  };
  active.runs.set(id, live);
  context.changed();
}
