import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { agentTerms } from '../../../engine/common/agent-words.ts';
import type { AgentView } from '../../../engine/common/contract/agent-views.ts';
import type { Run } from '../../../engine/common/contract/views.ts';
import { printable, tilde } from '../../../engine/common/words.ts';
import { api } from '../../data/api.ts';
import { ON_REQUEST } from '../../data/cache.ts';
import { useAction, useAnswer } from '../../data/calls.ts';
import { useStatus } from '../../data/status.ts';
import { Button } from '../../primitives/button.tsx';
import { DialogButton } from '../../primitives/dialog-button.tsx';
import { DialogForm } from '../../primitives/dialog-form.tsx';
import { Fact } from '../../primitives/fact.tsx';
import { Loaded } from '../../primitives/loaded.tsx';
import { Refusal } from '../../primitives/refusal.tsx';
import { Toggle } from '../../primitives/toggle.tsx';
import { openRoute } from '../../routing/navigation.ts';
import { routes } from '../../routing/routes.ts';
import { ChoosePath } from '../desktop/choose-path.tsx';

interface Props {
  agents: AgentView[];
  suggested: { folder: string | null; task: string };
  onStarted(): void;
}

function StartForm({ agents, suggested, onStarted }: Props): ReactNode {
  const { home } = useStatus();
  const [agent, setAgent] = useState(agents[0]?.name ?? '');
  const [folder, setFolder] = useState(tilde(suggested.folder ?? '', home));
  const [task, setTask] = useState(suggested.task);
  const [isUnasked, setUnasked] = useState(false);
  const start = useAction('agentTasks.start', ({ id }) => {
    onStarted();
    openRoute(routes.agentTask(id));
  });
  const button = (
    <Button type="submit" look="accent" busy={start.isPending}>
      Start
    </Button>
  );
  return (
    <>
      <p className="muted">{printable(agentTerms(agent, folder || 'one folder').join(' '))}</p>
      <DialogForm
        busy={start.isPending}
        error={start.error}
        buttons={button}
        onSubmit={() => start.mutate({ agent, folder, task, isUnasked })}
      >
        <Fact label="Agent">
          <select className="field" aria-label="Agent" value={agent} onChange={(event) => setAgent(event.target.value)}>
            {agents.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </Fact>
        <Fact label="Folder">
          <div className="agent-line">
            <input
              className="field typed"
              aria-label="Folder"
              spellCheck={false}
              value={folder}
              onChange={(event) => setFolder(event.target.value)}
            />
            <ChoosePath start={folder} onChoose={setFolder} />
          </div>
        </Fact>
        <Fact label="Task">
          <textarea
            data-first
            className="field whole agent-order"
            aria-label="Task"
            rows={7}
            value={task}
            onChange={(event) => setTask(event.target.value)}
          />
        </Fact>
        <Fact label="Never ask">
          <Toggle label="Never ask" on={isUnasked} onChange={setUnasked} />
          <p className="hint">It gets whatever it asks for, and still stays within that folder.</p>
        </Fact>
      </DialogForm>
    </>
  );
}

/** `run` is the failed run that the agent is to mend. */
export function StartAgent({ run, onStarted }: { run: number | undefined; onStarted(): void }): ReactNode {
  const agents = useAnswer('agents.list', {});
  const suggested = useQuery({
    ...ON_REQUEST,
    queryKey: ['agents.suggest', run],
    queryFn: async () =>
      run === undefined
        ? { folder: (await api.call('areas.settings', {})).folder ?? null, task: '' }
        : api.call('agents.suggest', { run }),
    gcTime: 0,
  });
  return (
    <Loaded query={agents}>
      {(all) => {
        const usable = all.filter(({ problem }) => !problem);
        if (usable.length === 0)
          return <Refusal error={new Error('No coding agent can be started. Add one in Settings.')} />;
        return (
          <Loaded query={suggested}>
            {(values) => <StartForm agents={usable} suggested={values} onStarted={onStarted} />}
          </Loaded>
        );
      }}
    </Loaded>
  );
}

/** Hidden while there is no agent, and for a run that has no chore. */
export function FixWithAgent({ run }: { run: Run }): ReactNode {
  const { data: agents = [] } = useAnswer('agents.list', {});
  if (!agents.some(({ problem }) => !problem) || run.chore.startsWith('(')) return null;
  return (
    <DialogButton look="link" label="Fix with an agent" title="Fix with an agent" width="medium">
      {(close) => <StartAgent run={run.id} onStarted={close} />}
    </DialogButton>
  );
}
