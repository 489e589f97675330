import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { McpServer } from '../../../engine/common/contract/tool-views.ts';
import { count, printable, shorten } from '../../../engine/common/words.ts';
import { api } from '../../data/api.ts';
import { useAction } from '../../data/calls.ts';
import { Button } from '../../primitives/button.tsx';
import { ConfirmButton } from '../../primitives/confirm-button.tsx';
import { DialogButton } from '../../primitives/dialog-button.tsx';
import { DialogForm } from '../../primitives/dialog-form.tsx';
import { Fold } from '../../primitives/fold.tsx';
import { TextFact } from '../../primitives/text-fact.tsx';
import { Toggle } from '../../primitives/toggle.tsx';
import { Setting } from './setting.tsx';
import { splitWords } from './split-words.ts';

function AddServer({ onAdded }: { onAdded(): void }): ReactNode {
  const [name, setName] = useState('');
  const [place, setPlace] = useState('');
  const [secrets, setSecrets] = useState('');
  const add = useMutation({
    async mutationFn() {
      const address = /^https?:\/\//.test(place.trim()) ? { url: place.trim() } : { command: splitWords(place) };
      return api.call('mcp.add', { name: name.trim(), ...address, secrets: splitWords(secrets) });
    },
    onSuccess: onAdded,
  });
  const button = (
    <Button type="submit" look="accent" busy={add.isPending}>
      {add.isPending ? 'Starting it…' : 'Add the server'}
    </Button>
  );
  return (
    <>
      <p className="muted">
        A server’s program can do anything that you can, and Aromba cannot undo what it does. Add only one that you
        trust. Each of its tools asks you first, until you say otherwise.
      </p>
      <DialogForm busy={add.isPending} error={add.error} buttons={button} onSubmit={() => add.mutate()}>
        <TextFact data-first label="Name" value={name} onChange={setName} />
        <TextFact label="Command or address" value={place} onChange={setPlace} />
        <TextFact label="Names of its secrets" value={secrets} onChange={setSecrets} />
      </DialogForm>
    </>
  );
}

function Server({ server: { name, command, url, tools } }: { server: McpServer }): ReactNode {
  const [mark, refresh, remove] = [useAction('mcp.mark'), useAction('mcp.refresh'), useAction('mcp.remove')];
  const free = tools.filter(({ isFree }) => isFree).length;
  const list = (
    <Fold title={`${count(tools.length, 'tool')}, of which ${free} may run without asking`}>
      <ul className="rows">
        {tools.map((tool) => (
          <Setting
            key={tool.name}
            label={printable(tool.name)}
            hint={printable(shorten(tool.description.replace(/\s+/g, ' '), 300))}
          >
            <span className="muted">Without asking</span>
            <Toggle
              label={`Run ${printable(tool.name)} without asking`}
              on={tool.isFree}
              onChange={(isFree) => mark.mutate({ name, tools: [tool.name], isFree })}
            />
          </Setting>
        ))}
      </ul>
    </Fold>
  );
  return (
    <Setting
      label={name}
      hint={printable(url ?? command?.join(' ') ?? '')}
      error={mark.error ?? refresh.error}
      below={list}
    >
      <Button busy={refresh.isPending} onClick={() => refresh.mutate({ name })}>
        Refresh
      </Button>
      <ConfirmButton
        label="Remove"
        title={`Remove ${name}`}
        busy={remove.isPending}
        error={remove.error}
        onConfirm={(close) => remove.mutate({ name }, { onSuccess: close })}
      >
        The assistant loses its tools. The server’s own program and files stay.
      </ConfirmButton>
    </Setting>
  );
}

export function McpServers({ servers }: { servers: McpServer[] }): ReactNode {
  return (
    <>
      <Setting label="MCP servers" hint="Other programs and services that offer tools to an assistant.">
        <DialogButton label="Add a server" title="Add an MCP server" width="medium">
          {(close) => <AddServer onAdded={close} />}
        </DialogButton>
      </Setting>
      {servers.map((server) => (
        <Server key={server.name} server={server} />
      ))}
    </>
  );
}
