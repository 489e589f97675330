// The cards that were made while the user was not there, as inbox items.

import type { WaitingCard } from '../../common/contract/assistant-views.ts';
import { count } from '../../common/words.ts';
import { fitsSummary, groupIfMany, type InboxKind, limitLines } from '../../inbox/kind.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { acceptCard, declineCard } from './accept.ts';
import { waitingCards } from './cards.ts';

const bodyOf = ({ from, cautions = [], lines }: WaitingCard): string[] => [`From ${from}.`, ...cautions, ...lines];

/** A script, a preview or a difference is shown only in the window. */
const isToldWhole = (card: WaitingCard): boolean =>
  !('preview' in card) && !card.difference && fitsSummary(bodyOf(card));

export function cardKind(deps: RunDeps): InboxKind<WaitingCard> {
  return {
    name: 'card',
    listWaiting: () => waitingCards(deps.db),
    groupDue: (cards, { deliveredAt, isQuiet }) =>
      isQuiet ? [] : groupIfMany(cards.filter(({ id }) => deliveredAt(id) === undefined)),
    describe(cards) {
      const [card, ...others] = cards;
      if (others.length > 0)
        return {
          title: `${count(cards.length, 'proposal')} wait for you`,
          body: limitLines(cards.map(({ title }) => title)),
        };
      return {
        title: card.title,
        body: isToldWhole(card) ? bodyOf(card) : [`From ${card.from}.`, 'Open Aromba to read it.'],
      };
    },
    classify: () => ({ topic: 'approval' }),
    listActions([card, ...others]) {
      if (others.length > 0) return [];
      const isDraft = card.kind === 'draft';
      return [
        { id: 'accept', label: isDraft ? 'Keep' : 'Accept', needs: isToldWhole(card) ? 'summary' : 'full-preview' },
        { id: 'decline', label: isDraft ? 'Discard' : 'Decline', needs: 'summary' },
      ];
    },
    act: ({ id }, action, { actor }) =>
      action === 'accept' ? acceptCard(deps, id, actor).then(({ said }) => said) : void declineCard(deps, id),
    describeFailure: ({ title }) => `Not done: ${title}`,
  };
}
