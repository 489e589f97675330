// The user's own Discord bot as a channel.

import { MessageFlags } from 'discord-api-types/v10';
import { Refusal } from '../../../../common/errors.ts';
import { printable } from '../../../../common/words.ts';
import type { Message } from '../../../../inbox/remote/remote-channel.ts';
import { howToAnswer } from '../../../../inbox/remote/remote-channel.ts';
import { explain } from '../../../../store/explain-error.ts';
import type { Link, LinkContext } from '../link.ts';
import { secretOfChannel } from '../link.ts';
import type { DiscordSettings } from '../types.ts';
import { followAgentTasks } from './agent-status.ts';
import type { Bot } from './bot.ts';
import { recall } from './bot.ts';
import { hearEvent } from './events.ts';
import { listenToGateway } from './gateway.ts';
import { DiscordRefusal, PLAIN, Rest } from './rest.ts';
import { buttonRows, escapeMarkdown, fitMessage } from './text.ts';

const LAPSED = '\n-# This no longer waits for an answer.';

export function openDiscord(context: LinkContext): Link {
  const { deps, name, signal } = context;
  const token = async (): Promise<string> => {
    const value = await deps.secrets.get(secretOfChannel(name));
    if (value === undefined) throw new Refusal("The bot's token is gone. Remove the channel, and add it again.");
    return value;
  };
  const { application } = context.settings as DiscordSettings;
  const bot: Bot = { ...context, application, rest: new Rest(deps.host, token, signal) };

  const textOf = (message: Message, lines: string[]): string =>
    fitMessage(
      [`**${escapeMarkdown(printable(message.title))}**`, ...lines.map(escapeMarkdown)].join('\n'),
      LAPSED.length,
    );

  return {
    isReady: () => recall(bot).owner !== undefined,
    refresh: followAgentTasks(bot),
    chooseButtons: (actions) => actions,
    async post(message, nonce) {
      const home = recall(bot).owner?.home;
      if (!home) throw new Refusal('The bot is not paired yet. Send it the code first.');
      const id = await bot.rest.send(home, {
        content: textOf(message, [...message.body, ...howToAnswer(message)]),
        components: buttonRows(message.actions.map(({ label }, at) => ({ label, id: `post:${nonce}:${at}` }))),
        flags: PLAIN.flags | (message.isQuiet ? MessageFlags.SuppressNotifications : 0),
        nonce,
      });
      return `${home}/${id}`;
    },
    async withdraw(message, ref) {
      const [channel = '', id = ''] = ref.split('/');
      const isQuestion = message.topic === 'approval' || message.topic === 'ask';
      const body = { content: textOf(message, message.body) + (isQuestion ? LAPSED : ''), components: [] };
      await bot.rest.edit(channel, id, body).catch((error) => {
        if (!(error instanceof DiscordRefusal && error.status === 404)) throw error;
      });
    },
    listen: () =>
      listenToGateway(bot.rest, context, (event) => {
        hearEvent(bot, event).catch(
          (error) => signal.aborted || deps.log(`Discord could not be answered: ${explain(deps, error)}`),
        );
      }),
  };
}
