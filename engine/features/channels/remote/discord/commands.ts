// The bot's slash commands, which may also be typed as plain messages.

import { ApplicationCommandOptionType } from 'discord-api-types/v10';
import type { Status } from '../../../../common/contract/views.ts';
import { Refusal } from '../../../../common/errors.ts';
import { count, joinWords, noticeLine, STATE_WORDS, shorten } from '../../../../common/words.ts';
import { choresInWords } from '../../../assistant/chat.ts';
import { sayToAgent } from './agent-answers.ts';
import type { Bot, Speaker } from './bot.ts';
import { recall, remember } from './bot.ts';
import { keepShownDraft } from './card-answers.ts';
import { beginAfresh, chooseArea } from './chat.ts';

const MOST_MISSES = 10;

interface BotCommand {
  description: string;
  /** The one value that it takes. */
  option?: { name: string; description: string; required: boolean };
  /** Returns plain text. */
  run(bot: Bot, speaker: Speaker, word: string | undefined): Promise<string | undefined> | string;
}

const bare = (code: string): string => code.toUpperCase().replace(/[\s-]/g, '');

export const looksLikeCode = (text: string): boolean => /^[A-Z\d]{8}$/.test(bare(text));

export function pair(bot: Bot, { user, channel, isDirect }: Speaker, code = ''): string {
  const { pairing } = recall(bot);
  if (!pairing || bot.deps.clock.now() >= pairing.until)
    throw new Refusal('No code is waiting. Get a new one under Channels in Settings, or run: aromba channel pair');
  const isRight = bare(code) === bare(pairing.code);
  const misses = pairing.misses + 1;
  if (isRight) remember(bot, { pairing: null, owner: { id: user.id, name: user.username, home: channel, isDirect } });
  else remember(bot, { pairing: misses < MOST_MISSES ? { misses } : null });
  bot.deps.changed();
  if (!isRight) throw new Refusal('That is not the code.');
  return 'Paired. Aromba sends its messages here, and obeys only you. Try /status.';
}

function statusInWords({
  state,
  troubles,
  approvals,
  alerts,
  asks,
  cards = [],
  agents,
  notices,
  running,
  lastRun,
}: Status): string {
  return [
    `${STATE_WORDS[state]}.`,
    ...(approvals > 0 ? [`Waiting for you: ${count(approvals, 'approval')}.`] : []),
    ...troubles.map(({ chore, sentence }) => (chore ? `${chore.name}: ${sentence}` : sentence)),
    ...alerts.map(({ name, text }) => `${name}: ${text.replaceAll('\n', ' ')}`),
    ...(agents?.open ? [`Agents: ${agents.underWay} under way, ${agents.handedBack} handed back.`] : []),
    ...cards.map(({ title }) => `Waits for you: ${title}`),
    ...asks.map(({ origin, text }) => `${origin} asks: ${shorten(text, 200)}`),
    ...notices.map(noticeLine),
    ...running.map(({ name }) => `Running: ${name}`),
    ...(lastRun ? [`Last run: ${lastRun.name}. ${lastRun.summary}`] : []),
  ].join('\n');
}

const COMMANDS: Record<string, BotCommand> = {
  pair: {
    description: 'Pair this bot with the code that Aromba shows',
    option: { name: 'code', description: 'The code', required: true },
    run: pair,
  },
  status: { description: 'Say how things stand', run: async (bot) => statusInWords(await bot.status()) },
  chores: { description: 'List the chores', run: ({ deps }) => choresInWords(deps) },
  keep: {
    description: "Keep the assistant's draft as a chore",
    option: { name: 'chore', description: 'Its id, if several are waiting', required: false },
    run: keepShownDraft,
  },
  area: {
    description: 'Chat with the assistant in this channel, in one of its areas',
    option: { name: 'name', description: 'The area, or off', required: true },
    run: chooseArea,
  },
  agent: {
    description: 'Tell a coding agent more',
    option: { name: 'words', description: "The task's number, and what to tell it", required: true },
    run: sayToAgent,
  },
  new: { description: 'Begin a new conversation here', run: beginAfresh },
};

export const COMMAND_LIST: object[] = Object.entries(COMMANDS).map(([name, { description, option }]) => ({
  name,
  description,
  options: option ? [{ ...option, type: ApplicationCommandOptionType.String }] : [],
}));

export async function obey(
  bot: Bot,
  speaker: Speaker,
  name: string,
  word: string | undefined,
): Promise<string | undefined> {
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (command) return await command.run(bot, speaker, word);
  throw new Refusal(
    `There is no command /${name}. There are ${joinWords(Object.keys(COMMANDS).map((each) => `/${each}`))}.`,
  );
}
