// The assistant's cards in Discord. One can be accepted there only if all of it was shown there.

import { hash } from '../../../../catalog/trust/trust-record.ts';
import type { CardView, DraftPreview } from '../../../../common/contract/assistant-views.ts';
import { printable } from '../../../../common/words.ts';
import { forOutside } from '../../../../inbox/remote/sender.ts';
import type { Bot } from './bot.ts';
import { plainText, recall, remember } from './bot.ts';
import { buttonRows, codeBlocks, escapeMarkdown, fitMessage, splitMessage } from './text.ts';

const MOST_MESSAGES = 5;
const REMEMBERED = 100;
const TOO_LONG = 'It cannot be shown whole here. Open Aromba to read and accept it.';

/** A card's id can be given to another once its conversation has been forgotten. */
export function markOf({ state: _, run: __, ...card }: CardView): string {
  return `${card.id}-${hash(card).slice(0, 16)}`;
}

function previewLines({ lines, warnings, changes, moreChanges }: DraftPreview): string[] {
  const more = moreChanges > 0 ? [`And ${moreChanges.toLocaleString('en')} more.`] : [];
  return [
    'Preview: nothing has been changed',
    ...warnings.map((line) => `Beware: ${line}`),
    ...lines,
    ...changes,
    ...more,
  ];
}

export async function showCard(bot: Bot, channel: string, card: CardView): Promise<void> {
  const script = card.kind === 'draft' ? card.text : (card.difference?.join('\n') ?? '');
  const words = [
    ...(card.cautions ?? []),
    ...card.lines,
    ...('preview' in card && card.preview ? previewLines(card.preview) : []),
  ].join('\n');
  const head = `**${plainText(bot, printable(card.title))}**`;
  const parts = [...codeBlocks(script), ...splitMessage(`${head}\n${escapeMarkdown(words)}`)];
  const isWhole =
    !card.isPartial &&
    parts.length <= MOST_MESSAGES &&
    [script, words, card.title].every((text) => forOutside(bot.deps, text) === text);
  if (!isWhole) {
    await bot.rest.send(channel, { content: `${fitMessage(head, TOO_LONG.length + 1)}\n${TOO_LONG}` });
    return;
  }
  const mark = markOf(card);
  const buttons = [
    { label: card.kind === 'draft' ? 'Keep' : 'Accept', id: `card:${mark}:accept` },
    { label: 'Decline', id: `card:${mark}:decline` },
  ];
  for (const [at, content] of parts.entries())
    await bot.rest.send(channel, { content, components: at === parts.length - 1 ? buttonRows(buttons) : [] });
  remember(bot, { shownCards: [...(recall(bot).shownCards ?? []), mark].slice(-REMEMBERED) });
}

export const wasShown = (bot: Bot, card: CardView): boolean => recall(bot).shownCards?.includes(markOf(card)) === true;
