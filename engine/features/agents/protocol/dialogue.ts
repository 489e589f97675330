// Aromba's side of the Agent Client Protocol, for one start of an agent. It offers the agent no file and no terminal.

import { setImmediate } from 'node:timers/promises';
import {
  type ClientContext,
  client,
  PROTOCOL_VERSION,
  RequestError,
  type StopReason,
  type Stream,
} from '@agentclientprotocol/sdk';
import about from '../../../../package.json' with { type: 'json' };
import { messageOf, Refusal } from '../../../common/errors.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import type { TaskRow } from '../tasks.ts';
import { taskRow, updateTask } from '../tasks.ts';
import type { PermissionRequests } from './permissions.ts';
import type { ProgressLog } from './progress.ts';

const AUTH_REQUIRED = -32000;

const GO_ON = 'You were interrupted. Your changes so far are still in the working folder. Go on with the task.';
const AFRESH = 'You had begun this before, and your changes so far are in the working folder.';
const SETTING =
  'Work only in the current folder. Nothing else can be changed, and the user reviews your changes before they are applied. End with a short account of what you changed and what you checked.';

export interface DialogueParts {
  /** The working folder as the agent sees it. */
  folder: string;
  progress: ProgressLog;
  permissions: PermissionRequests;
}

export class Dialogue {
  hasGreeted = false;
  /** Its earlier session could not be loaded, so it was told the whole task again. */
  hasForgotten = false;
  readonly #deps: RunDeps;
  readonly #task: number;
  readonly #around: DialogueParts;
  /** Set while a prompt is under way. A session's history is replayed as updates before that. */
  #turn: { agent: ClientContext; sessionId: string } | undefined;
  #isEnding = false;

  constructor(deps: RunDeps, task: number, around: DialogueParts) {
    this.#deps = deps;
    this.#task = task;
    this.#around = around;
  }

  /** Asks the agent to end its turn. Unless that is `forGood`, it then gets what the user has said meanwhile. */
  interrupt(forGood: boolean): void {
    this.#isEnding ||= forGood;
    // The connection may have closed, which the prompt's own answer tells.
    void Promise.allSettled([this.#turn?.agent.notify('session/cancel', { sessionId: this.#turn.sessionId })]);
    this.#around.permissions.cancelAll();
  }

  /** Resolves when the agent has ended its turn on all that the user has said. */
  run(stream: Stream): Promise<StopReason> {
    const { progress, permissions } = this.#around;
    return client({ name: 'aromba' })
      .onNotification('session/update', ({ params }) => this.#turn && progress.take(params.update))
      .onRequest('session/request_permission', ({ params }) =>
        this.#isEnding
          ? { outcome: { outcome: 'cancelled' } }
          : permissions.request(params, progress.titleOf(params.toolCall.toolCallId)),
      )
      .connectWith(stream, (agent) => this.#converse(agent));
  }

  async #load(agent: ClientContext, sessionId: string): Promise<string | undefined> {
    try {
      await agent.request('session/load', { sessionId, cwd: this.#around.folder, mcpServers: [] });
      return sessionId;
    } catch (error) {
      if (error instanceof RequestError && !isLoginFault(error)) return undefined;
      throw error;
    }
  }

  async #openSession(agent: ClientContext, { session }: TaskRow): Promise<{ sessionId: string; isLoaded: boolean }> {
    const { protocolVersion, agentCapabilities } = await agent.request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: {},
      clientInfo: { name: 'aromba', version: about.version },
    });
    this.hasGreeted = true;
    if (protocolVersion !== PROTOCOL_VERSION)
      throw new Refusal(
        `speaks version ${protocolVersion} of the Agent Client Protocol, and Aromba speaks version ${PROTOCOL_VERSION}`,
      );
    const loaded = session && agentCapabilities?.loadSession ? await this.#load(agent, session) : undefined;
    if (loaded) return { sessionId: loaded, isLoaded: true };
    this.hasForgotten = session !== null;
    const { sessionId } = await agent.request('session/new', { cwd: this.#around.folder, mcpServers: [] });
    if (typeof sessionId !== 'string' || sessionId.length > 1000) throw new Refusal('gave its session no usable id');
    return { sessionId, isLoaded: false };
  }

  async #converse(agent: ClientContext): Promise<StopReason> {
    const { db } = this.#deps;
    const { sessionId, isLoaded } = await this.#openSession(agent, taskRow(db, this.#task));
    for (let isFirst = true; !this.#isEnding; isFirst = false) {
      const { said, heard } = taskRow(db, this.#task);
      const parts =
        isFirst && !isLoaded ? [...said, ...(this.hasForgotten ? [AFRESH] : []), SETTING] : said.slice(heard);
      // A prompt that was cut off may not have reached the agent's history, so it is said again.
      const isResumed = isFirst && isLoaded && (heard === 0 || parts.length === 0);
      const text = [...parts, ...(isResumed ? [GO_ON] : [])].join('\n\n');
      updateTask(this.#deps, this.#task, { session: sessionId });
      this.#turn = { agent, sessionId };
      this.#around.progress.beginTurn();
      const { stopReason } = await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
      // Updates that came just before the answer may still be on their way to their handler.
      await setImmediate();
      this.#turn = undefined;
      updateTask(this.#deps, this.#task, { heard: said.length });
      if (taskRow(db, this.#task).said.length === said.length) return stopReason;
    }
    return 'cancelled';
  }
}

export function isLoginFault(error: unknown): boolean {
  return (
    error instanceof RequestError &&
    (error.code === AUTH_REQUIRED || /\b401\b|not logged in|unauthori[sz]ed|\/login/i.test(faultInWords(error)))
  );
}

/** An agent often puts the real cause into the error's data. */
export function faultInWords(error: unknown): string {
  const data = error instanceof RequestError && error.data !== undefined ? ` ${JSON.stringify(error.data)}` : '';
  return messageOf(error) + data;
}
