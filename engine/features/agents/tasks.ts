// The tasks of coding agents. This module alone writes the table `agent_tasks`.

import type { AgentProgress, AgentResult, AgentSetup, AgentState } from '../../common/contract/agent-views.ts';
import { Refusal } from '../../common/errors.ts';
import { shorten } from '../../common/words.ts';
import type { Db } from '../../store/db.ts';
import type { StoreDeps } from '../../store/deps.ts';

type Deps = Pick<StoreDeps, 'db' | 'clock' | 'changed'>;

/** What the previews of agents' work are recorded under, and who keeps their stages. No chore can have this id. */
export const AGENT = '(agent)';

export interface TaskRow {
  id: number;
  /** When its state last changed. */
  at: number;
  /** The agent as it was when the user started the task. */
  setup: AgentSetup;
  folder: string;
  state: AgentState;
  /** All that the user has told it. The agent has ended a turn on the first `heard` of these. */
  said: string[];
  heard: number;
  isUnasked: number;
  conversation: number | null;
  card: number | null;
  /** The agent's own id of its session. */
  session: string | null;
  /** The name of its stage's folder. */
  stage: string | null;
  /** How often in a row Aromba has been killed under it. */
  cutOffs: number;
  /** Numbers its latest hand-back among those of all tasks. The inbox knows it by that. */
  handBack: number | null;
  remark: string | null;
  finding: string | null;
  run: number | null;
  progress: AgentProgress;
}

const JSON_COLUMNS = ['setup', 'said', 'progress', 'result'];
const COLUMNS = `id, at, setup, folder, state, said, heard, isUnasked, conversation, card, session, stage, cutOffs, handBack,
  remark, finding, run, progress`;

function stored(values: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [
      key,
      JSON_COLUMNS.includes(key) && value !== null ? JSON.stringify(value) : value,
    ]),
  );
}

export function tasksWhere(db: Db, condition: string, ...values: unknown[]): TaskRow[] {
  const rows = db.all<Record<string, string>>(
    `SELECT ${COLUMNS} FROM agent_tasks WHERE ${condition} ORDER BY id`,
    ...values,
  );
  return rows.map(({ setup = '', said = '', progress = '', ...row }) => ({
    ...row,
    setup: JSON.parse(setup),
    said: JSON.parse(said),
    progress: JSON.parse(progress),
  })) as TaskRow[];
}

export const OPEN = `state NOT IN ('applied', 'unapplied', 'discarded')`;

export function taskRow(db: Db, id: number): TaskRow {
  const [task] = tasksWhere(db, 'id = ?', id);
  if (!task) throw new Refusal(`There is no task ${id}.`);
  return task;
}

/** It can be large, so it is read apart. */
export function resultOfTask(db: Db, id: number): AgentResult | null {
  return JSON.parse(
    db.get<{ result: string | null }>('SELECT result FROM agent_tasks WHERE id = ?', id)?.result ?? 'null',
  );
}

export function addTask(
  deps: Deps,
  task: Pick<TaskRow, 'setup' | 'folder' | 'said' | 'isUnasked' | 'conversation' | 'card'>,
): number {
  const sql = `INSERT INTO agent_tasks (at, state, progress, setup, folder, said, isUnasked, conversation, card)
    VALUES (@at, 'queued', @progress, @setup, @folder, @said, @isUnasked, @conversation, @card)`;
  deps.changed();
  return deps.db.insert(sql, stored({ ...task, at: deps.clock.now(), progress: { plan: [], tools: [], text: '' } }));
}

export function updateTask(
  deps: Deps,
  id: number,
  given: Partial<Omit<TaskRow, 'id'> & { result: AgentResult | null }>,
): void {
  const changes = given.state ? { ...given, at: deps.clock.now() } : given;
  const assignments = Object.keys(changes).map((name) => `${name} = @${name}`);
  deps.db.run(`UPDATE agent_tasks SET ${assignments} WHERE id = @id`, { ...stored(changes), id });
  deps.changed();
}

export function forgetEndedTasks(db: Db, before: number): void {
  db.run(`DELETE FROM agent_tasks WHERE NOT ${OPEN} AND at < ?`, before);
}

export const nameOfTask = ({ setup, said }: Pick<TaskRow, 'setup' | 'said'>): string =>
  `Agent ${setup.name}: ${shorten((said[0] ?? '').replace(/\s+/g, ' '), 50)}`;
