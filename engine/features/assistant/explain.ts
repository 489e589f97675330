// Hands a run or an alert to the assistant, in a conversation of its own.

import type { Begun, ConversationEntry } from '../../common/contract/assistant-views.ts';
import { hasFailed } from '../../common/contract/facts.ts';
import { Refusal } from '../../common/errors.ts';
import { withoutLookAlikes, withoutSecrets } from '../../common/secret-forms.ts';
import { HOUR } from '../../common/time.ts';
import { shorten } from '../../common/words.ts';
import { setAlertConversation, setAlertFinding } from '../../inbox/alerts.ts';
import { mapTexts } from '../../platform/secrets/hide.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { showRun } from '../../runs/receipts.ts';
import { type AlertRow, alertView } from '../watchers/alerts.ts';
import { runAccount } from './accounts.ts';
import { GENERAL } from './areas.ts';
import { addMessage, beginConversation } from './conversations.ts';
import { windowOf } from './memory/render.ts';
import { asData } from './model/data.ts';
import { knownKeys } from './model/key.ts';
import { isHandedOff, modelOf, NO_MODEL } from './model/settings.ts';
import { startAnswer, type TurnOptions } from './start.ts';
import { refuseIfBusy, turnEnded } from './turns.ts';

const ASK = 'Find the cause, say it in plain words, and say what the user can do about it.';
const FINDING_LENGTH = 2000;
/** A storm of alerts must not spend the day's budget. */
const MOST_AN_HOUR = 6;

export function handOver(
  deps: RunDeps,
  title: string,
  facts: object,
  origin: ConversationEntry['origin'],
  turnOptions: TurnOptions,
  task = ASK,
): Begun {
  const { db } = deps;
  if (!modelOf(db)) throw new Refusal(NO_MODEL);
  refuseIfBusy(deps, undefined);
  const data = asData(
    'Aromba',
    withoutSecrets(JSON.stringify(mapTexts(facts, withoutLookAlikes)), knownKeys(deps)),
    Math.floor(windowOf(db, { purpose: origin === 'alert' ? 'alerts' : 'chat', area: GENERAL }) / 2),
  );
  const conversation = beginConversation(deps, { area: GENERAL, title, origin });
  addMessage(deps, conversation, { role: 'user', text: title, attached: `${task}\n${data}` });
  startAnswer(deps, conversation, turnOptions);
  return { conversation, after: 0 };
}

export function explainRun(deps: RunDeps, id: number): Begun {
  const run = showRun(deps, id);
  const title = hasFailed(run) ? `Why did ${run.name} fail?` : `What happened in run ${id} of ${run.name}?`;
  return handOver(deps, title, runAccount(deps, run), 'user', {});
}

function noteFinding(deps: RunDeps, alert: number, finding: string): void {
  setAlertFinding(deps.db, alert, shorten(finding, FINDING_LENGTH));
  deps.changed();
}

const failed = (why: string): string => `The assistant could not look into this. ${why}`;

export function explainAlert(deps: RunDeps, id: number, origin: ConversationEntry['origin']): Begun {
  const row = deps.db.get<AlertRow>('SELECT * FROM alerts WHERE id = ?', id);
  if (!row) throw new Refusal(`There is no alert ${id}.`);
  const { chore, name, at, run, state } = alertView(deps, row);
  const facts = { watcher: chore, at, run, state, alert: row.latestText, weighed: row.latestWhy };
  const begun = handOver(deps, `What is behind the alert of ${name}?`, facts, origin, {
    unattended: origin === 'alert',
    onEnd(ending) {
      if ('answer' in ending && ending.answer) noteFinding(deps, id, ending.answer);
      else if (origin === 'alert')
        noteFinding(deps, id, failed('failure' in ending ? ending.failure : 'It said nothing.'));
    },
  });
  setAlertConversation(deps.db, id, begun.conversation);
  return begun;
}

/** An alert has been delivered by now: it never waits for its explanation. */
export async function explainNewAlerts(deps: RunDeps): Promise<void> {
  const { db, clock, active } = deps;
  const next = `SELECT id FROM alerts WHERE NOT replaced AND level = 'ring' AND conversation IS NULL AND finding IS NULL
    AND NOT dismissed AND closedAt IS NULL AND at > @since
    AND (SELECT count(*) FROM conversations WHERE origin = 'alert' AND at > @since) < ${MOST_AN_HOUR} ORDER BY id`;
  while (isHandedOff(db, 'explain-alerts') && !active.closing) {
    const alert = db.get<{ id: number }>(next, { since: clock.now() - HOUR });
    if (!alert) return;
    try {
      await turnEnded(deps, explainAlert(deps, alert.id, 'alert').conversation);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      noteFinding(deps, alert.id, failed(error.message));
    }
  }
}
