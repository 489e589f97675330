import type { Chore } from '../catalog/chore.ts';
import type { AgentRequest, AgentTaskEntry } from '../common/contract/agent-views.ts';
import type { InboxDeps } from '../inbox/deps.ts';
import type { Ending } from '../store/runs.ts';
import type { Active } from './active.ts';
import type { FlowModel } from './flow/model.ts';

/** The parts of an open engine from the runs down. The last four are given by features, which this layer cannot import. */
export interface RunDeps extends InboxDeps {
  active: Active;
  /** Starts what is in the queue and may now run, without waiting for the next tick. */
  nudge(): void;
  /** Records the end of a real run, together with all that follows from it. */
  finishRun(id: number, chore: Chore, ending: Ending): Promise<void>;
  model: FlowModel;
  /** For the assistant, whose conversations the agents use in turn. */
  agents: {
    listNames(): string[];
    /** The request as it would be started. It refuses one that cannot be. */
    check(request: AgentRequest): AgentRequest;
    /** For a card that the user has accepted. Returns the task's id. */
    start(request: AgentRequest, area: string, from: { card: number; conversation: number }): number;
    listTasks(): AgentTaskEntry[];
  };
}
