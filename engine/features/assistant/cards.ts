// What the assistant has proposed. This module alone writes the `cards` table, and it changes nothing else.

import type { CardView, Proposal, WaitingCard } from '../../common/contract/assistant-views.ts';
import { Refusal } from '../../common/errors.ts';
import type { Db } from '../../store/db.ts';

const MOST_PENDING = 20;

export function cardsWhere(db: Db, condition: string, ...values: unknown[]): CardView[] {
  type Row = Pick<CardView, 'id' | 'conversation' | 'state' | 'run'> & { proposal: string };
  const rows = db.all<Row>(`SELECT * FROM cards WHERE ${condition} ORDER BY id`, ...values);
  return rows.map(({ proposal, ...row }) => ({ ...(JSON.parse(proposal) as Proposal), ...row }));
}

export const cardsOf = (db: Db, conversation: number): CardView[] => cardsWhere(db, 'conversation = ?', conversation);

/** The conversations that nobody is in. Their cards wait in the inbox. */
const UNATTENDED = `origin NOT IN ('user', 'alert')`;

/** Those of a conversation and, where it is one of a series such as a flow's runs, of the others too. */
export function relatedCards(db: Db, conversation: number): CardView[] {
  const series = `SELECT id FROM conversations WHERE ${UNATTENDED}
    AND (origin, title) = (SELECT origin, title FROM conversations WHERE id = ?)`;
  return cardsWhere(db, `conversation = ? OR conversation IN (${series})`, conversation, conversation);
}

export function waitingCards(db: Db): WaitingCard[] {
  const waiting = `SELECT cards.id, title FROM conversations JOIN cards ON conversation = conversations.id
    WHERE ${UNATTENDED} AND state = 'pending' ORDER BY 1`;
  return db
    .all<{ id: number; title: string }>(waiting)
    .flatMap(({ id, title }) => cardsWhere(db, 'id = ?', id).map((card) => ({ ...card, from: title })));
}

export function setCardState(db: Db, id: number, state: CardView['state']): void {
  db.run('UPDATE cards SET state = ? WHERE id = ?', state, id);
}

/** Records the run that accepting a card has asked for. */
export function setCardRun(db: Db, id: number, run: number): void {
  db.run('UPDATE cards SET run = ? WHERE id = ?', run, id);
}

function subjectOf(card: Proposal): string {
  if (card.kind === 'policy' || card.kind === 'instructions' || card.kind === 'send') return card.kind;
  if (card.kind === 'agent') return `${card.kind} ${card.request.folder} ${card.request.task}`;
  if (card.kind === 'skill') return `${card.kind} ${card.skill}`;
  if (card.kind === 'mcp' || card.kind === 'change')
    return JSON.stringify([card.kind, card.title, card.lines, card.difference]);
  if (card.kind === 'label') return `${card.kind} ${card.decision}`;
  if (card.kind === 'concern') return `${card.kind} ${card.concern}`;
  return `${card.kind} ${card.kind === 'visit' ? card.host : card.chore}`;
}

/** A new card replaces one about the same thing that still waits. A card itself never changes, so what was read is what is accepted. */
export function addCard(db: Db, conversation: number, proposal: Proposal): number {
  return db.transaction(() => {
    const pending = relatedCards(db, conversation).filter(({ state }) => state === 'pending');
    const same = pending.filter((card) => subjectOf(card) === subjectOf(proposal));
    if (pending.length - same.length >= MOST_PENDING)
      throw new Refusal(`${MOST_PENDING} cards are already waiting for the user.`);
    for (const { id } of same) setCardState(db, id, 'replaced');
    return db.insert(
      'INSERT INTO cards (conversation, proposal) VALUES (?, ?)',
      conversation,
      JSON.stringify(proposal),
    );
  });
}
