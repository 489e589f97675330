// The engine's side of one start of an agent. It keeps the task's row up to date, and ends the agent when it must.

import type { Socket } from 'node:net';
import { RequestError, type StopReason } from '@agentclientprotocol/sdk';
import { Refusal } from '../../../common/errors.ts';
import { briefSpan } from '../../../common/flow-words.ts';
import { SECOND } from '../../../common/time.ts';
import { shorten, size } from '../../../common/words.ts';
import { lastLines } from '../../../platform/process/output.ts';
import { hideValues } from '../../../platform/secrets/hide.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import type { Session, Start } from '../../../runs/executors/executor.ts';
import type { Execution, RunSpec } from '../../../runs/script.ts';
import type { AgentHome } from '../agent-home.ts';
import { knownAgentOf } from '../known-agents.ts';
import type { LiveTask } from '../live.ts';
import { noteStall } from '../live.ts';
import { agentDuration } from '../settings.ts';
import type { TaskRow } from '../tasks.ts';
import { updateTask } from '../tasks.ts';
import { Dialogue, faultInWords, isLoginFault } from './dialogue.ts';
import { MessageStream } from './message-stream.ts';
import { PermissionRequests } from './permissions.ts';
import { ProgressLog } from './progress.ts';

/** How long an agent has to end its turn, and then to store its session and exit. */
const GRACE = 3 * SECOND;
const SAVE_EVERY = SECOND;
const ERROR_BYTES = 100_000_000;

const STOP_REMARKS: Partial<Record<StopReason, string>> = {
  max_tokens: 'It ran out of tokens before it had finished.',
  max_turn_requests: 'It reached its own limit on steps before it had finished.',
  refusal: 'Its model refused to go on.',
};

/** How a start has ended. With neither, the agent has simply ended its turn. */
export interface AgentEnding {
  failure?: string | undefined;
  remark?: string | undefined;
}

export class AgentSession implements Session {
  readonly variables: Record<string, string>;
  ending: AgentEnding = {};
  readonly #deps: RunDeps;
  readonly #task: TaskRow;
  readonly #spec: RunSpec;
  readonly #live: LiveTask;
  readonly #home: AgentHome;
  readonly #hide: (text: string) => string;
  readonly #progress: ProgressLog;
  readonly #permissions: PermissionRequests;
  readonly #dialogue: Dialogue;
  readonly #kill = new AbortController();
  #stream: MessageStream | undefined;
  #outcome: PromiseSettledResult<StopReason> | undefined;
  #grace: NodeJS.Timeout | undefined;
  #overTime: string | undefined;
  /** These are in the time that the agent has been awake. */
  #clock = { last: 0, waited: 0, saved: 0, heardAt: 0, heard: 0 };

  constructor(
    deps: RunDeps,
    spec: RunSpec,
    start: Start,
    { task, live, home }: { task: TaskRow; live: LiveTask; home: AgentHome },
  ) {
    this.#deps = deps;
    this.#spec = spec;
    this.#task = task;
    this.#live = live;
    this.#home = home;
    this.variables = { AROMBA_AGENT_HOME: start.home ?? home.path };
    this.#hide = (text) => hideValues(start.hide(text), home.listTokens());
    this.#progress = new ProgressLog(task.progress.plan);
    this.#permissions = new PermissionRequests(deps, task.id, this.#hide);
    this.#dialogue = new Dialogue(deps, task.id, {
      folder: start.copy ?? task.folder,
      progress: this.#progress,
      permissions: this.#permissions,
    });
    live.interrupt = () => this.#dialogue.interrupt(false);
    spec.signal.addEventListener('abort', this.#stop);
    if (spec.signal.aborted) this.#kill.abort();
  }

  get kill(): AbortSignal {
    return this.#kill.signal;
  }

  #killSoon(): void {
    this.#grace ??= setTimeout(() => this.#kill.abort(), GRACE);
  }

  readonly #stop = (): void => {
    this.#dialogue.interrupt(true);
    if (this.#dialogue.hasGreeted) this.#killSoon();
    else this.#kill.abort();
  };

  attach(socket: Socket): void {
    this.#stream = new MessageStream(socket);
    void Promise.allSettled([this.#dialogue.run(this.#stream)]).then(([outcome]) => {
      this.#outcome = outcome;
      socket.end();
      // Some agents outlive their closed input.
      if (!this.#kill.signal.aborted) this.#killSoon();
    });
  }

  #save(): void {
    if (this.#progress.hasNews) updateTask(this.#deps, this.#task.id, { progress: this.#progress.read(this.#hide) });
    this.#home.returnRenewals();
  }

  #watchTime(elapsed: number): void {
    const { db } = this.#deps;
    const clock = this.#clock;
    const heard = this.#stream?.heard ?? 0;
    if (this.#permissions.isWaiting) clock.waited += elapsed - clock.last;
    if (this.#permissions.isWaiting || heard > clock.heard) Object.assign(clock, { heard, heardAt: elapsed });
    clock.last = elapsed;
    const [silence, limit] = [agentDuration(db, 'stall-time'), agentDuration(db, 'time-limit')];
    const isSilent = elapsed - clock.heardAt >= silence && !this.#outcome;
    if (this.#dialogue.hasGreeted) noteStall(this.#deps, this.#task, this.#live, isSilent ? silence : undefined);
    const overTime =
      isSilent && !this.#dialogue.hasGreeted
        ? `did not answer in ${briefSpan(silence)}. It may not speak the Agent Client Protocol, or may need an option to do so`
        : elapsed - clock.waited >= limit && !this.#outcome
          ? `was stopped at its time limit of ${briefSpan(limit)}`
          : undefined;
    if (!overTime || this.#overTime) return;
    this.#overTime = overTime;
    this.#stop();
  }

  overLimit(elapsed: number): string | undefined {
    this.#permissions.poll();
    this.#watchTime(elapsed);
    if (elapsed - this.#clock.saved >= SAVE_EVERY) {
      this.#clock.saved = elapsed;
      this.#save();
    }
    const isFlooding = (this.#spec.live.output?.total ?? 0) > ERROR_BYTES;
    return (
      this.#stream?.fault ?? (isFlooding ? `flooded Aromba with more than ${size(ERROR_BYTES)} of errors` : undefined)
    );
  }

  close(): void {
    this.#kill.abort();
    clearTimeout(this.#grace);
    this.#spec.signal.removeEventListener('abort', this.#stop);
    this.#live.interrupt = undefined;
    this.#permissions.cancelAll();
    noteStall(this.#deps, this.#task, this.#live, undefined);
    this.#save();
  }

  /** Why the agent did not end its turn, in words that follow its name. */
  #faultOf({ exit, output }: Execution): string | undefined {
    const error = this.#outcome?.status === 'rejected' ? this.#outcome.reason : undefined;
    const stray = this.#stream?.stray === undefined ? '' : ` It printed: ${this.#stream.stray}`;
    const known = this.#stream?.fault ?? this.#overTime;
    if (known) return `${known}.${this.#dialogue.hasGreeted && !this.#stream?.fault ? '' : stray}`;
    if (exit.kind === 'stopped') return `was stopped: ${exit.why}`;
    if (this.#outcome?.status === 'fulfilled' || this.#spec.signal.aborted) return undefined;
    if (error instanceof Refusal) return `${error.message}.`;
    if (isLoginFault(error)) {
      const advice =
        knownAgentOf(this.#task.setup.command)?.howToLogIn ??
        'Log in with it in a terminal, and add it again with the file or the secret that holds its login.';
      return `is not logged in. ${advice} It said: ${faultInWords(error)}`;
    }
    if (error instanceof RequestError) return `failed: ${faultInWords(error)}`;
    const last = lastLines(output, 4).join(' ');
    const when = this.#dialogue.hasGreeted ? 'in the middle of its turn' : 'without speaking the Agent Client Protocol';
    const how =
      exit.kind === 'not-started'
        ? 'could not be caged'
        : exit.kind === 'exited'
          ? `ended with code ${exit.code} ${when}`
          : `closed its output ${when}`;
    return `${how}.${this.#dialogue.hasGreeted ? '' : stray}${last && ` Its last errors: ${last}`}`;
  }

  conclude(execution: Execution): Execution {
    const fault = this.#faultOf(execution);
    const reason = this.#outcome?.status === 'fulfilled' ? this.#outcome.value : undefined;
    const remarks = [
      this.#dialogue.hasForgotten && 'It could not load its earlier session, so it was told the whole task again.',
      reason && STOP_REMARKS[reason],
      this.#permissions.wasRefused && 'It was refused something that it asked for, so it may not have finished.',
      ...[...this.#home.unreturned.values()].map(
        (why) => `It has renewed its login, but ${why} You may have to log in again.`,
      ),
    ];
    this.ending = {
      failure: fault && shorten(this.#hide(`${this.#task.setup.name} ${fault}`), 800),
      remark: remarks.filter(Boolean).join(' ') || undefined,
    };
    return execution;
  }
}
