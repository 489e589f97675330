import { statSync } from 'node:fs';
import { startAssistantTasks } from '../features/assistant/background-tasks.ts';
import { tidyChanges } from '../features/assistant/changes/kept-changes.ts';
import { pruneFlowConversations } from '../features/assistant/flows/flow-model.ts';
import { enginePinger } from '../features/schedule/ping.ts';
import type { BackgroundTasks } from '../features/schedule/scheduler.ts';
import { thinHistory } from '../features/watchers/history.ts';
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

export function backgroundTasks(deps: AppDeps): BackgroundTasks {
  return {
    atStart: [() => noticeLapsedAccess(deps)],
    everyTick: [() => recoverAndPrepare(deps), enginePinger(deps)],
    afterDispatch: [() => startAssistantTasks(deps)],
    hourly: [
      () => thinHistory(deps),
      () => expireQuarantine(deps),
      () => pruneHistory(deps),
      () => pruneLogs(deps),
      () => pruneFlowConversations(deps),
      () => tidyChanges(deps),
    ],
    selfTest: () => deps.selfTest.run({ attended: false }),
  };
}
