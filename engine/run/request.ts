// Every real run starts here, whoever asked for it.
import type { Run } from '../api/views.ts';
import { type Chore, isReadOnlyWatcher } from '../chore/chore.ts';
import { allowances } from '../chore/fields.ts';
import { isEnabled, loadChore } from '../chore/load.ts';
import type { Context } from '../context.ts';
import { Refusal } from '../errors.ts';
import { acceptPreview, type Consent } from '../gate/consent.ts';
import { type Decision, gate, type Origin } from '../gate/gate.ts';
import { addApproval, pendingApprovals, withdraw } from '../gate/pending.ts';
import { inFirstWeek } from '../settings.ts';
import { getChoices, setChoices } from '../store/chores.ts';
import { getMeta } from '../store/meta.ts';
import { beginRun, type Ending } from '../store/runs.ts';
import type { Supervision } from '../worker/in-worker.ts';
import { performRun } from './perform.ts';
import { startPreview } from './preview.ts';
import { runRow, runView, showRun } from './receipts.ts';
import { track } from './track.ts';

interface Terms {
  origin: Origin;
  approved: boolean;
  /** The preview that was agreed to. */
  preview?: number | undefined;
  /** Whoever asked will put any question to the user, so it needs no notification. */
  quiet?: boolean | undefined;
}

function decide(context: Context, chore: Chore, { origin, approved }: Terms): Decision {
  const { db } = context;
  const choices = getChoices(db, chore.id);
  return gate({
    ...{ chore, origin, approved, readOnlyWatcher: isReadOnlyWatcher(chore), enabled: isEnabled(chore, choices) },
    ...{
      paused: getMeta(db, 'paused') ?? false,
      careful: getMeta(db, 'careful') ?? false,
      firstWeek: inFirstWeek(context),
    },
    ...{ checked: choices.checked === chore.fingerprint, accepted: choices.accepted === chore.fingerprint },
  });
}

function wouldDoNothing({ header }: Chore, { totals, result }: Run): boolean {
  return (
    header.writes === 'plan' && !result.do && totals.quarantine.count + totals.move.count + totals.delete.count === 0
  );
}

async function carryOut(
  context: Context,
  run: number,
  chore: Chore,
  terms: Terms,
  supervision: Supervision,
): Promise<Ending> {
  const decision = decide(context, chore, terms);
  if (decision.kind === 'hold') return { outcome: 'held', reason: decision.sentence };
  if (decision.kind === 'skip') return { outcome: 'skipped', reason: decision.sentence };
  if (decision.kind === 'refuse') return { outcome: 'failed', reason: decision.sentence };

  if (decision.kind !== 'run') {
    supervision.progress({ step: 'Previewing', done: 0, total: 0 });
    const id = startPreview(context, chore, terms.origin, terms.approved);
    const cancel = (): void => context.active.runs.get(id)?.controller.abort();
    supervision.signal.addEventListener('abort', cancel);
    await context.active.ended(id);
    if (supervision.signal.aborted) return { outcome: 'cancelled' };
    const preview = showRun(context, id);
    const { outcome, reason, receipt, output } = preview;
    if (outcome === 'failed' || outcome === 'timed-out')
      return { outcome, reason: `In its dry run: ${reason}`, output };
    if (outcome !== 'done') return { outcome: outcome as Ending['outcome'], reason, output };
    if (decision.kind === 'ask') {
      if (terms.origin !== 'user' && wouldDoNothing(chore, preview))
        return { outcome: 'skipped', reason: receipt[0] ?? 'Nothing to do.' };
      addApproval(context, {
        run,
        chore,
        preview: id,
        question: decision,
        quiet: terms.quiet ?? false,
        origin: terms.origin,
      });
      return { outcome: 'awaiting-approval', reason: `Asks because ${decision.sentence}`, receipt };
    }
  }

  if (terms.approved) setChoices(context.db, chore.id, { accepted: chore.fingerprint });
  return performRun(
    context,
    { run, chore, dry: false, allowed: allowances(chore.header), ...supervision },
    terms.preview,
  );
}

export function refuseIfRunning({ active }: Context, chore: Chore): void {
  active.refuseIfClosing();
  const id = active.find((live) => !live.dry && live.chore === chore.id);
  if (id !== undefined) throw new Refusal(`${chore.header.name} is already running, as run ${id}.`);
}

/** Takes a run whose row exists through the gate and on. */
export function launch(context: Context, run: number, chore: Chore, terms: Terms): Run {
  track(context, run, chore, false, (supervision) => carryOut(context, run, chore, terms, supervision));
  return runView(context, runRow(context, run));
}

export function requestRun(
  context: Context,
  id: string,
  request: { origin: Origin; consent?: Consent | undefined; quiet?: boolean },
): Run {
  const { db, clock } = context;
  const { origin, consent, quiet } = request;
  const chore = loadChore(context, id);
  refuseIfRunning(context, chore);
  const terms: Terms = {
    origin,
    quiet,
    approved: consent !== undefined,
    preview: typeof consent === 'object' ? consent.preview : undefined,
  };

  const waiting = pendingApprovals(context).find((approval) => approval.chore === id);
  if (waiting && decide(context, chore, terms).kind === 'ask') return runView(context, runRow(context, waiting.run));

  const run = db.together(() => {
    const row = { chore: id, name: chore.header.name, origin, fingerprint: chore.fingerprint, touched: chore.present };
    const made = beginRun(db, row, clock.now());
    if (waiting) withdraw(context, waiting, 'void', `Run ${made} took its place.`);
    if (typeof consent === 'object') acceptPreview(context, chore, consent, made);
    return made;
  });
  return launch(context, run, chore, terms);
}
