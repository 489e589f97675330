// All that the assistant's tools, and the loop that calls them, can reach. This file holds types only.

import type { ToolSet } from 'ai';
import type { AgentTaskEntry } from '../../../common/contract/agent-views.ts';
import type {
  CallView,
  ConversationEntry,
  DraftPreview,
  MemoryPage,
  Proposal,
} from '../../../common/contract/assistant-views.ts';
import type { Alert, Level, Watcher } from '../../../common/contract/attention-views.ts';
import type { AttentionDecision, Concern } from '../../../common/contract/decision-views.ts';
import type { RuleFields } from '../../../common/contract/rule-views.ts';
import type { Colour, Params } from '../../../common/contract/terms.ts';
import type { McpServer } from '../../../common/contract/tool-views.ts';
import type { ChoreView, LabelledValue, Run } from '../../../common/contract/views.ts';
import type { Trigger } from '../../../common/trigger/trigger.ts';
import type { RunQuery } from '../../../store/run-search.ts';
import type { Reply } from '../model/ask.ts';

export type { Reply, ToolCall } from '../model/ask.ts';

/** What a card says of a chore. */
export interface ChoreSummary {
  name: string;
  fingerprint: string;
  colour: Colour;
  /** What it may do, in words that follow "May". */
  may: string;
  triggers: Trigger[];
  params: Record<string, string>;
  labels: Record<string, string | undefined>;
  labelled: LabelledValue[];
  isJob: boolean;
  isUncaged: boolean;
}

export interface PreviewedDraft {
  /** The text as it would be kept. */
  text: string;
  warnings: string[];
  /** The text of the assistant's earlier chore with this id, if there is one. */
  replaces: string | null;
  chore: ChoreSummary;
  /** Whether the preview succeeded, or only has to wait. */
  isSound: boolean;
  /** The preview for the card. */
  preview: DraftPreview;
  /** The preview for the model. */
  account: object;
}

export interface WantedInstance {
  /** The id of a core chore. */
  chore: string;
  params: Params;
  /** With none, it is added switched off. */
  trigger: string | null;
}

/** What a call came to. With a `proposal`, nothing has been done, and that is the card to show. */
export interface Outcome {
  text: string;
  proposal?: Proposal;
  /** The id of the page that it has shown. */
  page?: number;
}

export type BrowserAction =
  | { kind: 'open'; url: string; send: boolean }
  | { kind: 'read'; search: string }
  | { kind: 'click'; ref: string; send: boolean }
  | { kind: 'fill'; ref: string; text: string }
  | { kind: 'allow' };

export interface McpCall {
  server: string;
  tool: string;
  input: Record<string, unknown>;
}

/** With no `old`, `text` is the whole file. */
export interface Edit {
  path: string;
  old?: string | undefined;
  text: string;
}

export interface DraftFile {
  path: string;
  text: string;
}

/** The members behind the tools that the user must set up. The user has let those that reach out do so. */
export interface OptionalFacade {
  readonly setUp: Record<'search' | 'browser' | 'changes' | 'pages', boolean> & {
    servers: Pick<McpServer, 'name' | 'tools'>[];
    agents: string[];
  };
  searchWeb(query: string): Promise<string>;
  /** It reads only hosts that `fetchPage` may, and sends nothing. */
  browse(action: BrowserAction): Promise<Outcome>;
  screenshot(question: string): Promise<Outcome>;
  /** It calls only a tool that the user has marked. */
  useServerTool(call: McpCall): Promise<Outcome>;
  /** These two work on a stage, which is kept for the card. */
  stageCommand(command: string, folder: string | undefined): Promise<Outcome>;
  stageEdit(edit: Edit): Promise<Outcome>;
  /** Words a card. With no folder, it is the area's. */
  draftAgentTask(agent: string, task: string, folder: string | undefined): Proposal;
  listAgentTasks(): AgentTaskEntry[];
  showPage(page: Record<'name' | 'title' | 'html', string>): Outcome;
}

/**
 * What a tool is given, bound to one turn of one conversation.
 *
 * A member may add a card or a page, write memory, record a preview or spend tokens, and may change nothing else. It returns copies, never an
 * object that the engine goes on using. It throws a `Refusal` for a fault that the model can mend.
 */
export interface ToolFacade extends OptionalFacade {
  readonly home: string;
  readonly memoryPages: { names: readonly MemoryPage[]; meanings: string };

  listChores(): ChoreView[];
  /** Also reads a broken chore. */
  readChoreFile(id: string): { path: string; text: string };
  summariseChore(id: string): ChoreSummary;
  /** Refuses a time that has passed. */
  parseTriggers(text: string): Trigger[];
  searchRuns(query: RunQuery): Promise<Run[]>;
  /** A run, cut down to what a model needs. */
  readRun(id: number): object;
  listAlerts(limit: number, chore?: string): Alert[];
  listWatchers(): Watcher[];
  /** Each word of `search` must be in it. */
  searchDecisions(search: string, only: 'all' | 'rang' | 'silent' | 'labelled'): AttentionDecision[];
  readPolicy(): string;
  listConcerns(): Concern[];
  readManual(page: 'chores' | 'flows' | 'rules' | 'schedule' | 'watchers' | 'warden' | 'undo' | 'safety'): string;
  readSkill(name: string): string;
  /** One line for each entry. */
  readMemory(): string[];
  /** The area's other conversations. */
  searchConversations(search: string): ConversationEntry[];
  /** Fetches only from a public host that the user has named or accepted in this conversation. */
  fetchPage(url: string): Promise<Outcome>;

  /** Runs bash in the read-only cage, with no network and no secrets. */
  runShell(command: string): Promise<string>;
  /** As `runShell`, in a copy of the skill's folder. The skill's own programs get what the user has granted it. */
  runSkill(name: string, command: string): Promise<string>;
  /** Returns the warnings of a draft, and refuses one with faults. */
  checkDraft(text: string): Promise<string[]>;
  /** Records a preview, which has no approval, and returns it as `readRun` does. */
  previewChore(id: string): Promise<object>;
  /** Checks a draft and records its preview. The draft is not saved. */
  previewDraft(id: string, text: string): Promise<PreviewedDraft>;
  /** Writes the text of a chore with this one rule, and then does as `previewDraft`. The id is made from the name. */
  previewRule(name: string, rule: RuleFields): Promise<PreviewedDraft & { id: string }>;
  /** Words the card for another use of a core chore, and records its preview. `account` is that preview for the model. */
  previewInstance(wanted: WantedInstance): Promise<{ proposal: Proposal; isSound: boolean; account: object }>;

  draftSkill(name: string, files: DraftFile[]): Proposal;
  draftInstructions(text: string): Proposal;
  /** These four word a card. The first two have the model sort the labelled events with and without the change. */
  draftPolicy(text: string): Promise<Proposal>;
  draftConcern(
    id: string | undefined,
    fields: Record<'title' | 'why' | 'state' | 'watch', string> & { until?: string | undefined },
  ): Promise<Proposal>;
  draftConcernStatus(id: string, status: 'open' | 'paused' | 'closed'): Proposal;
  draftLabel(decision: number, label: Level): Proposal;

  /** An empty text removes the entry. Returns false if memory already said so. */
  remember(page: MemoryPage, key: string, text: string): boolean;
  /** Returns the card's id. Only the user can accept it. */
  addCard(proposal: Proposal): number;

  /** How many characters of a result the model gets. */
  resultRoom(): number;
  /** Marks a result as data for the model, with keys struck out, and cuts it to fit. */
  quoteResult(source: string, text: string): string;
  /** Refuses data that holds a secret. */
  refuseSecrets(data: unknown): Promise<void>;
  explainError(error: unknown): string;
}

export interface DeclaredTools {
  tools: ToolSet;
  /** The same as text, to count their tokens by. */
  text: string;
}

/** What the loop of a turn is given. Its members call the model and write to the turn's own conversation, and no more. */
export interface TurnFacade {
  readonly signal: AbortSignal;
  /** Nobody asked, so the model is offered only the tools that read. */
  readonly unattended: boolean;
  /** The user's limit on the steps of a turn. */
  readonly steps: number;
  /** Sends the conversation as it stands, shortened if it must be. */
  askModel(declareTools: (window: number) => DeclaredTools): Promise<Reply>;
  explainEmptyReply(reply: Reply): Error;
  /** Adds the model's message, and then stores the result of each of its calls in turn. */
  addReply(
    text: string,
    calls: { announced: CallView; use(): Promise<CallView> }[],
    reasoning: Reply['reasoning'],
  ): Promise<void>;
  addNote(text: string): void;
}
