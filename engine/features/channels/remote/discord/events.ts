// What the bot does with each thing that it hears. It obeys its owner, and takes only a pairing code from anyone else.

import {
  type APIInteraction,
  type APIMessage,
  ApplicationCommandType,
  GatewayDispatchEvents,
  type GatewayDispatchPayload,
  InteractionResponseType,
  InteractionType,
  MessageFlags,
  MessageType,
  Routes,
} from 'discord-api-types/v10';
import { parseChatCommand } from '../../../../common/chat-command.ts';
import { Refusal } from '../../../../common/errors.ts';
import { explain } from '../../../../store/explain-error.ts';
import { pressAgentButton } from './agent-answers.ts';
import type { Bot, Speaker } from './bot.ts';
import { isOwner, plainText, recall } from './bot.ts';
import { answerCard } from './card-answers.ts';
import { areaOf, chat } from './chat.ts';
import { COMMAND_LIST, looksLikeCode, obey, pair } from './commands.ts';
import { PLAIN } from './rest.ts';
import { splitMessage } from './text.ts';

const NOT_YOURS = 'This bot obeys only the person who paired it.';
const PRIVATELY = { ...PLAIN, flags: PLAIN.flags | MessageFlags.Ephemeral };

/** Only `/agent` takes more than one word. */
function parseCommand(text: string): ReturnType<typeof parseChatCommand> {
  const [, word] = /^\/agent\s+(.+)$/is.exec(text.trim()) ?? [];
  return word ? { command: 'agent', word } : parseChatCommand(text);
}

/** The answer to give, be it what was done or why it was not. */
async function attempt(bot: Bot, work: () => Promise<string | undefined> | string | undefined): Promise<string[]> {
  const said = await Promise.try(work).catch((error) => explain(bot.deps, error));
  return said ? splitMessage(plainText(bot, said)).slice(0, 4) : [];
}

async function pressButton(bot: Bot, speaker: Speaker, id: string, message: string): Promise<string | undefined> {
  const [kind, token = '', button = ''] = id.split(':');
  if (kind === 'agent') return pressAgentButton(bot, speaker, Number(token), button);
  if (kind !== 'card') return bot.takePress({ token, button: Number(button), user: speaker.user.id });
  const said = await answerCard(bot, speaker, token, button === 'accept');
  await bot.rest.edit(speaker.channel, message, { components: [] });
  return said;
}

function actOn(bot: Bot, speaker: Speaker, interaction: APIInteraction): ReturnType<typeof obey> | undefined {
  if (interaction.type === InteractionType.MessageComponent) {
    if (!isOwner(bot, speaker)) throw new Refusal(NOT_YOURS);
    return pressButton(bot, speaker, interaction.data.custom_id, interaction.message.id);
  }
  if (
    interaction.type !== InteractionType.ApplicationCommand ||
    interaction.data.type !== ApplicationCommandType.ChatInput
  )
    return undefined;
  const { name, options: [option] = [] } = interaction.data;
  if (name !== 'pair' && !isOwner(bot, speaker)) throw new Refusal(NOT_YOURS);
  return obey(bot, speaker, name, option && 'value' in option ? String(option.value) : undefined);
}

async function hearInteraction(bot: Bot, interaction: APIInteraction): Promise<void> {
  const { rest, application } = bot;
  const { id, token, type } = interaction;
  const user = interaction.member?.user ?? interaction.user;
  if (!user || !interaction.channel) return;
  const speaker = { user, channel: interaction.channel.id, isDirect: interaction.guild_id === undefined };
  const isButton = type === InteractionType.MessageComponent;
  const acknowledgement = isButton
    ? { type: InteractionResponseType.DeferredMessageUpdate }
    : { type: InteractionResponseType.DeferredChannelMessageWithSource, data: { flags: MessageFlags.Ephemeral } };
  // If this comes too late, Discord has told the user that it failed. So nothing is done before it has gone through.
  await rest.request('Post', Routes.interactionCallback(id, token), { body: acknowledgement, auth: false });
  if (bot.signal.aborted) return;
  const parts = await attempt(bot, () => actOn(bot, speaker, interaction));
  if (!isButton) {
    const body = { ...PLAIN, content: parts.shift() ?? 'Done.' };
    await rest.request('Patch', Routes.webhookMessage(application, token, '@original'), { body, auth: false });
  }
  for (const content of parts)
    await rest.request('Post', Routes.webhook(application, token), { body: { ...PRIVATELY, content }, auth: false });
}

async function hearMessage(bot: Bot, message: APIMessage & { guild_id?: string }): Promise<void> {
  const { author, content, channel_id: channel } = message;
  // Discord also reports a pin or a new thread as a message of its author's.
  if (author.bot || message.webhook_id || ![MessageType.Default, MessageType.Reply].includes(message.type)) return;
  const speaker = { user: author, channel, isDirect: message.guild_id === undefined };
  const typed = parseCommand(content);
  let work: () => Promise<string | undefined> | string;
  if (!recall(bot).owner) {
    // On a server, people say much that is no attempt at a code.
    if (typed?.command !== 'pair' && !(speaker.isDirect && looksLikeCode(content))) return;
    work = () => pair(bot, speaker, typed?.word ?? content);
  } else if (!isOwner(bot, speaker)) return;
  else if (!areaOf(bot, speaker) && typed?.command !== 'area') return;
  else work = typed ? () => obey(bot, speaker, typed.command, typed.word) : () => chat(bot, speaker, message);
  for (const part of await attempt(bot, work)) await bot.rest.send(channel, { content: part });
}

export async function hearEvent(bot: Bot, { t: name, d: data }: GatewayDispatchPayload): Promise<void> {
  if (name === GatewayDispatchEvents.Ready)
    await bot.rest.request('Put', Routes.applicationCommands(bot.application), { body: COMMAND_LIST });
  if (name === GatewayDispatchEvents.InteractionCreate) await hearInteraction(bot, data);
  if (name === GatewayDispatchEvents.MessageCreate) await hearMessage(bot, data);
}
