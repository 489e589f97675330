// An agent's permission requests, as asks in the inbox.

import { randomUUID } from 'node:crypto';
import type { AskRow } from '../../inbox/asks.ts';
import { addAsk, forgetAsk } from '../../inbox/asks.ts';
import type { StoreDeps } from '../../store/deps.ts';
import { agentDuration } from './settings.ts';
import type { TaskRow } from './tasks.ts';

type Deps = Pick<StoreDeps, 'db' | 'clock' | 'changed'>;

export const ANSWERS = { allow: 'Allow', refuse: 'Refuse', always: 'Allow all in this task' };

const prefixOf = (task: number): string => `agent task ${task} `;

export function askForTask(deps: Deps, { id, setup }: TaskRow, text: string): number {
  const now = deps.clock.now();
  const ask = { key: prefixOf(id) + randomUUID(), source: `The agent ${setup.name}`, rule: `task ${id}`, text };
  deps.changed();
  return addAsk(deps, {
    ...ask,
    buttons: JSON.stringify(Object.values(ANSWERS)),
    askedAt: now,
    expiresAt: now + agentDuration(deps.db, 'answer-time'),
  }).id;
}

/** The ids of those that wait. */
export function asksOfTask({ db, clock }: Deps, task: number): number[] {
  const sql = `SELECT id FROM asks WHERE status = 'pending' AND expiresAt > ? AND key GLOB ? ORDER BY id`;
  return db.all<{ id: number }>(sql, clock.now(), `${prefixOf(task)}*`).map(({ id }) => id);
}

/** Undefined while it waits. One that has expired or gone is refused. */
export function answerTo({ db, clock }: Deps, ask: number): string | undefined {
  const row = db.get<AskRow>('SELECT * FROM asks WHERE id = ?', ask);
  if (row?.status === 'pending' && row.expiresAt > clock.now()) return undefined;
  return row?.answer ?? ANSWERS.refuse;
}

export function withdrawAsks(deps: Deps, task: number): void {
  for (const id of asksOfTask(deps, task)) forgetAsk(deps, id);
}
