// `aromba/flow`: all that a flow can import besides Node's own modules.

/** Such as `500ms`, `30s`, `5m` or `1h30m`. */
export type Duration = string;

/** A task of this flow. Give it to `after`, or use it where its output is wanted. */
export interface Task {
  readonly name: string;
}

/** How one of a task's parents ended. */
export interface Upstream {
  readonly name: string;
  readonly ok: boolean;
  readonly outcome: 'done' | 'failed' | 'timed-out' | 'blocked' | 'skipped' | 'cancelled';
  readonly output: string;
  /** Empty if it is `ok`. */
  readonly error: string;
}

/** The Warden's answer to one of the header's `asks`. */
export interface Answer {
  readonly text: string;
  readonly status: number;
  readonly error: string;
}

export interface TaskContext {
  /** The task's parents, in the order of `after`. */
  readonly upstream: readonly Upstream[];
  /** Aborted at the task's timeout, and when the run is cancelled. */
  readonly signal: AbortSignal;
  /** From 1. */
  readonly attempt: number;
  readonly answers: readonly Answer[];
  /** A parent's output or, if it did not succeed, its error. */
  output(parent: Task): string;
  /** Adds a sentence to the run's receipt. */
  receipt(sentence: string): void;
  /** Adds a `key=value` line to the run's result. After `wait` or `skip`, no more tasks start. */
  result(key: string, value: string | number): void;
  /** Adds Markdown to the run's page. */
  report(markdown: string): void;
}

/** A text, the output of a task (which thereby becomes a parent), or a function that is called when the text is needed. */
export type Text = string | Task | ((context: TaskContext) => string);

export interface Options {
  /** It starts when these have ended, and gets their outputs. */
  after?: readonly Task[];
  /** It runs even if a parent did not succeed. */
  always?: boolean;
  /** Its failure does not fail the run. */
  optional?: boolean;
  /** For each attempt. */
  timeout?: Duration;
}

/** `attempts` counts the first, and is at most 10. The wait starts at `backoff` (1s if absent) and doubles. */
export interface Retry {
  attempts: number;
  backoff?: Duration;
}

export interface RetryOptions extends Options {
  retry?: Retry;
}

export interface PromptOptions extends Options {
  /** The model gets this area's instructions, memory and skills. */
  area?: string;
  /** The assistant's tools that it may call. Write the names out in the list. What would be a card waits in the inbox. */
  tools?: readonly string[];
}

export interface NotifyOptions extends Options {
  /** It is sorted by the user's policy, as an event is, and interrupts only if it matters. */
  weigh?: boolean;
}

export interface ShellOptions extends RetryOptions {
  /** The safe way to get a text into a command: write `"$NAME"` there. */
  env?: Readonly<Record<string, Text>>;
}

export interface HttpRequest {
  url: Text;
  /** GET if absent, or POST with a body. */
  method?: string;
  headers?: Readonly<Record<string, Text>>;
  body?: Text;
}

export interface Builder {
  /** The header's params, with the user's values. */
  readonly params: Readonly<Record<string, string>>;
  /** Whether a model is set up that this flow may use. */
  readonly hasModel: boolean;
  /** Runs a command in `bash -e -o pipefail`. Its input is its parents' outputs, and its output is what it prints. */
  shell(name: string, command: string, options?: ShellOptions): Task;
  /** Needs `allow: network`. Its output is the body, and any status but 2xx fails it. Of the 4xx, only 408 and 429 are retried. */
  http(name: string, request: HttpRequest, options?: RetryOptions): Task;
  /** Its output is what the function returns: a string as it is, anything else as JSON. */
  task(name: string, work: (context: TaskContext) => unknown, options?: RetryOptions): Task;
  /** Asks the user's model, which gets the parents' outputs as data. */
  prompt(name: string, instruction: string, options?: PromptOptions): Task;
  notify(name: string, notification: { title: Text; body?: Text }, options?: NotifyOptions): Task;
}

export interface FlowOptions {
  /** How many tasks may run at once: 4 if absent, and at most 16. */
  parallel?: number;
  /** For each shell and http task that has no `retry` of its own. */
  retry?: Retry;
}

export interface Flow {
  readonly build: (f: Builder) => void | Promise<void>;
  readonly options: FlowOptions | undefined;
}

/** A flow's default export. `build` is called in dry runs too, so it should only declare tasks. */
export function flow(build: (f: Builder) => void | Promise<void>, options?: FlowOptions): Flow;
