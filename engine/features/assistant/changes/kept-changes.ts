// The stages that cards wait to apply. They outlast the engine.

import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { CardView } from '../../../common/contract/assistant-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { DAY, HOUR } from '../../../common/time.ts';
import { shorten, tilde } from '../../../common/words.ts';
import type { Stage } from '../../../effects/stage/stage.ts';
import { isAway, readStage, stagesFolder, stagesKeptBy } from '../../../effects/stage/stage.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { forgetRuns } from '../../../runs/history/retention.ts';
import { showRun } from '../../../runs/receipts.ts';
import { closeStage } from '../../../runs/stage/staging.ts';
import { getRun } from '../../../store/runs.ts';
import { beginApplying, trialChore } from '../../trials/trial.ts';
import { cardsWhere, setCardRun, setCardState } from '../cards.ts';

/** What the previews of the assistant's changes are recorded under. No chore can have this id. */
export const CHANGE = '(change)';

const CARD_LASTS = 7 * DAY;

type ChangeCard = CardView & { kind: 'change' };

const stageOf = ({ host }: RunDeps, { stage }: ChangeCard): Stage | undefined =>
  readStage(join(stagesFolder(host.folders.data), stage));

/** `preview` is the run that made a stage. */
const ageOf = ({ db, clock }: RunDeps, preview: number | undefined): number =>
  clock.now() - (getRun(db, preview ?? 0)?.startedAt ?? 0);

const waitingChanges = ({ db }: RunDeps): ChangeCard[] =>
  cardsWhere(db, `state = 'pending' AND proposal ->> 'kind' = 'change'`) as ChangeCard[];

export function lapseOldChanges(deps: RunDeps): void {
  for (const { id, trial } of waitingChanges(deps))
    if (ageOf(deps, trial) > CARD_LASTS) setCardState(deps.db, id, 'lapsed');
}

const filesIn = (difference: string[]): string[] =>
  difference.flatMap((line) => (/^@[~/]/.test(line) ? line.slice(1) : []));

/** Names the cards that wait to give the same files another text. */
export function clashesWith(deps: RunDeps, difference: string[]): string[] {
  const files = new Set(filesIn(difference));
  return waitingChanges(deps).flatMap(({ id, difference: other = [] }) => {
    const [shared] = isDeepStrictEqual(other, difference) ? [] : filesIn(other).filter((file) => files.has(file));
    return shared
      ? `Card ${id} also changes ${shared}, and this one leaves that change out. If both are accepted, the later becomes a second file.`
      : [];
  });
}

/** Resolves when the Warden has done its work. */
export async function applyChange(deps: RunDeps, card: ChangeCard): Promise<string> {
  const stage = stageOf(deps, card);
  if (!stage) throw new Refusal('Those changes are no longer there to be applied. Ask for them again.');
  if (isAway(stage)) throw new Refusal(`The drive of ${tilde(card.folder, deps.host.home)} is not connected.`);
  deps.active.refuseIfClosing();
  const request = { folder: card.folder, command: 'true', network: false };
  const chore = trialChore(deps, `Assistant: ${shorten(card.title, 60)}`, request);
  card.run = beginApplying(deps, chore, stage, { lines: [], output: '' }).id;
  setCardRun(deps.db, card.id, card.run);
  await deps.active.ended(card.run);
  const { summary, receipt } = showRun(deps, card.run);
  return `Run ${card.run}: ${[...new Set([summary, ...receipt])].join(' ')}`;
}

export async function discardChange(deps: RunDeps, card: ChangeCard): Promise<void> {
  const stage = stageOf(deps, card);
  if (stage && !isAway(stage)) await closeStage(deps, stage, false);
}

/** Lets old cards lapse, and removes the stages and previews for which no card waits. */
export async function tidyChanges(deps: RunDeps): Promise<void> {
  const { db, host } = deps;
  lapseOldChanges(deps);
  const previews = db.all<{ id: number }>(`SELECT id FROM runs WHERE chore = ? AND outcome != 'running'`, CHANGE);
  const cards = waitingChanges(deps);
  // One that has just been made may not have its card yet.
  const isWanted = (run: number | undefined): boolean =>
    cards.some(({ trial }) => trial === run) || ageOf(deps, run) <= HOUR;
  for (const path of stagesKeptBy(host.folders.data, CHANGE)) {
    const stage = readStage(path);
    if (stage && !isWanted(stage.run) && !isAway(stage)) await closeStage(deps, stage, false);
  }
  const unwanted = previews.flatMap(({ id }) => (isWanted(id) ? [] : id));
  if (unwanted.length > 0) await forgetRuns(db, unwanted);
}
