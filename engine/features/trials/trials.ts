// The trials that the user starts. One waits to be applied or discarded for as long as the engine runs.

import type { Chore } from '../../catalog/chore.ts';
import { TRIAL } from '../../common/contract/facts.ts';
import type { Run } from '../../common/contract/views.ts';
import { Refusal } from '../../common/errors.ts';
import { shorten } from '../../common/words.ts';
import type { Stage } from '../../effects/stage/stage.ts';
import type { Active } from '../../runs/active.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { prunePreviews } from '../../runs/preview.ts';
import { runRow, runView, showRun } from '../../runs/receipts.ts';
import { closeStage } from '../../runs/stage/staging.ts';
import type { TrialRequest } from './trial.ts';
import { beginApplying, beginTrial, trialChore } from './trial.ts';

/** Each holds what its command wrote. */
const MOST_WAITING = 3;

const waitingOf = new WeakMap<Active, Map<number, { chore: Chore; stage: Stage }>>();

function waiting({ active }: RunDeps): NonNullable<ReturnType<typeof waitingOf.get>> {
  const trials = waitingOf.get(active) ?? new Map();
  waitingOf.set(active, trials);
  return trials;
}

/** Resolves as soon as its run exists. That is a preview, whose rehearsal has the changes. */
export function startTrial(deps: RunDeps, request: TrialRequest): Run {
  const chore = trialChore(deps, `Try: ${shorten(request.command.trim().replace(/\s+/g, ' '), 36)}`, request);
  const run = beginTrial(deps, chore, {
    id: TRIAL,
    async prepare() {
      await prunePreviews(deps, TRIAL);
      for (const id of [...waiting(deps).keys()].slice(0, 1 - MOST_WAITING)) await discardTrial(deps, id);
    },
    hold: (id, stage) => void waiting(deps).set(id, { chore, stage }),
  });
  return runView(deps, runRow(deps, run));
}

/** It does nothing for a trial that has nothing waiting. */
export async function discardTrial(deps: RunDeps, id: number): Promise<void> {
  const trial = waiting(deps).get(id);
  waiting(deps).delete(id);
  if (trial) await closeStage(deps, trial.stage, false);
}

/** Resolves as soon as the real run exists. */
export function applyTrial(deps: RunDeps, id: number): Run {
  const trial = waiting(deps).get(id);
  if (!trial) throw new Refusal(`Run ${id} has no changes that wait to be applied. Try the command again.`);
  deps.active.refuseIfClosing();
  waiting(deps).delete(id);
  const { output, outcome, reason } = showRun(deps, id);
  const lines = outcome === 'done' ? [] : [`The command had not ended well: ${reason}`];
  return beginApplying(deps, trial.chore, trial.stage, { lines, output });
}
