// What Keep, Accept and Decline do in Discord.

import type { CardView } from '../../../../common/contract/assistant-views.ts';
import { continuesTurn } from '../../../../common/contract/assistant-views.ts';
import { StalePress } from '../../../../inbox/remote/answers.ts';
import { explain } from '../../../../store/explain-error.ts';
import { acceptCard, declineCard, findDraft } from '../../../assistant/accept.ts';
import { cardsWhere } from '../../../assistant/cards.ts';
import { lastMessage } from '../../../assistant/conversations.ts';
import type { Bot, Speaker } from './bot.ts';
import { markOf, showCard, wasShown } from './cards.ts';
import { conversationOf, followTurn } from './chat.ts';

async function accept(bot: Bot, { user, channel }: Speaker, card: CardView): Promise<string> {
  const { id, conversation } = card;
  const { deps } = bot;
  const { said } = await acceptCard(deps, id, { kind: 'remote', channel: bot.name, user: user.id });
  if (continuesTurn(card))
    followTurn(bot, channel, { conversation, after: lastMessage(deps.db, conversation) }).catch((error) =>
      deps.log(`Discord could not be answered: ${explain(deps, error)}`),
    );
  return said;
}

export async function answerCard(bot: Bot, speaker: Speaker, mark: string, isAccepted: boolean): Promise<string> {
  const [card] = cardsWhere(bot.deps.db, 'id = ?', Number.parseInt(mark, 10) || 0);
  if (!card || markOf(card) !== mark || !wasShown(bot, card)) throw new StalePress();
  return isAccepted ? await accept(bot, speaker, card) : `Declined: ${declineCard(bot.deps, card.id).title}`;
}

/** A draft that has not been shown here is shown, and not kept. */
export async function keepShownDraft(bot: Bot, speaker: Speaker, chore: string | undefined): Promise<string> {
  const card = findDraft(bot.deps, { chore, conversation: conversationOf(bot, speaker) ?? 0 });
  if (wasShown(bot, card)) return accept(bot, speaker, card);
  await showCard(bot, speaker.channel, card);
  return 'It was not kept, since it had not been shown whole here.';
}
