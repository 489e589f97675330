// A flow can run without having been type-checked, so what it hands to the builder is checked here too.

import { z } from 'zod';
import { Refusal } from '../../../common/errors.ts';
import { DAY, SECOND } from '../../../common/time.ts';
import { parseDuration } from '../../../common/trigger/duration.ts';
import type { Task, TaskContext, Text } from '../api.d.ts';
import { INSTRUCTION_LENGTH, MOST_ATTEMPTS, MOST_TOOLS, TOOL_NAME } from '../limits.ts';

/** What the builder returns for a task. Nothing else counts as one, so a parent always comes before its child. */
export class Handle implements Task {
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }

  toString(): never {
    throw new Refusal(
      `the output of "${this.name}" is not known yet, so it cannot be part of a text. Use ({ output }) => output(task).`,
    );
  }
}

const NOT_A_DURATION = 'must be a duration of up to a week, such as "500ms", "30s" or "2h"';

const duration = z
  .string(NOT_A_DURATION)
  .transform((text) => Number(/^(\d+)\s*ms$/.exec(text)?.[1]) || parseDuration(text) || 0)
  .refine((time) => time > 0 && time <= 7 * DAY, NOT_A_DURATION);

const isFunction = (value: unknown): boolean => typeof value === 'function';
const text = z.custom<Text>(
  (value) => typeof value === 'string' || value instanceof Handle || isFunction(value),
  'must be a text, a task or a function',
);
const filled = z.string('must be a text').regex(/\S/, 'must not be empty');

const once = z.strictObject({
  after: z.array(z.instanceof(Handle, { error: 'must be a task of this flow' }), 'must be a list of tasks').default([]),
  always: z.boolean().default(false),
  optional: z.boolean().default(false),
  timeout: duration.optional(),
  retry: z.undefined('is not allowed, since this kind of task must not happen twice').optional(),
});

const attempts = z.int(`must be a whole number from 1 to ${MOST_ATTEMPTS}`).min(1).max(MOST_ATTEMPTS);
const retry = z.strictObject({ attempts, backoff: duration.default(SECOND) }).optional();
const retried = once.extend({ retry });
const tools = z.array(z.string().regex(TOOL_NAME, 'must be names of tools'), 'must be a list of names').max(MOST_TOOLS);

export type RetryOptions = z.output<typeof retried>;

export const ARGUMENTS = {
  shell: z.object({
    command: filled,
    options: retried.extend({ env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), text).default({}) }),
  }),
  http: z.object({
    request: z.strictObject({
      url: text,
      method: filled.optional(),
      headers: z.record(z.string(), text).default({}),
      body: text.optional(),
    }),
    options: retried,
  }),
  task: z.object({
    work: z.custom<(context: TaskContext) => unknown>(isFunction, 'must be a function'),
    options: retried,
  }),
  prompt: z.object({
    instruction: filled.max(INSTRUCTION_LENGTH),
    options: once.extend({ area: filled.max(80).optional(), tools: tools.optional() }),
  }),
  notify: z.object({
    notification: z.strictObject({ title: text, body: text.default('') }),
    options: once.extend({ weigh: z.boolean().optional() }),
  }),
  flow: z.object({
    options: z.strictObject({
      parallel: z.int('must be a whole number from 1 to 16').min(1).max(16).default(4),
      retry,
    }),
  }),
};

export function read<Schema extends z.ZodType>(schema: Schema, value: unknown, subject: string): z.output<Schema> {
  const { data, error } = schema.safeParse(value);
  const [issue] = error?.issues ?? [];
  if (!issue) return data as z.output<Schema>;
  const where = issue.path.filter((key) => typeof key === 'string').at(-1);
  const what = issue.code === 'unrecognized_keys' ? `has no "${issue.keys[0]}"` : issue.message;
  throw new Refusal(`in ${subject}, ${where}${/^[a-z]/.test(what) ? '' : ':'} ${what}`);
}
