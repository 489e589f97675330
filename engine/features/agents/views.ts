import { isHandedBack, isUnderWay } from '../../common/agent-words.ts';
import type { AgentTask, AgentTaskEntry } from '../../common/contract/agent-views.ts';
import { iso } from '../../common/time.ts';
import type { RunDeps } from '../../runs/deps.ts';
import type { Db } from '../../store/db.ts';
import { asksOfTask } from './asks.ts';
import { agentsOf } from './live.ts';
import type { TaskRow } from './tasks.ts';
import { OPEN, resultOfTask, taskRow, tasksWhere } from './tasks.ts';

type Deps = Pick<RunDeps, 'db' | 'clock' | 'changed' | 'active'>;

export function entryOf(deps: Deps, row: TaskRow): AgentTaskEntry {
  const { id, setup, folder, said, remark, conversation, card, finding, run, progress } = row;
  const live = agentsOf(deps).live.get(id);
  const isCutOff = isUnderWay(row.state) && !live && !agentsOf(deps).wanted.has(id);
  const sql = `SELECT result ->> 'summary' AS summary FROM agent_tasks WHERE id = ?`;
  return {
    id,
    agent: setup.name,
    folder,
    task: said[0] ?? '',
    state: isCutOff ? 'queued' : row.state,
    remark: isCutOff
      ? 'Aromba ended before it had finished. It goes on while the app runs and is not paused, or when you resume it.'
      : remark,
    ...progress,
    asks: live ? asksOfTask(deps, id) : [],
    isStalled: live?.isStalled ?? false,
    isUnasked: row.isUnasked === 1,
    conversation,
    card,
    summary: deps.db.get<{ summary: string | null }>(sql, id)?.summary ?? null,
    finding,
    run,
    at: iso(row.at),
  };
}

export function showTask(deps: Deps, id: number): AgentTask {
  const result = resultOfTask(deps.db, id);
  return {
    ...entryOf(deps, taskRow(deps.db, id)),
    trial: result?.trial ?? null,
    changes: result?.changes ?? [],
    review: result?.review ?? null,
  };
}

export interface TaskQuery {
  /** Only those that have not been applied or discarded. */
  open?: boolean | undefined;
  conversation?: number | undefined;
}

/** Oldest first. */
export function listTasks(deps: Deps, { open = false, conversation }: TaskQuery): AgentTaskEntry[] {
  const condition = `${open ? OPEN : 'true'} AND (@conversation IS NULL OR conversation = @conversation)`;
  return tasksWhere(deps.db, condition, { conversation: conversation ?? null }).map((row) => entryOf(deps, row));
}

export function countTasks(db: Db): { underWay: number; handedBack: number; open: number } {
  const states = db
    .all<Pick<TaskRow, 'state'>>(`SELECT state FROM agent_tasks WHERE ${OPEN}`)
    .map(({ state }) => state);
  return {
    underWay: states.filter(isUnderWay).length,
    handedBack: states.filter(isHandedBack).length,
    open: states.length,
  };
}
