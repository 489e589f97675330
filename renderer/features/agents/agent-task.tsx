import { Check, Circle, CircleDot, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { agentStateInWords, isAtRest, isHandedBack, isUnderWay } from '../../../engine/common/agent-words.ts';
import type { AgentStep, AgentTaskEntry } from '../../../engine/common/contract/agent-views.ts';
import { printable, printableLines, shorten, tilde } from '../../../engine/common/words.ts';
import { useAnswer } from '../../data/calls.ts';
import { useStatus } from '../../data/status.ts';
import { Callout } from '../../primitives/callout.tsx';
import { Fold } from '../../primitives/fold.tsx';
import { Markdown } from '../markdown/markdown.tsx';
import { ReceiptList } from '../receipts/receipt-list.tsx';
import { AgentControls } from './agent-controls.tsx';
import { AgentResult } from './agent-result.tsx';

const STEP_WORDS: Record<AgentStep['status'], string> = {
  pending: 'To do',
  in_progress: 'Under way',
  completed: 'Done',
  failed: 'Failed',
};
const ICONS = { pending: Circle, in_progress: CircleDot, completed: Check, failed: X };

function Steps({ label, steps }: { label: string; steps: AgentStep[] }): ReactNode {
  return (
    <ul className="agent-steps" aria-label={label}>
      {steps.map(({ title, status }, at) => {
        const Icon = ICONS[status];
        return (
          <li key={at} data-status={status}>
            <Icon role="img" aria-label={STEP_WORDS[status]} />
            {printable(title)}
          </li>
        );
      })}
    </ul>
  );
}

function toneOf({ state, asks, isStalled }: AgentTaskEntry): string {
  if (state === 'failed' || state === 'unapplied') return 'red';
  return asks.length > 0 || isStalled || isHandedBack(state) ? 'yellow' : state === 'applied' ? 'green' : 'grey';
}

/** In a conversation, the agent's words and the assistant's are already among the messages. */
export function AgentTaskCard({
  task,
  inConversation = false,
}: {
  task: AgentTaskEntry;
  inConversation?: boolean;
}): ReactNode {
  const { id, agent, folder, state, remark, plan, tools, text, finding, run } = task;
  const { home } = useStatus();
  const receipt = useAnswer('runs.list', { among: run === null ? [] : [run], routine: true }).data;
  const isOpen = isUnderWay(state) || isAtRest(state);
  const hasWords = isUnderWay(state) || (isOpen && !inConversation);
  const [first = '', ...rest] = task.task.split('\n');
  return (
    <article className="card padded proposal" aria-label={`Task ${id}`}>
      <div className="title-row">
        <h3>{printable(`${agent} in ${tilde(folder, home)}`)}</h3>
        <span role="status" className={`chip ${toneOf(task)}`}>
          {agentStateInWords(task)}
        </span>
      </div>
      <p className="muted">
        {printable(shorten(first, 200))}
        {rest.length > 0 && ' …'}
      </p>
      {remark && (state === 'failed' ? <Callout tone="red">{printable(remark)}</Callout> : <p>{printable(remark)}</p>)}
      {isOpen && plan.length > 0 && <Steps label="Its plan" steps={plan} />}
      {state === 'working' && tools.length > 0 && <p className="hint">Now: {printable(tools.at(-1)?.title ?? '')}</p>}
      {isOpen && tools.length > 0 && (
        <Fold title="Its last tools">
          <Steps label="Its last tools" steps={tools} />
        </Fold>
      )}
      {hasWords && text && (
        <blockquote className="agent-words" aria-label="The agent says">
          <Markdown text={text} />
        </blockquote>
      )}
      {hasWords && finding && (
        <p>
          <strong>The assistant says:</strong> {printableLines(finding)}
        </p>
      )}
      {isAtRest(state) && <AgentResult id={id} />}
      {isOpen && <AgentControls task={task} />}
      {run !== null && receipt && <ReceiptList runs={receipt} watched />}
    </article>
  );
}
