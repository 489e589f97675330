import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { join as joinCommand } from 'shlex';
import type { AgentView } from '../../../engine/common/contract/agent-views.ts';
import { printable } from '../../../engine/common/words.ts';
import { api } from '../../data/api.ts';
import { useAction, useAnswer } from '../../data/calls.ts';
import { Button } from '../../primitives/button.tsx';
import { DialogButton } from '../../primitives/dialog-button.tsx';
import { DialogForm } from '../../primitives/dialog-form.tsx';
import { Loaded } from '../../primitives/loaded.tsx';
import { TextFact } from '../../primitives/text-fact.tsx';
import { StartAgent } from '../agent-start/start-agent.tsx';
import { Setting, SettingGroup } from './setting.tsx';
import { Typed } from './setting-rows.tsx';
import { splitWords } from './split-words.ts';
import type { Values } from './use-setting.ts';

function AgentForm({ agent, onSaved }: { agent?: AgentView; onSaved(): void }): ReactNode {
  const [name, setName] = useState(agent?.name ?? '');
  const [command, setCommand] = useState(joinCommand(agent?.command ?? []));
  const [secrets, setSecrets] = useState(agent?.secrets.join(' ') ?? '');
  const [logins, setLogins] = useState(joinCommand(agent?.logins ?? []));
  const [reads, setReads] = useState(joinCommand(agent?.reads ?? []));
  const save = useMutation({
    mutationFn: async () =>
      api.call('agents.add', {
        name: name.trim(),
        command: splitWords(command),
        secrets: splitWords(secrets),
        logins: splitWords(logins),
        reads: splitWords(reads),
      }),
    onSuccess: onSaved,
  });
  const button = (
    <Button type="submit" look="accent" busy={save.isPending}>
      Save
    </Button>
  );
  return (
    <DialogForm busy={save.isPending} error={save.error} buttons={button} onSubmit={() => save.mutate()}>
      <TextFact data-first label="Name" value={name} onChange={setName} readOnly={agent !== undefined} />
      <TextFact label="Command" hint="It must speak the Agent Client Protocol." value={command} onChange={setCommand} />
      <TextFact
        label="Secrets"
        hint="The names of those that it gets as variables."
        value={secrets}
        onChange={setSecrets}
      />
      <TextFact
        label="Login files"
        hint="It gets copies. Those of Codex, Claude, Gemini and opencode are known."
        value={logins}
        onChange={setLogins}
      />
      <TextFact label="May also read" hint="Folders besides that of its task." value={reads} onChange={setReads} />
    </DialogForm>
  );
}

function AgentRow({ agent }: { agent: AgentView }): ReactNode {
  const { name, command, origin, problem } = agent;
  const remove = useAction('agents.remove');
  return (
    <Setting
      label={printable(name)}
      hint={printable(problem ?? `${origin === 'found' ? 'Found: ' : ''}${joinCommand(command)}`)}
      error={remove.error}
    >
      <DialogButton label="Change" title={`Change ${printable(name)}`} width="medium">
        {(close) => <AgentForm agent={agent} onSaved={close} />}
      </DialogButton>
      {origin === 'added' && (
        <Button busy={remove.isPending} onClick={() => remove.mutate({ name })}>
          Remove
        </Button>
      )}
    </Setting>
  );
}

export function Agents({ values }: { values: Values }): ReactNode {
  return (
    <Loaded query={useAnswer('agents.list', {})}>
      {(agents) => (
        <SettingGroup title="Coding agents">
          <Setting
            label="Agents"
            hint={`An agent works on a draft of one folder, and you read the difference before anything changes.${agents.length > 0 ? '' : ' Codex, Claude, Gemini and opencode were not found.'}`}
          >
            {agents.length > 0 && (
              <DialogButton label="New task" title="Give an agent a task" width="medium">
                {(close) => <StartAgent run={undefined} onStarted={close} />}
              </DialogButton>
            )}
            <DialogButton label="Add an agent" title="Add an agent" width="medium">
              {(close) => <AgentForm onSaved={close} />}
            </DialogButton>
          </Setting>
          {agents.map((agent) => (
            <AgentRow key={agent.name} agent={agent} />
          ))}
          {agents.length > 0 && (
            <>
              <Typed
                name="agent.time-limit"
                values={values}
                label="Time limit"
                hint="For one turn, such as 1h. The time that it waits for you does not count."
              />
              <Typed
                name="agent.stall-time"
                values={values}
                label="Silence"
                hint="You are told when an agent has said nothing for this long."
              />
              <Typed
                name="agent.answer-time"
                values={values}
                label="Time to answer"
                hint="What an agent asks for counts as refused after this long."
              />
            </>
          )}
        </SettingGroup>
      )}
    </Loaded>
  );
}
