// The tasks that have been handed back, as inbox items. Their changes are applied only where the difference is shown.

import type { AgentTaskEntry } from '../../common/contract/agent-views.ts';
import { Refusal } from '../../common/errors.ts';
import { tilde } from '../../common/words.ts';
import type { InboxKind } from '../../inbox/kind.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { tasksWhere } from './tasks.ts';
import { entryOf } from './views.ts';

/** `id` is that of the hand-back, so a task that comes back again is told again. */
interface HandBack {
  id: number;
  task: AgentTaskEntry;
}

const VERBS: Record<string, string> = {
  ready: 'has handed back its work',
  stopped: 'was stopped',
  failed: 'has failed',
};

export function agentKind(deps: RunDeps): InboxKind<HandBack> {
  return {
    name: 'agent',
    listWaiting: () =>
      tasksWhere(deps.db, 'handBack NOT NULL').map((row) => ({ id: row.handBack ?? 0, task: entryOf(deps, row) })),
    // Whoever has stopped a task knows that.
    groupDue: (things, { deliveredAt, isQuiet }) =>
      isQuiet
        ? []
        : things.flatMap((thing) =>
            deliveredAt(thing.id) === undefined && thing.task.state !== 'stopped' ? [[thing]] : [],
          ),
    describe([{ task }]) {
      const { id, agent, state, folder, remark, summary } = task;
      const body = [`Task ${id}, in ${tilde(folder, deps.host.home)}.`, remark, summary].flatMap((line) => line ?? []);
      return { title: `The agent ${agent} ${VERBS[state]}`, body, route: `/agents/${id}` };
    },
    classify: ({ task }) => ({ topic: task.state === 'failed' ? 'failure' : 'approval' }),
    listActions: () => [],
    act() {
      throw new Refusal('Open Aromba to read the difference.');
    },
    describeFailure: ({ task }) => `Task ${task.id} was not answered`,
  };
}
