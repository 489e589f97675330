import type { Context } from '../context.ts';
import { explain } from '../explain.ts';
import { expireQuarantine } from '../quarantine/expiry.ts';
import { requestRun } from '../run/request.ts';
import { getMeta } from '../store/meta.ts';
import { beginRun, endRun } from '../store/runs.ts';
import { HOUR, MINUTE, SECOND } from '../time.ts';
import { claimDue, soonestDue } from './due.ts';

/** Starts a due chore, and returns its run. If it cannot start, a receipt says why. */
function startDue(context: Context, id: string): number {
  const { db, clock, catalog } = context;
  try {
    return requestRun(context, id, { origin: 'schedule' }).id;
  } catch (error) {
    const run = beginRun(db, { chore: id, name: catalog.get(id)?.name ?? id, origin: 'schedule' }, clock.now());
    endRun(db, run, { outcome: 'skipped', reason: explain(context, error) }, clock.now());
    context.changed();
    return run;
  }
}

/** The engine's own pulse: due chores, lapsed approvals, undelivered notices and the quarantine's expiry. */
export class Scheduler {
  readonly #context: Context;
  #timer: NodeJS.Timeout | undefined;
  #tidiedAt = Number.NEGATIVE_INFINITY;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Does all that is due now, and resolves when it has ended. */
  async tick(): Promise<void> {
    const context = this.#context;
    const { db, clock, active } = context;
    context.refreshChores();
    // While paused, times stay due, so each chore runs once on resuming.
    const paused = getMeta(db, 'paused') ?? false;
    const runs = paused ? [] : claimDue(db, clock.now()).map((id) => startDue(context, id));
    const tidy = !paused && Math.abs(clock.now() - this.#tidiedAt) >= HOUR;
    if (tidy) this.#tidiedAt = clock.now();
    await Promise.all([...runs.map((run) => active.ended(run)), tidy && expireQuarantine(context)]);
    await context.attention.flush();
  }

  /** Ticks now, and from then on at each due time and at least once a minute, since timers run late after sleep. */
  start(): void {
    const context = this.#context;
    this.stop();
    this.tick().catch((error) => context.log(`The schedule could not be checked: ${explain(context, error)}`));
    let wait = MINUTE;
    try {
      const due = getMeta(context.db, 'paused') ? undefined : soonestDue(context.db);
      if (due) wait = Math.min(MINUTE, Math.max(SECOND, due.at - context.clock.now()));
    } catch (error) {
      explain(context, error);
    }
    this.#timer = setTimeout(() => this.start(), wait);
  }

  stop(): void {
    clearTimeout(this.#timer);
  }
}
