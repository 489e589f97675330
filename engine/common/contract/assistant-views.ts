// The API's shapes for the assistant.

import type { AgentRequest } from './agent-views.ts';
import type { Level } from './attention-views.ts';
import type { TaskView } from './flow-views.ts';
import type { SecretPlace } from './secret-views.ts';
import type { ResultPage, SkillGrant } from './tool-views.ts';

export type Purpose = 'chat' | 'flows' | 'alerts' | 'events' | 'memory' | 'agents';

/** Of today, in tokens. */
export interface Use {
  tokens: number;
  budget: number;
  parts: { purpose: Purpose; tokens: number }[];
}

export type ModelApi = 'chat-completions' | 'openai-responses' | 'anthropic' | 'gemini' | 'deepseek';

/** Where the size of a context window comes from, in words that follow it. */
export const WINDOW_SOURCES = { setting: 'as you set it', server: 'says the server', default: 'by assumption' };

export interface ContextWindow {
  tokens: number;
  from: keyof typeof WINDOW_SOURCES;
}

export interface ConnectionTest {
  /** What worked, for each model. */
  lines: string[];
  warnings: string[];
}

/** An older engine leaves out the optional fields. */
export interface AssistantStatus {
  /** Null while the assistant is off. */
  model: string | null;
  server: { host: string; isLocal: boolean; provider: 'openai' | 'anthropic' | 'gemini'; api?: ModelApi } | null;
  /** Where the key for that server is. */
  key: SecretPlace | 'environment' | 'none';
  use: Use;
  /** What is sent to the model: a sentence that says where to, then a list. */
  sent: string[];
  /** Of the main model. */
  window?: ContextWindow;
  /** A sentence for each call that is waiting because the server asked it to. */
  waits?: string[];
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
  /** The page that it showed or updated. */
  page?: number;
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
export type Proposal = {
  title: string;
  lines: string[];
  difference?: string[];
  /** What the user must notice before they accept. */
  cautions?: string[];
  /** There was too much to say it all, so only the window can show it. */
  isPartial?: boolean;
} & (
  | { kind: 'draft'; chore: string; text: string; preview: DraftPreview; replaces: string | null }
  | ({ kind: 'instance'; chore: string; preview: DraftPreview | null } & DraftedInstance)
  | { kind: 'run'; chore: string; fingerprint: string }
  | { kind: 'schedule'; chore: string; fingerprint: string; trigger: string | null }
  | { kind: 'params'; chore: string; fingerprint: string; params: Record<string, string> }
  | { kind: 'visit'; host: string; otherHosts?: string[] }
  /** The browser presses `ref`, or loads `url`. `stamp` is of its page as it was. */
  | { kind: 'send'; host: string; otherHosts: string[]; stamp: string; ref?: string; url?: string }
  | { kind: 'mcp'; server: string; tool: string; input: Record<string, unknown>; stamp: string }
  /** `trial` is the preview that has each change. */
  | { kind: 'change'; stage: string; trial: number; folder: string }
  /** `base` is the digest of the skill that it changes. */
  | { kind: 'skill'; area: string; skill: string; files: { path: string; text: string }[]; base: string | null }
  | { kind: 'agent'; request: AgentRequest }
  | { kind: 'instructions'; area: string; base: string; text: string }
  | { kind: 'policy'; base: string; text: string }
  | { kind: 'concern'; concern: string; base: string | null; text: string }
  | { kind: 'label'; decision: number; label: Level }
);

export type CardView = Proposal & {
  id: number;
  conversation: number;
  state: 'pending' | 'accepted' | 'declined' | 'replaced' | 'lapsed';
  /** The run that accepting it asked for. */
  run: number | null;
};

export interface ConversationEntry {
  id: number;
  area: string;
  title: string;
  /** `alert`: the assistant began it by itself, when a watcher rang. `flow`: it is a prompt of a flow's. `mcp`: it holds the cards of an MCP client. */
  origin: 'user' | 'alert' | 'flow' | 'mcp';
  /** Of its last message. */
  at: string;
  /** In a search, the words around a match. */
  excerpt?: string;
}

export interface ConversationView extends ConversationEntry {
  messages: MessageView[];
  cards: CardView[];
  pages: ResultPage[];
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
  /** `lapsed`: the skill has changed since the user granted it something. */
  grant?: SkillGrant | 'lapsed';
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
export type Effort = (typeof EFFORTS)[number];

/** Whether the assistant goes on by itself once such a card has been accepted. */
export const continuesTurn = ({ kind }: Proposal): boolean => ['visit', 'send', 'mcp', 'change'].includes(kind);

/** A card that was made while the user was not there. */
export type WaitingCard = CardView & { from: string };
