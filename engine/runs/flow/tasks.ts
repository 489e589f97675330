// The tasks of a run, in the database.

import type { TaskCall, TaskOutcome, TaskShape, TaskView } from '../../common/contract/flow-views.ts';
import type { Outcome } from '../../common/contract/views.ts';
import { isoOrNull } from '../../common/time.ts';
import type { Db } from '../../store/db.ts';

export interface TaskState extends Pick<TaskView, 'outcome' | 'attempts' | 'output' | 'error'> {
  shape: TaskShape;
  calls: TaskCall[];
  startedAt: number | null;
  endedAt: number | null;
}

/** It takes the place of any graph that an earlier start of this run has stored. */
export function storeGraph(db: Db, run: number, tasks: TaskState[]): void {
  db.transaction(() => {
    db.run('DELETE FROM tasks WHERE run = ?', run);
    for (const { shape, outcome } of tasks) {
      const sql = 'INSERT INTO tasks (run, name, shape, outcome) VALUES (?, ?, ?, ?)';
      db.run(sql, run, shape.name, JSON.stringify(shape), outcome);
    }
  });
}

export function saveTask(db: Db, run: number, { shape, ...state }: TaskState): void {
  db.run(
    `UPDATE tasks SET outcome = @outcome, attempts = @attempts, output = @output, error = @error, calls = @calls,
       startedAt = @startedAt, endedAt = @endedAt WHERE run = @run AND name = @name`,
    { ...state, calls: JSON.stringify(state.calls), run, name: shape.name },
  );
}

/** A run can end, or Aromba can be killed, with no chance to end each task. */
function settled(task: TaskOutcome, run: Outcome): TaskOutcome {
  if (run === 'running') return task;
  if (task === 'waiting') return 'skipped';
  if (task !== 'running' && task !== 'retrying') return task;
  return run === 'cancelled' || run === 'timed-out' ? run : 'interrupted';
}

/** Parents come before their children. */
export function tasksOf(db: Db, run: { id: number; outcome: Outcome }): TaskView[] {
  const rows = db.all<Omit<TaskState, 'shape' | 'calls'> & { shape: string; calls: string }>(
    'SELECT shape, outcome, attempts, output, error, calls, startedAt, endedAt FROM tasks WHERE run = ? ORDER BY id',
    run.id,
  );
  return rows.map(({ shape, calls, outcome, startedAt, endedAt, ...rest }) => ({
    ...(JSON.parse(shape) as TaskShape),
    ...rest,
    ...(calls !== '[]' && { calls: JSON.parse(calls) }),
    outcome: settled(outcome, run.outcome),
    startedAt: isoOrNull(startedAt),
    endedAt: isoOrNull(endedAt),
  }));
}
