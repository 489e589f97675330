// Wording about flows. The window shares it, so it imports nothing from Node.

import type { TaskCall, TaskOutcome, TaskView } from './contract/flow-views.ts';
import { SECOND } from './time.ts';
import { count, joinWords, span } from './words.ts';

export const TASK_WORDS: Record<TaskOutcome, string> = {
  planned: 'Would run',
  waiting: 'Waiting',
  running: 'Running',
  retrying: 'Will try again',
  done: 'Done',
  failed: 'Failed',
  'timed-out': 'Timed out',
  blocked: 'Blocked',
  skipped: 'Not started',
  cancelled: 'Cancelled',
  interrupted: 'Interrupted',
};

export function forbiddenImport(name: string): string {
  return `a flow may import only "aromba/flow" and Node's own modules, not "${name}"`;
}

/** Like `span`, for times that can be short. */
export function briefSpan(milliseconds: number): string {
  if (milliseconds < SECOND) return `${Math.max(0, Math.round(milliseconds))} ms`;
  return milliseconds < 120 * SECOND ? count(Math.round(milliseconds / 100) / 10, 'second') : span(milliseconds);
}

/** "Done, 2 seconds, 3 attempts". */
export function taskInWords({ outcome, attempts, startedAt, endedAt }: TaskView): string {
  const took = startedAt && endedAt && briefSpan(Date.parse(endedAt) - Date.parse(startedAt));
  return [TASK_WORDS[outcome], took, attempts > 1 && count(attempts, 'attempt')].filter(Boolean).join(', ');
}

/** Its options, other than its parents. */
export function termsOf({
  always,
  optional,
  timeout,
  mostAttempts,
  area,
  tools = [],
  weigh = false,
}: TaskView): string[] {
  return [
    always && 'always',
    optional && 'optional',
    timeout !== null && `timeout ${briefSpan(timeout)}`,
    mostAttempts > 1 && `up to ${mostAttempts} attempts`,
    area !== undefined && `area ${area}`,
    tools.length > 0 && `may use ${joinWords(tools)}`,
    weigh && 'only if it matters',
  ].filter((term) => term !== false);
}

export function callInWords({ title, failed, card }: TaskCall): string {
  return `${title}${failed ? ' (failed)' : card ? ` (card ${card}, sent to your inbox)` : ''}`;
}
