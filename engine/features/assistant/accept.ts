// What the user's answer to a card does.

import { loadChore } from '../../catalog/load.ts';
import type { CardView } from '../../common/contract/assistant-views.ts';
import { continuesTurn } from '../../common/contract/assistant-views.ts';
import type { Actor } from '../../common/contract/inbox-views.ts';
import { LOCAL } from '../../common/contract/inbox-views.ts';
import { Refusal } from '../../common/errors.ts';
import { joinWords, tilde } from '../../common/words.ts';
import { labelDecision } from '../../inbox/decisions.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { refuseUnproven } from '../../runs/gate/proof.ts';
import { requestRun } from '../../runs/request.ts';
import { setChoices } from '../../store/chores.ts';
import { explain } from '../../store/explain-error.ts';
import { freePath } from '../library/candidate.ts';
import { createChore, removeChore } from '../library/library.ts';
import { setEnabled, setTrigger } from '../library/manage.ts';
import { setParams } from '../library/params.ts';
import { chosenTriggers } from '../schedule/describe.ts';
import { GENERAL } from './areas.ts';
import { cardsOf, cardsWhere, setCardRun, setCardState } from './cards.ts';
import { applyChange, discardChange, lapseOldChanges } from './changes/kept-changes.ts';
import { addMessage, conversationRow } from './conversations.ts';
import { acceptInstance } from './instance-card.ts';
import { savePage } from './memory/memory.ts';
import { startAnswer } from './start.ts';
import { isBusy } from './turns.ts';

const PAST = {
  accepted: 'has been accepted',
  declined: 'has been declined',
  replaced: 'has been replaced by a newer one',
  lapsed: 'has lapsed',
};

/** Takes a card off pending before anything is done, so that two answers at once do it only once. */
function claimCard({ db }: RunDeps, id: number, state: 'accepted' | 'declined'): CardView {
  const [card] = cardsWhere(db, 'id = ?', id);
  if (!card) throw new Refusal(`There is no card ${id}.`);
  if (card.state !== 'pending') throw new Refusal(`Card ${id} ${PAST[card.state]}.`);
  setCardState(db, id, state);
  return { ...card, state };
}

function saveDraft(deps: RunDeps, { chore, text, replaces }: CardView & { kind: 'draft' }): string {
  const { db, host, catalog } = deps;
  deps.refreshChores();
  const old = replaces === null ? undefined : catalog.get(chore);
  if (old && old.text !== replaces)
    throw new Refusal(`${chore} has been changed since this draft was made. Ask for a new draft.`);
  const movedTo = old && tilde(removeChore(deps, chore).movedTo, host.home);
  const oldVersionNote = movedTo ? ` The version before it is kept as ${movedTo}.` : '';
  let path: string;
  try {
    path = createChore(deps, chore, freePath(deps, chore, 'mine', text), text);
  } catch (error) {
    throw new Refusal(`${explain(deps, error)}${oldVersionNote}`, { cause: error });
  }
  setChoices(db, chore, { assisted: 1 });
  return `Kept as ${tilde(path, host.home)}. It is switched off, and asks before each run.${oldVersionNote}`;
}

/** `said` is for the user and the model, and `data` is what the model gets besides. */
export interface Answered {
  said: string;
  data?: string;
  /** The start of `data`, which only the user gets with `said`. */
  excerpt?: string;
}

async function applyCard(deps: RunDeps, card: CardView, actor: Actor): Promise<string | Answered> {
  if (card.kind === 'draft') return saveDraft(deps, card);
  if (card.kind === 'instance') return acceptInstance(deps, card);
  if (card.kind === 'visit') {
    const where = conversationRow(deps, card.conversation).origin === 'flow' ? 'in later runs' : 'in this conversation';
    return `It may read pages of ${joinWords([card.host, ...(card.otherHosts ?? [])])} ${where}.`;
  }
  if (card.kind === 'send') return (await import('./browser/browse.ts')).sendAccepted(deps, card);
  if (card.kind === 'mcp') return (await import('./mcp/use-server.ts')).callAccepted(deps, card);
  if (card.kind === 'change') return applyChange(deps, card);
  if (card.kind === 'agent') {
    const { id, conversation, request } = card;
    const task = deps.agents.start(request, conversationRow(deps, conversation).area, { card: id, conversation });
    return `${request.agent} has been given task ${task}. Its result will come here.`;
  }
  if (card.kind === 'skill') return (await import('./skills/draft-skill.ts')).saveSkill(deps, card);
  if (card.kind === 'instructions') {
    savePage(deps, { area: card.area, page: 'instructions', text: card.text, base: card.base });
    return `The area "${card.area}" has its new instructions.`;
  }
  if (card.kind === 'label') {
    labelDecision(deps, card.decision, card.label);
    return `Decision ${card.decision} is marked.`;
  }
  if (card.kind === 'policy') {
    savePage(deps, { area: GENERAL, page: 'policy', text: card.text, base: card.base });
    return 'Events are now sorted by the new policy.';
  }
  if (card.kind === 'concern') {
    const { saveConcern } = await import('./concerns/concerns.ts');
    const { title, status } = saveConcern(deps, card.concern, card.text, card.base);
    return `The concern "${title}" is ${status}.`;
  }
  const chore = loadChore(deps, card.chore);
  const { name } = chore.header;
  if (chore.fingerprint !== card.fingerprint)
    throw new Refusal(`${name} or its settings have changed since this was proposed. Ask again.`);
  switch (card.kind) {
    case 'run': {
      card.run = requestRun(deps, chore, { actor }).id;
      setCardRun(deps.db, card.id, card.run);
      return `Asked for run ${card.run} of ${name}.`;
    }
    case 'params':
      setParams(deps, chore.id, card.params);
      return `${name} has its new settings.`;
    case 'schedule':
      if (card.trigger !== null) {
        chosenTriggers(deps, card.trigger);
        await refuseUnproven(deps, chore);
        setTrigger(deps, chore.id, card.trigger);
      }
      await setEnabled(deps, chore.id, card.trigger !== null);
      return `${name} is switched ${card.trigger === null ? 'off' : 'on'}.`;
  }
}

function addAnswerNote(
  deps: RunDeps,
  { id, conversation, state }: CardView,
  text: string,
  quoted = '',
  told = text,
): void {
  const attached = `The user has ${state} card ${id}. ${text}${quoted && `\n${quoted}`}`;
  addMessage(deps, conversation, { role: 'note', text: told, attached });
}

/** A flow's prompt has ended by now, and must not go on with tools that it was not given. */
function goOn(deps: RunDeps, card: CardView): void {
  const { origin } = conversationRow(deps, card.conversation);
  const isAttended = origin === 'user' || origin === 'alert';
  // The changes of one turn are answered together.
  const isLast =
    card.kind !== 'change' ||
    !cardsOf(deps.db, card.conversation).some(({ kind, state }) => kind === 'change' && state === 'pending');
  if (continuesTurn(card) && isAttended && isLast && !isBusy(deps, card.conversation))
    startAnswer(deps, card.conversation);
}

/** Returns the card as it is now, and a sentence that says what was done. */
export async function acceptCard(
  deps: RunDeps,
  id: number,
  actor: Actor = LOCAL,
): Promise<{ card: CardView; said: string }> {
  lapseOldChanges(deps);
  const card = claimCard(deps, id, 'accepted');
  const answer = await applyCard(deps, card, actor).catch((error) => {
    setCardState(deps.db, id, 'pending');
    throw error;
  });
  const { said, data, excerpt }: Answered = typeof answer === 'string' ? { said: answer } : answer;
  const quoted = data && (await import('./facade/secrets.ts')).quoteResult(deps, card.conversation, card.kind, data);
  const told = excerpt ? `${said} ${excerpt}` : said;
  addAnswerNote(deps, card, said, quoted, told);
  goOn(deps, card);
  return { card, said: told };
}

export function declineCard(deps: RunDeps, id: number): CardView {
  const card = claimCard(deps, id, 'declined');
  if (card.kind === 'change') void deps.active.inBackground(() => discardChange(deps, card));
  addAnswerNote(deps, card, `Declined: ${card.title}`);
  return card;
}

interface WantedDraft {
  chore?: string | undefined;
  conversation?: number;
}

export function keepDraft(deps: RunDeps, wanted: WantedDraft): ReturnType<typeof acceptCard> {
  return acceptCard(deps, findDraft(deps, wanted).id);
}

export function findDraft(deps: RunDeps, { chore, conversation }: WantedDraft): CardView {
  const drafts = cardsWhere(
    deps.db,
    `state = 'pending' AND conversation = coalesce(?, conversation)`,
    conversation ?? null,
  )
    .filter((card) => card.kind === 'draft')
    .filter((card) => chore === undefined || card.chore === chore);
  const [last, ids] = [drafts.at(-1), [...new Set(drafts.map((card) => card.chore))]];
  if (!last) throw new Refusal(`No draft ${chore === undefined ? '' : `of "${chore}" `}is waiting to be kept.`);
  if (ids.length > 1) throw new Refusal(`Several drafts are waiting. Name one: ${joinWords(ids, 'or')}.`);
  return last;
}
