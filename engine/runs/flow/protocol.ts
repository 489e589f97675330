// What a flow's process and the engine say to each other: one JSON value on each line.
// The flow's own code shares that process, so the engine trusts none of it.

import { z } from 'zod';
import {
  ERROR_LENGTH,
  INSTRUCTION_LENGTH,
  MOST_ATTEMPTS,
  MOST_TASKS,
  MOST_TOOLS,
  TASK_NAME,
  TOOL_NAME,
} from './limits.ts';

const name = z.string().regex(TASK_NAME);
const error = z.string().max(ERROR_LENGTH);
const output = z.string().max(100_000);

const shape = z.object({
  name,
  kind: z.enum(['shell', 'http', 'task', 'prompt', 'notify']),
  about: z.string().max(2000),
  line: z.int().positive(),
  after: z.array(name).max(MOST_TASKS),
  always: z.boolean(),
  optional: z.boolean(),
  timeout: z.number().positive().nullable(),
  mostAttempts: z.int().min(1).max(MOST_ATTEMPTS),
  backoff: z.number().nonnegative(),
  area: z.string().max(80).optional(),
  tools: z.array(z.string().regex(TOOL_NAME)).max(MOST_TOOLS).optional(),
  weigh: z.boolean().optional(),
});

const outcome = z.enum(['running', 'retrying', 'done', 'failed', 'timed-out', 'blocked', 'skipped', 'cancelled']);
const upstream = z.array(z.object({ name, outcome, output, error })).max(MOST_TASKS);

export const message = z.discriminatedUnion('say', [
  /** The answer is `go` if the tasks are to run. */
  z.object({ say: z.literal('graph'), tasks: z.array(shape).min(1).max(MOST_TASKS) }),
  z.object({ say: z.literal('state'), name, outcome, attempts: z.int().min(0).max(MOST_ATTEMPTS), output, error }),
  z.object({ say: z.literal('output'), name, output }),
  z.object({ say: z.literal('prompt'), name, instruction: z.string().max(INSTRUCTION_LENGTH), upstream }),
  z.object({ say: z.literal('notify'), name, title: z.string().max(200), body: z.string().max(4000) }),
  z.object({ say: z.literal('fault'), line: z.int().positive().nullable(), error }),
  z.object({ say: z.literal('end') }),
]);

export type Message = z.infer<typeof message>;
export type FlowMessage<Say extends Message['say']> = Extract<Message, { say: Say }>;

/** Each message is answered. `to` counts the messages from 1. */
export type Reply = { to: number; text: string } | { to: number; error: string } | { cancel: true };
