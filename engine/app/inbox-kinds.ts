import { agentKind } from '../features/agents/task-kind.ts';
import { cardKind } from '../features/assistant/card-kind.ts';
import { alertKind } from '../features/watchers/alert-kind.ts';
import { askKind } from '../inbox/ask-kind.ts';
import type { InboxKind } from '../inbox/kind.ts';
import { noticesForRemote } from '../inbox/notices.ts';
import type { RunDeps } from '../runs/deps.ts';
import { approvalKind } from '../runs/gate/approval-kind.ts';
import { newsKind } from '../runs/news-kind.ts';
import { noticeKind } from '../runs/notice-kind.ts';

/** Every kind of thing that can wait for the user, in the order in which they are sent. */
export function inboxKinds(deps: RunDeps): InboxKind[] {
  return [approvalKind(deps), noticeKind(deps), alertKind(deps), askKind(deps), cardKind(deps), agentKind(deps)];
}

/** What remote channels are sent. */
export function remoteKinds(deps: RunDeps): InboxKind[] {
  return [...inboxKinds(deps), newsKind(deps)].map((kind) =>
    kind.name === 'notice' ? { ...kind, listWaiting: () => noticesForRemote(deps) } : kind,
  );
}
