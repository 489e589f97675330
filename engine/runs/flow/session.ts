// The engine's side of one start of a flow.

import type { Socket } from 'node:net';
import { fileName } from '../../catalog/file.ts';
import type { Problem } from '../../catalog/lines.ts';
import { located } from '../../catalog/lines.ts';
import type { TaskShape } from '../../common/contract/flow-views.ts';
import { Refusal } from '../../common/errors.ts';
import { briefSpan } from '../../common/flow-words.ts';
import { readLines } from '../../platform/socket-lines.ts';
import { explain } from '../../store/explain-error.ts';
import type { RunDeps } from '../deps.ts';
import type { Remarks, Session, Start } from '../executors/executor.ts';
import type { Execution, RunSpec } from '../script.ts';
import { Board } from './board.ts';
import { judgeGraph } from './judge.ts';
import { flowVariables } from './launch.ts';
import { BUILD_TIME, GRACE, MESSAGE_BYTES } from './limits.ts';
import { type FlowMessage, type Message, message, type Reply } from './protocol.ts';
import { notify, prompt } from './serve.ts';
import { summedUp } from './verdict.ts';

type Deps = Pick<RunDeps, 'host' | 'db' | 'clock' | 'log' | 'changed' | 'attention' | 'model'>;

/** Between two ticks. A flow of the largest size, with tasks that take no time, stays well under it. */
const MOST_MESSAGES = 5000;
const OUT_OF_TURN = 'The flow wrote to its channel to Aromba out of turn.';

export interface FlowAccount extends Remarks {
  tasks: TaskShape[];
}

const FREE_TEXTS = ['output', 'error', 'about', 'instruction', 'title', 'body'];

function parse(line: string, hide: Start['hide']): Message {
  try {
    const said = JSON.stringify(message.parse(JSON.parse(line)));
    return JSON.parse(said, (key, value) => (FREE_TEXTS.includes(key) ? hide(value) : value));
  } catch (error) {
    throw new Refusal('The flow wrote something to its channel that Aromba cannot read.', { cause: error });
  }
}

export class FlowSession implements Session {
  readonly variables: Record<string, string>;
  readonly #deps: Deps;
  readonly #spec: RunSpec;
  readonly #isRehearsal: boolean;
  readonly #hide: Start['hide'];
  readonly #kill = new AbortController();
  /** The prompts and notifications that have been asked for, by task. */
  readonly #served = new Map<string, AbortController>();
  readonly #account: FlowAccount = { tasks: [], problems: [], warnings: [] };
  #board: Board | undefined;
  #socket: Socket | undefined;
  #trouble: string | undefined;
  #mayRun = false;
  #hasEnded = false;
  #isClosed = false;
  #heard = 0;
  #heardAtTick = 0;
  #grace: NodeJS.Timeout | undefined;

  constructor(deps: Deps, spec: RunSpec, { bash, isRehearsal, hide }: Start) {
    this.#hide = hide;
    this.variables = flowVariables(deps, spec.chore, bash);
    this.#deps = deps;
    this.#spec = spec;
    this.#isRehearsal = isRehearsal;
    spec.signal.addEventListener('abort', this.#cancel);
    if (spec.signal.aborted) this.#cancel();
  }

  /** Ends the process. On a cancel, its tasks first get a moment to act on their signal. */
  get kill(): AbortSignal {
    return this.#kill.signal;
  }

  readonly #cancel = (): void => {
    this.#reply({ cancel: true });
    if (this.#board && !this.#spec.dry) this.#grace = setTimeout(() => this.#kill.abort(), GRACE);
    else this.#kill.abort();
  };

  attach(socket: Socket): void {
    this.#socket = socket;
    const stop = (why: string): void => {
      this.#trouble ??= why;
      socket.pause();
    };
    const hear = (line: string): void => {
      const to = ++this.#heard;
      if (this.#trouble) return;
      try {
        if (to - this.#heardAtTick > MOST_MESSAGES) throw new Refusal('The flow flooded its channel to Aromba.');
        Promise.resolve(this.#answer(parse(line, this.#hide))).then(
          (text) => text !== undefined && this.#reply({ to, text }),
          (error) => this.#reply({ to, error: explain(this.#deps, error) }),
        );
      } catch (error) {
        stop(explain(this.#deps, error));
      }
    };
    readLines(socket, MESSAGE_BYTES, hear, () => stop('The flow sent Aromba a message that is too long.'));
  }

  #reply(reply: Reply): void {
    if (this.#socket?.writable) this.#socket.write(`${JSON.stringify(reply)}\n`);
  }

  /** A throw ends the run. A rejection fails only the task that asked. */
  #answer(said: Message): string | undefined | Promise<string> {
    if (said.say === 'graph') {
      if (this.#account.tasks.length > 0) throw new Refusal(OUT_OF_TURN);
      return this.#takeGraph(said.tasks);
    }
    if (said.say === 'fault' || said.say === 'end') {
      if (said.say === 'fault') this.#account.problems.push({ line: said.line ?? 1, message: said.error });
      this.#hasEnded = true;
      return '';
    }
    const board = this.#board;
    if (!board || !this.#mayRun || !board.expects(said)) throw new Refusal(OUT_OF_TURN);
    if (said.say === 'prompt' || said.say === 'notify') return this.#serve(said, board);
    board.take(said);
    if (said.say === 'state') this.#served.get(said.name)?.abort();
    return undefined;
  }

  async #takeGraph(tasks: TaskShape[]): Promise<string> {
    this.#account.tasks = tasks;
    const { problems, warnings } = await judgeGraph(this.#deps, this.#spec.chore, tasks);
    if (this.#isClosed) return 'stop';
    this.#account.problems.push(...problems);
    this.#account.warnings = warnings;
    this.#board = new Board(this.#deps, this.#spec, tasks, !this.#isRehearsal && this.#spec.run > 0);
    this.#mayRun = !this.#spec.dry && problems.length === 0;
    return this.#mayRun ? 'go' : 'stop';
  }

  #serve(said: FlowMessage<'prompt' | 'notify'>, board: Board): string | Promise<string> {
    const shape = board.shapeOf(said.name);
    if (!shape || this.#served.has(said.name)) throw new Refusal(OUT_OF_TURN);
    const stop = new AbortController();
    this.#served.set(said.name, stop);
    if (this.#isRehearsal)
      return said.say === 'notify' ? '' : Promise.reject(new Refusal('A rehearsal does not call the model.'));
    if (said.say === 'notify') return notify(this.#deps, this.#spec, shape, said);
    return prompt(this.#deps, this.#spec.chore, shape, {
      instruction: said.instruction,
      upstream: said.upstream,
      signal: AbortSignal.any([stop.signal, this.#spec.signal]),
      onCall: (call) => board.noteCall(said.name, { ...call, title: this.#hide(call.title) }),
    });
  }

  /** Asked on each tick. The flow's own timers cannot fire while its code is in an endless loop. */
  overLimit(elapsed: number): string | undefined {
    this.#heardAtTick = this.#heard;
    if (this.#trouble || this.#board) return this.#trouble ?? this.#board?.tick(elapsed);
    if (elapsed < BUILD_TIME) return undefined;
    return `The flow did not finish declaring its tasks in ${briefSpan(BUILD_TIME)}. Look for an endless loop outside them.`;
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#grace);
    this.#spec.signal.removeEventListener('abort', this.#cancel);
    for (const stop of this.#served.values()) stop.abort();
    this.#board?.save();
  }

  /** Adds what only the channel has told to what any script's start gives. */
  conclude(execution: Execution): Execution {
    const { chore, dry, signal } = this.#spec;
    const flow = this.#account;
    const place = (problems: Problem[]): string[] => located(fileName(chore), problems);
    const facts = {
      dry,
      isWatcher: chore.traits.reportsFindings,
      hasEnded: this.#hasEnded,
      tasks: this.#board?.tasks ?? [],
      fault: this.#trouble ?? place(flow.problems)[0],
      warnings: dry ? place(flow.warnings) : [],
    };
    const exit = signal.aborted ? ({ kind: 'cancelled' } as const) : execution.exit;
    return { ...summedUp({ ...execution, exit }, facts), flow };
  }
}
