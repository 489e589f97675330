// Shows an agent's task in a terminal, and follows one that is under way.

import { setTimeout as sleep } from 'node:timers/promises';
import { agentStateInWords, isAtRest, isUnderWay, stepLine } from '../common/agent-words.ts';
import type { AgentTask } from '../common/contract/agent-views.ts';
import { messageOf } from '../common/errors.ts';
import { EXIT, type Session } from './session.ts';

const LOOK_EVERY = 300;

/** The margin keeps the agent's words from passing for Aromba's own. */
const quoted = (text: string): string[] =>
  text
    ? text
        .replaceAll('\t', '    ')
        .split('\n')
        .map((line) => `  | ${line}`)
    : [];

function nextStep({ id, state, changes, asks }: AgentTask): string {
  if (asks.length > 0) return 'To answer it: aromba asks';
  if (isUnderWay(state)) return `To follow it: aromba agent show ${id}`;
  const more = `aromba agent ${state === 'parked' ? 'resume' : 'say'} ${id}, or aromba agent discard ${id}`;
  return isAtRest(state) ? `Next: ${changes.length > 0 ? `aromba agent apply ${id}, ` : ''}${more}` : '';
}

/** The last line says what to do next. */
export function taskLines(session: Session, task: AgentTask): string[] {
  const { id, agent, folder, state, remark, plan, tools, text, summary, finding } = task;
  const review = isAtRest(state) ? task.review : null;
  return [
    `Task ${id} of ${agent} in ${session.path(folder)}: ${agentStateInWords(task).toLowerCase()}.`,
    ...(remark ? [remark] : []),
    ...[...plan, ...tools.slice(-5)].map((step) => `  ${stepLine(step)}`),
    ...quoted(text),
    ...(finding ? ['The assistant says:', ...quoted(finding)] : []),
    ...(review
      ? [summary ?? '', ...review.changes.map((line) => `  ${line}`), ...review.difference.flatMap(quoted)]
      : []),
    ...(review?.cautions.map((line) => `Beware: ${line}`) ?? []),
    nextStep(task),
  ];
}

export function printTask(session: Session, task: AgentTask): void {
  session.print(task, taskLines(session, task).filter(Boolean));
}

async function answerAsks(session: Session, { asks }: AgentTask, told: Set<string>): Promise<void> {
  const waiting = asks.length > 0 ? (await session.call('status', {})).asks.filter(({ id }) => asks.includes(id)) : [];
  for (const { id, origin, text, buttons } of waiting.filter((ask) => !told.has(`ask ${ask.id}`))) {
    told.add(`ask ${id}`);
    session.tell([`${origin} asks:`, ...quoted(text)]);
    if (!session.interactive) session.tell([`To answer: aromba answer ${id} ${buttons[0]}, or ${buttons[1]}`]);
    else {
      const answer = buttons[(await session.confirm('Allow it?')) ? 0 : 1] ?? '';
      await session.call('asks.answer', { id, answer }).catch((error) => session.tell([messageOf(error)]));
    }
  }
}

/** With no app running, this command is the engine, and so stays. Ctrl-C then stops the agent. */
export async function followTask(session: Session, begun: AgentTask, { wait }: { wait?: true }): Promise<void> {
  const { id } = begun;
  if (!wait) {
    if (await session.hasApp()) return printTask(session, begun);
    session.tell(['Aromba is not running, so this command stays until the agent hands its work back.']);
  }
  const stop = (): void =>
    void session.call('agentTasks.stop', { id }).catch((error) => session.tell([messageOf(error)]));
  process.on('SIGINT', stop);
  const told = new Set<string>();
  let task = begun;
  try {
    for (; isUnderWay(task.state); task = await session.call('agentTasks.show', { id })) {
      const fresh = task.tools.map(({ title }) => `· ${title}`).filter((line) => !told.has(line));
      for (const line of fresh) told.add(line);
      if (!session.json) session.tell(fresh);
      await answerAsks(session, task, told);
      await sleep(LOOK_EVERY);
    }
    task = await session.call('agentTasks.wait', { id });
  } finally {
    process.off('SIGINT', stop);
  }
  printTask(session, task);
  if (task.state !== 'ready') session.exitCode = EXIT.failed;
}
