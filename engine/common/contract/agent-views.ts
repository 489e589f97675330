// The API's shapes for coding agents and their tasks.

import type { Review, Seen } from './rehearsal-views.ts';

/** An agent as the user has added it. */
export interface AgentSetup {
  name: string;
  command: string[];
  /** It gets each as a variable. */
  secrets: string[];
  /** Files in the home folder that are copied into its own, besides those that Aromba knows of. */
  logins: string[];
  /** Folders that it may read besides the task's. */
  reads: string[];
}

export interface AgentView extends AgentSetup {
  /** `found`: it is installed, and the user has not added it. */
  origin: 'added' | 'found';
  /** Why it cannot be started, with what to do about that. */
  problem: string | null;
}

/**
 * From `parked`, `ready`, `stopped` and `failed` a task can go on, or be applied or discarded. The last three end it, and
 * `unapplied` is one whose changes the Warden could not make.
 */
export type AgentState =
  'queued' | 'working' | 'parked' | 'ready' | 'stopped' | 'failed' | 'applying' | 'applied' | 'unapplied' | 'discarded';

export interface AgentStep {
  title: string;
  status: 'pending' | 'in_progress' | 'completed' | 'failed';
}

/** All of this is the agent's own word. */
export interface AgentProgress {
  plan: AgentStep[];
  /** Its last tool calls, oldest first. */
  tools: AgentStep[];
  /** What it has said since its last tool call. */
  text: string;
}

/** What waits on a task's stage. */
export interface AgentResult {
  /** The preview that has each change. It also names this very result. */
  trial: number;
  /** By Aromba, in a sentence. */
  summary: string;
  /** The first thousand. */
  changes: Pick<Seen, 'op' | 'path' | 'target' | 'kind' | 'bytes'>[];
  review: Review;
}

export interface AgentTaskEntry extends AgentProgress {
  id: number;
  agent: string;
  folder: string;
  /** What the user first asked for. */
  task: string;
  state: AgentState;
  /** Aromba's words on why it failed, or on anything unusual in how it ended. */
  remark: string | null;
  /** It waits for an answer to these, which are asks in the inbox. */
  asks: number[];
  /** It has been silent for too long. */
  isStalled: boolean;
  /** Its permission requests are granted without asking. */
  isUnasked: boolean;
  conversation: number | null;
  /** The assistant's card that started it. */
  card: number | null;
  summary: string | null;
  /** What the assistant made of its result. */
  finding: string | null;
  /** The run that applied it. */
  run: number | null;
  at: string;
}

export interface AgentTask extends AgentTaskEntry {
  trial: number | null;
  changes: AgentResult['changes'];
  review: Review | null;
}

export interface AgentRequest {
  agent: string;
  folder: string;
  task: string;
}
