// Every type of remote channel. Each one's own code is loaded only once a channel of that type is set up.

import { join as joinShell } from 'shlex';
import type { ChannelType, ChannelView, Topic } from '../../../common/contract/channel-views.ts';
import { TOPICS } from '../../../common/contract/channel-views.ts';
import { withoutLookAlikes } from '../../../common/secret-forms.ts';
import type { ChannelRow } from '../../../store/channels.ts';
import type { Link, LinkContext } from './link.ts';

export interface CommandSettings {
  /** A program and its arguments, or one shell line. */
  command: string[];
}

export interface NtfySettings {
  /** The topic's address. */
  url: string;
  buttons: boolean;
}

export interface DiscordSettings {
  application: string;
  bot: string;
}

export interface DiscordMemory {
  pairing?: { code: string; until: number; misses: number };
  /** The one user who is obeyed, and the Discord channel that gets the messages. */
  owner?: { id: string; name: string; home: string; isDirect: boolean };
  /** By the id of a Discord channel. */
  chats?: Record<string, { area: string; conversation?: number }>;
  /** The cards that have been shown whole, each as its id and a digest. */
  shownCards?: string[];
  /** By the id of an agent's task, the message that shows it, and a digest of what that says. */
  agentTasks?: Record<string, { message: string; digest: string }>;
}

interface RemoteType {
  usualTopics: readonly Topic[];
  load(): Promise<(context: LinkContext) => Link>;
  describe(row: ChannelRow, now: number): Pick<ChannelView, 'target' | 'readers' | 'buttons' | 'pairing'>;
}

const allBut = (...left: Topic[]): Topic[] => TOPICS.filter((topic) => !left.includes(topic));

/** View Channel, Send Messages and Read Message History. */
const BOT_PERMISSIONS = 1024 + 2048 + 65_536;

function describeDiscord({ settings, memory }: ChannelRow, now: number): ReturnType<RemoteType['describe']> {
  const [{ application, bot }, { owner, pairing }] = [settings as DiscordSettings, memory as DiscordMemory];
  const others = owner?.isDirect === false ? ', and so can all who may see the channel in which you paired it' : '';
  const readers = `Discord can read what is sent, and your chats with the assistant there${others}.`;
  if (owner) return { target: `The bot ${bot}, which obeys ${owner.name}`, readers };
  const invite = `https://discord.com/oauth2/authorize?client_id=${application}&scope=bot+applications.commands&permissions=${BOT_PERMISSIONS}`;
  const code = pairing && now < pairing.until ? pairing.code : null;
  return { target: `The bot ${bot}, which is not paired yet`, readers, pairing: { code, invite } };
}

export const REMOTE_TYPES: Record<ChannelType, RemoteType> = {
  discord: {
    usualTopics: TOPICS,
    load: async () => (await import('./discord/discord.ts')).openDiscord,
    describe: describeDiscord,
  },
  ntfy: {
    usualTopics: allBut('receipt'),
    load: async () => (await import('./ntfy.ts')).openNtfy,
    describe({ settings }) {
      const { url, buttons } = settings as NtfySettings;
      const { host, protocol } = new URL(url);
      const open = protocol === 'http:' ? ' It travels unencrypted.' : '';
      return { target: url, readers: `${host} and whoever can read the topic can read what is sent.${open}`, buttons };
    },
  },
  command: {
    // Mail has no way to arrive without a sound.
    usualTopics: allBut('receipt', 'quiet-alert'),
    load: async () => (await import('./command.ts')).openCommand,
    describe({ settings }) {
      const { command } = settings as CommandSettings;
      const target = withoutLookAlikes(command.length === 1 ? command.join('') : joinShell(command));
      return { target, readers: 'It goes wherever your command sends it. The command can do anything that you can.' };
    },
  },
};
