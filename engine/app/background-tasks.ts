import { statSync } from 'node:fs';
import { join } from 'node:path';
import { resumeTasks } from '../features/agents/queue.ts';
import { startAssistantTasks } from '../features/assistant/background-tasks.ts';
import { tidyChanges } from '../features/assistant/changes/kept-changes.ts';
import { pruneFlowConversations } from '../features/assistant/flows/flow-model.ts';
import { enginePinger } from '../features/schedule/ping.ts';
import type { BackgroundTasks } from '../features/schedule/scheduler.ts';
import { thinHistory } from '../features/watchers/history.ts';
import { lstatIfExists } from '../platform/files/paths.ts';
import { findDeveloperTools } from '../platform/host/host.ts';
import { pruneHistory } from '../runs/history/retention.ts';
import { pruneLogs } from '../runs/logs/log-files.ts';
import { expireQuarantine } from '../runs/undo/expiry.ts';
import { mend } from '../runs/undo/mend.ts';
import { lockFile } from '../store/open.ts';
import { fillReserve } from '../store/reserve.ts';
import type { AppDeps } from './deps.ts';
import { noticeLapsedAccess } from './doctor/lapsed-access.ts';

/** Recovers from the faults that have passed, and prepares for a full disk. It is quick when there is nothing to do. */
export async function recoverAndPrepare(deps: AppDeps): Promise<void> {
  const { data } = deps.host.folders;
  await mend(deps);
  await fillReserve(data, statSync(lockFile(data)).mtimeMs);
  await findDeveloperTools(deps.host);
}

/** It loads nothing for a user who has never started an agent. */
async function tidyAgents(deps: AppDeps): Promise<void> {
  if (!lstatIfExists(join(deps.host.folders.data, 'agents')) && !deps.db.get('SELECT 1 FROM agent_tasks')) return;
  await (await import('../features/agents/settle.ts')).tidyTasks(deps);
}

export function backgroundTasks(deps: AppDeps): BackgroundTasks {
  return {
    atStart: [() => noticeLapsedAccess(deps), () => tidyAgents(deps)],
    everyTick: [() => recoverAndPrepare(deps), enginePinger(deps), () => resumeTasks(deps)],
    afterDispatch: [() => startAssistantTasks(deps)],
    hourly: [
      () => thinHistory(deps),
      () => expireQuarantine(deps),
      () => pruneHistory(deps),
      () => pruneLogs(deps),
      () => pruneFlowConversations(deps),
      () => tidyChanges(deps),
      () => tidyAgents(deps),
    ],
    selfTest: () => deps.selfTest.run({ attended: false }),
  };
}
