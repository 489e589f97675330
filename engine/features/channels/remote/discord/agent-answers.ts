// What the buttons of an agent's task do in Discord. Its changes can be applied there only if all of them were shown there.

import { isAtRest } from '../../../../common/agent-words.ts';
import { Refusal } from '../../../../common/errors.ts';
import { StalePress } from '../../../../inbox/remote/answers.ts';
import { forOutside } from '../../../../inbox/remote/sender.ts';
import { haltTask, resumeTask, sayToTask } from '../../../agents/dispatch.ts';
import { showTask } from '../../../agents/views.ts';
import type { Bot, Speaker } from './bot.ts';
import { recall, remember } from './bot.ts';
import { buttonRows, codeBlocks, escapeMarkdown, splitMessage } from './text.ts';

const MOST_MESSAGES = 6;
const REMEMBERED = 100;

async function showDifference(bot: Bot, channel: string, id: number): Promise<string | undefined> {
  const { state, trial, review, summary } = showTask(bot.deps, id);
  if (!isAtRest(state)) throw new StalePress();
  if (!review) return `The changes of task ${id} have not been read, if it has any. Resume it to get them.`;
  if (review.changes.length === 0) return `Task ${id} has no changes to apply.`;
  const difference = review.difference.join('\n');
  const words = [summary, ...review.changes, ...review.cautions.map((line) => `Beware: ${line}`)].join('\n');
  const parts = [...codeBlocks(difference), ...splitMessage(`**Task ${id}**\n${escapeMarkdown(words)}`)];
  const isWhole =
    review.isWhole &&
    parts.length <= MOST_MESSAGES &&
    [difference, words].every((text) => forOutside(bot.deps, text) === text);
  if (!isWhole) return 'The difference cannot be shown whole here. Open Aromba to read and apply it.';
  const buttons = [
    { label: review.cautions.length > 0 ? 'Apply all the same' : 'Apply', id: `agent:${id}:apply-${trial}` },
    { label: 'Discard', id: `agent:${id}:discard` },
  ];
  for (const [at, content] of parts.entries())
    await bot.rest.send(channel, { content, components: at === parts.length - 1 ? buttonRows(buttons) : [] });
  remember(bot, { shownCards: [...(recall(bot).shownCards ?? []), `agent ${id} ${trial}`].slice(-REMEMBERED) });
  return undefined;
}

export async function pressAgentButton(
  bot: Bot,
  { channel }: Speaker,
  id: number,
  action: string,
): Promise<string | undefined> {
  const { deps } = bot;
  if (action === 'review') return showDifference(bot, channel, id);
  if (action === 'stop' || action === 'park')
    return void (await haltTask(deps, id, action === 'stop' ? 'stopped' : 'parked'));
  if (action === 'resume') return void (await resumeTask(deps, id));
  const { applyTask, discardTask } = await import('../../../agents/settle.ts');
  if (action === 'discard') return `Discarded. ${(await discardTask(deps, id)).remark}`;
  const trial = Number(action.replace('apply-', ''));
  if (!recall(bot).shownCards?.includes(`agent ${id} ${trial}`)) throw new StalePress();
  const { summary, receipt } = await applyTask(deps, { id, trial, despiteCautions: true });
  return [...new Set([summary, ...receipt])].join('\n');
}

/** `/agent 3 Leave the tests alone`. */
export async function sayToAgent({ deps }: Bot, _: Speaker, words = ''): Promise<string> {
  const [, id, text] = /^(\d{1,15})\s+(.+)$/s.exec(words.trim()) ?? [];
  if (!id || !text) throw new Refusal('Write the number of the task, and then what the agent is to hear.');
  return `${(await sayToTask(deps, Number(id), text)).agent} has been told.`;
}
