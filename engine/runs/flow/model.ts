import type { TaskCall, TaskShape } from '../../common/contract/flow-views.ts';
import type { FlowMessage } from './protocol.ts';

export interface Prompt
  extends Pick<FlowMessage<'prompt'>, 'instruction' | 'upstream'>,
    Pick<TaskShape, 'area' | 'tools'> {
  /** Names the flow and the task, the same in each run. */
  title: string;
  hasNetwork: boolean;
  signal: AbortSignal;
  onCall(call: TaskCall): void;
}

/** The model that answers a flow's prompts. */
export interface FlowModel {
  /** Why a flow with or without the network cannot prompt, as a sentence. Undefined if it can. */
  whyUnavailable(hasNetwork: boolean): string | undefined;
  /** Why a prompt cannot have its area or its tools, as a sentence. Undefined if it can. */
  whyUnequipped(task: Pick<Prompt, 'area' | 'tools' | 'hasNetwork'>): Promise<string | undefined>;
  /** It has no history, and only the memory and the tools that it names. */
  answer(prompt: Prompt): Promise<string>;
  /** Whether events are sorted by the user's policy. */
  canWeigh(): boolean;
  /** Hands a finding over to be sorted. */
  weigh(finding: { source: string; name: string; text: string }): void;
}
