import type { ReactNode } from 'react';
import { count } from '../../../engine/common/words.ts';
import { useAnswer } from '../../data/calls.ts';
import { useDoctor } from '../../data/machine.ts';
import { Button } from '../../primitives/button.tsx';
import { Callout } from '../../primitives/callout.tsx';
import { Loaded } from '../../primitives/loaded.tsx';
import { Section } from '../../primitives/section.tsx';
import { FreeSpace } from '../space/free-space.tsx';
import { Agents } from './agents.tsx';
import { AssistantSettings } from './assistant-settings.tsx';
import { AssistantTools } from './assistant-tools.tsx';
import { Channels } from './channels.tsx';
import { Checks } from './checks.tsx';
import { General } from './general.tsx';
import { History } from './history.tsx';
import { KeepList } from './keep-list.tsx';
import { Secrets } from './secrets.tsx';
import { Setup } from './setup.tsx';
import { Timing } from './timing.tsx';

interface Props {
  /** The user came to set up the assistant. */
  forAssistant: boolean;
}

export function Settings({ forAssistant }: Props): ReactNode {
  const settings = useAnswer('config.get', {});
  const doctor = useDoctor();
  const failed = doctor.data?.filter(({ ok }) => !ok).length ?? 0;
  return (
    <div className="page">
      <header>
        <h1>Settings</h1>
        <p className="muted">Changes are saved as you make them.</p>
      </header>
      {failed > 0 && (
        <Callout tone="yellow">
          {count(failed, 'check needs', 'checks need')} a fix.{' '}
          <Button look="link" onClick={() => document.querySelector<HTMLElement>('.check[data-failed]')?.focus()}>
            See how
          </Button>
        </Callout>
      )}
      <Loaded query={settings}>
        {(values) => (
          <>
            <General values={values} />
            <Timing values={values} />
            <Channels values={values} />
            <Secrets />
            <History values={values} />
            <AssistantSettings values={values} wanted={forAssistant} />
            {values['assistant.url'] !== 'off' && <AssistantTools values={values} />}
            <Agents values={values} />
          </>
        )}
      </Loaded>
      <KeepList />
      <Setup />
      <Section title="Disk">
        <FreeSpace always />
      </Section>
      <Checks doctor={doctor} />
    </div>
  );
}
