import { type ReactNode, useState } from 'react';
import { isAtRest, isUnderWay } from '../../../engine/common/agent-words.ts';
import { useAnswer } from '../../data/calls.ts';
import { Loaded } from '../../primitives/loaded.tsx';
import { Refusal } from '../../primitives/refusal.tsx';
import { Gone } from '../../routing/gone.tsx';
import { AgentTaskCard } from './agent-task.tsx';

/** The open tasks. One that ends stays for this visit, with its receipt. */
export function OpenAgentTasks(): ReactNode {
  const { data = [], error } = useAnswer('agentTasks.list', {});
  const [seen, setSeen] = useState<number[]>([]);
  const fresh = data.filter(({ id, state }) => (isUnderWay(state) || isAtRest(state)) && !seen.includes(id));
  if (fresh.length > 0) setSeen([...seen, ...fresh.map(({ id }) => id)]);
  return (
    <>
      {data.map((task) => seen.includes(task.id) && <AgentTaskCard key={task.id} task={task} />)}
      <Refusal error={error} />
    </>
  );
}

export function AgentTasksIn({ conversation }: { conversation: number }): ReactNode {
  const { data = [], error } = useAnswer('agentTasks.list', { conversation });
  return (
    <>
      {data.map((task) => (
        <AgentTaskCard key={task.id} task={task} inConversation />
      ))}
      <Refusal error={error} />
    </>
  );
}

/** The page that a link to one task leads to. */
export function LinkedAgentTask({ id }: { id: number | undefined }): ReactNode {
  return (
    <div className="page">
      <h1>An agent’s task</h1>
      <Loaded query={useAnswer('agentTasks.list', {})}>
        {(tasks) => {
          const task = tasks.find((each) => each.id === id);
          return task ? <AgentTaskCard task={task} /> : <Gone>That task is no longer kept.</Gone>;
        }}
      </Loaded>
    </div>
  );
}
