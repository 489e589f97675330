// The API's shapes for the assistant.

import type { Level } from './attention-views.ts';
import type { TaskView } from './flow-views.ts';
import type { SecretPlace } from './secret-views.ts';

export type Purpose = 'chat' | 'flows' | 'alerts' | 'events' | 'memory';

/** Of today, in tokens. */
export interface Use {
  tokens: number;
  budget: number;
  parts: { purpose: Purpose; tokens: number }[];
}

export interface AssistantStatus {
  /** Null while the assistant is off. */
  model: string | null;
  server: { host: string; isLocal: boolean; provider: 'openai' | 'anthropic' } | null;
  /** Where the key for that server is. */
  key: SecretPlace | 'environment' | 'none';
  use: Use;
  /** What is sent to the model: a sentence that says where to, then a list. */
  sent: string[];
}

export interface CallView {
  name: string;
  /** What it does, for the user: "Read the chore old-downloads". */
  title: string;
  input: unknown;
  /** Null while it runs, or if Aromba stopped meanwhile. */
  result: string | null;
  failed: boolean;
  /** The card that it put before the user. */
  card?: number;
}

/** Aromba itself says a `note` and a `failure`. */
export type Role = 'user' | 'assistant' | 'note' | 'failure';

export interface MessageView {
  id: number;
  role: Role;
  at: string;
  /** Markdown from the assistant, and plain text from the others. */
  text: string;
  calls: CallView[];
  /** Ids for `chat.picture`. */
  pictures: number[];
}

export interface DraftPreview {
  /** The first says most. */
  lines: string[];
  warnings: string[];
  /** The first few, each as a sentence. */
  changes: string[];
  moreChanges: number;
  tasks?: TaskView[];
}

/** Another use of the core chore `definition`. With a trigger, it starts switched on. */
export interface DraftedInstance {
  definition: string;
  name: string;
  params: Record<string, string>;
  trigger: string | null;
  /** Of the core chore with these params. */
  fingerprint: string;
}

/** `title`, `lines` and any `difference` say all that accepting it does. */
export type Proposal = { title: string; lines: string[]; difference?: string[] } & (
  | { kind: 'draft'; chore: string; text: string; preview: DraftPreview; replaces: string | null }
  | ({ kind: 'instance'; chore: string; preview: DraftPreview | null } & DraftedInstance)
  | { kind: 'run'; chore: string; fingerprint: string }
  | { kind: 'schedule'; chore: string; fingerprint: string; trigger: string | null }
  | { kind: 'params'; chore: string; fingerprint: string; params: Record<string, string> }
  | { kind: 'visit'; host: string }
  | { kind: 'policy'; base: string; text: string }
  | { kind: 'concern'; concern: string; base: string | null; text: string }
  | { kind: 'label'; decision: number; label: Level }
);

export type CardView = Proposal & {
  id: number;
  conversation: number;
  state: 'pending' | 'accepted' | 'declined' | 'replaced';
  /** The run that accepting it asked for. */
  run: number | null;
};

export interface ConversationEntry {
  id: number;
  area: string;
  title: string;
  /** `alert`: the assistant began it by itself, when a watcher rang. */
  origin: 'user' | 'alert';
  /** Of its last message. */
  at: string;
  /** In a search, the words around a match. */
  excerpt?: string;
}

export interface ConversationView extends ConversationEntry {
  messages: MessageView[];
  cards: CardView[];
  /** While a turn is under way, the part of an answer that is not yet a message. Otherwise null. */
  writing: string | null;
  /** What stands in for the older messages when the model is asked. */
  summary: string;
}

/** A turn has begun. Its messages are those after the id `after`. */
export interface Begun {
  conversation: number;
  after: number;
}

export type MemoryPage = 'user' | 'knowledge' | 'state';
/** `user` and `policy` are the same in every area. */
export type Page = MemoryPage | 'instructions' | 'policy';

export interface MemoryVersion {
  id: number;
  page: MemoryPage;
  key: string;
  /** Null if this version removed the entry. */
  text: string | null;
  author: 'you' | 'assistant' | 'review' | 'consolidation';
  at: string;
  /** The ids of the versions that it came from. */
  parents: number[];
}

export interface Skill {
  name: string;
  description: string;
  folder: string;
}

export type ChatChange =
  /** The whole of the answer that is being written, so far. */
  | { kind: 'writing'; conversation: number; text: string }
  /** A message is whole, with the results of its calls. A `state` follows. */
  | { kind: 'said'; conversation: number; message: MessageView };

/** What is absent is as in every other area. */
export interface AreaSettings {
  /** Where its tools start. */
  folder?: string;
  model?: string;
  effort?: string;
}

/** How hard a model reasons before it answers. `auto` leaves it to the server. */
export const EFFORTS = ['auto', 'none', 'low', 'medium', 'high'] as const;
