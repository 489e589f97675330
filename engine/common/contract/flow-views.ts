export type TaskKind = 'shell' | 'http' | 'task' | 'prompt' | 'notify';

/**
 * `planned` is a preview's. `waiting`, `running` and `retrying` last only while the run does.
 * `blocked`: a parent did not succeed. `skipped`: the run ended, or chose to wait, before its turn.
 */
export type TaskOutcome =
  | 'planned'
  | 'waiting'
  | 'running'
  | 'retrying'
  | 'done'
  | 'failed'
  | 'timed-out'
  | 'blocked'
  | 'skipped'
  | 'cancelled'
  | 'interrupted';

/** A task as its flow declares it. Times are in milliseconds. */
export interface TaskShape {
  name: string;
  kind: TaskKind;
  /** The command, address, instruction or title, where it is known beforehand. */
  about: string;
  /** Of the flow's file. */
  line: number;
  /** Its parents, which all come before it. */
  after: string[];
  always: boolean;
  optional: boolean;
  timeout: number | null;
  mostAttempts: number;
  backoff: number;
  /** These two are a prompt's. */
  area?: string | undefined;
  tools?: string[] | undefined;
  /** A notification that is sorted as an event is. */
  weigh?: boolean | undefined;
}

/** A call that a prompt's model made. */
export interface TaskCall {
  title: string;
  failed: boolean;
  /** The card that it left in the inbox. */
  card?: number | undefined;
}

export interface TaskView extends TaskShape {
  outcome: TaskOutcome;
  attempts: number;
  /** Of its latest attempt, with the middle of a long one cut. */
  output: string;
  error: string;
  /** Absent if it made none. */
  calls?: TaskCall[];
  startedAt: string | null;
  endedAt: string | null;
}
