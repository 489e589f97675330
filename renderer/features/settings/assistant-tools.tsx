import { type ReactNode, useState } from 'react';
import { printable } from '../../../engine/common/words.ts';
import { useAction, useAnswer } from '../../data/calls.ts';
import { Button } from '../../primitives/button.tsx';
import { Loaded } from '../../primitives/loaded.tsx';
import { Refusal } from '../../primitives/refusal.tsx';
import { Toggle } from '../../primitives/toggle.tsx';
import { Choices, TextField } from './controls.tsx';
import { McpServers } from './mcp-servers.tsx';
import { Setting, SettingGroup } from './setting.tsx';
import { Switch } from './setting-rows.tsx';
import { useSetting, type Values } from './use-setting.ts';

const SERVICES: Record<string, string> = { off: 'Off', brave: 'Brave', searxng: 'SearXNG' };

function SearchKey({ isStored }: { isStored: boolean }): ReactNode {
  const [key, setKey] = useState('');
  const store = useAction('tools.searchKey', () => setKey(''));
  return (
    <form
      className="actions"
      onSubmit={(event) => {
        event.preventDefault();
        store.mutate({ key });
      }}
    >
      <input
        className="field"
        type="password"
        aria-label="Brave's key"
        placeholder={isStored ? 'A key is stored' : "Brave's key"}
        value={key}
        onChange={(event) => setKey(event.target.value)}
      />
      <Button type="submit" busy={store.isPending}>
        Store the key
      </Button>
      {isStored && <Button onClick={() => store.mutate({ key: null })}>Forget it</Button>}
      <Refusal error={store.error} />
    </form>
  );
}

function Search({ stored, hasKey }: { stored: string; hasKey: boolean }): ReactNode {
  const address = useSetting('assistant.search', stored in SERVICES ? '' : stored);
  const service = useSetting('assistant.search', stored in SERVICES ? stored : 'searxng');
  // SearXNG is chosen only once it has an address.
  const [wantsAddress, setWantsAddress] = useState(false);
  const chosen = wantsAddress ? 'searxng' : service.value;
  function choose(value: string): void {
    setWantsAddress(value === 'searxng');
    if (value !== 'searxng') service.save(value);
  }
  const below = {
    brave: <SearchKey isStored={hasKey} />,
    searxng: (
      <TextField
        setting={address}
        className="field whole"
        aria-label="The address of SearXNG"
        placeholder="http://localhost:8888"
      />
    ),
  }[chosen];
  return (
    <Setting
      label="Web search"
      hint="The words that it searches for go to that service."
      error={service.error ?? address.error}
      below={below}
    >
      <Choices
        label="Web search"
        value={chosen}
        choices={Object.keys(SERVICES)}
        inWords={(value) => SERVICES[value] ?? value}
        onChange={choose}
      />
    </Setting>
  );
}

function Browser({ stored, program }: { stored: string; program: string | null }): ReactNode {
  const { value, error, save } = useSetting('assistant.browser', stored);
  const found = program ? `It uses ${printable(program)}.` : 'Install Chrome or Chromium first.';
  const hint = `It reads pages and fills in forms, with none of your logins. A new site, and sending a form, ask you first. ${found}`;
  return (
    <Setting label="Browser" hint={hint} error={error}>
      <Toggle label="Browser" on={value !== 'off'} onChange={(on) => save(on ? 'on' : 'off')} />
    </Setting>
  );
}

export function AssistantTools({ values }: { values: Values }): ReactNode {
  return (
    <Loaded query={useAnswer('tools.status', {})}>
      {({ hasSearchKey, browser, servers }) => (
        <SettingGroup title="The assistant’s tools">
          <Switch
            name="assistant.change-files"
            values={values}
            label="Changing files"
            hint="It prepares an edit or a command, and shows you the difference. What you accept can be undone."
          />
          <Switch
            name="assistant.pages"
            values={values}
            label="Pages"
            hint="It can show a result, such as a table or a chart, as a page in the conversation."
          />
          <Search stored={values['assistant.search'] ?? 'off'} hasKey={hasSearchKey} />
          <Browser stored={values['assistant.browser'] ?? 'off'} program={browser} />
          <McpServers servers={servers} />
        </SettingGroup>
      )}
    </Loaded>
  );
}
