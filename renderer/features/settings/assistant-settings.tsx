import type { ReactNode } from 'react';
import type { AssistantStatus } from '../../../engine/common/contract/assistant-views.ts';
import { printable } from '../../../engine/common/words.ts';
import { useAnswer } from '../../data/calls.ts';
import { DialogButton } from '../../primitives/dialog-button.tsx';
import { Fold } from '../../primitives/fold.tsx';
import { Refusal } from '../../primitives/refusal.tsx';
import { inFigures, PAGES, PURPOSES, usageInWords } from '../../wording/assistant.ts';
import { PageEditor } from '../memory/page-editor.tsx';
import { Choices, Saved } from './controls.tsx';
import { ModelAddress } from './model-address.tsx';
import { ModelConnection } from './model-connection.tsx';
import { ModelKey } from './model-key.tsx';
import { ModelEffort, ModelName, ModelWindow } from './model-rows.tsx';
import { Setting, SettingGroup } from './setting.tsx';
import { Switch, Typed } from './setting-rows.tsx';
import { useSetting, type Values } from './use-setting.ts';

const PROVIDERS: Record<string, string> = {
  auto: 'By the address',
  openai: 'OpenAI, or compatible',
  'openai-responses': "OpenAI's Responses",
  anthropic: 'Anthropic',
  gemini: 'Gemini',
  deepseek: 'DeepSeek',
};

function Sent({ sent: [where = '', ...things] }: Pick<AssistantStatus, 'sent'>): ReactNode {
  const list = (
    <ul className="sent muted">
      {things.map((thing) => (
        <li key={thing}>{thing}</li>
      ))}
    </ul>
  );
  return <Setting label="What the model is sent" hint={printable(where)} below={list} />;
}

function HandOffs({ values }: { values: Values }): ReactNode {
  const sorting = (
    <>
      Events that no chore listens for notify you, wait for a daily digest, or are only noted.{' '}
      <DialogButton look="link" label="Edit policy" title={PAGES.policy.title} width="medium">
        {() => <PageEditor area="general" page="policy" />}
      </DialogButton>
    </>
  );
  return (
    <>
      <Switch
        name="assistant.explain-alerts"
        values={values}
        label="Explain alerts"
        hint="When a watcher notifies you, the assistant looks into it and adds its finding to the alert."
      />
      <Switch name="assistant.sort-events" values={values} label="Sort events" hint={sorting} />
      <Switch
        name="assistant.consolidate"
        values={values}
        label="Consolidate memory"
        hint="At night, if memory has changed, the assistant tidies it. Every earlier version is kept."
      />
    </>
  );
}

function Rare({ values, status }: { values: Values; status: AssistantStatus }): ReactNode {
  const provider = useSetting('assistant.provider', values['assistant.provider'] ?? 'auto');
  return (
    <Fold title="More about the model">
      <ul className="card rows">
        <Setting label="Provider" hint="Which API the server has." error={provider.error}>
          <Saved setting={provider} />
          <Choices
            label="Provider"
            value={provider.value}
            choices={Object.keys(PROVIDERS)}
            inWords={(value) => PROVIDERS[value] ?? value}
            onChange={provider.save}
          />
        </Setting>
        <ModelEffort
          name="assistant.effort"
          values={values}
          label="Reasoning effort"
          hint="How hard the model thinks before it answers. More is slower, and costs more."
        />
        <ModelName
          name="assistant.background-model"
          values={values}
          label="Background model"
          hint="For flows, alerts, events and memory. Leave it empty to use the same model as in a chat."
        />
        <ModelEffort
          name="assistant.background-effort"
          values={values}
          label="Background effort"
          hint="How hard the model thinks in that work."
        />
        <ModelName
          name="assistant.vision-model"
          values={values}
          label="Vision model"
          hint="Describes pictures for a model that cannot see them. Leave it empty for none."
        />
        <ModelEffort
          name="assistant.vision-effort"
          values={values}
          label="Vision effort"
          hint="How hard the vision model thinks."
        />
        <ModelWindow values={values} window={status.window} />
        <Typed
          name="assistant.steps"
          values={values}
          label="Steps"
          unit="calls"
          hint="The most calls to the model for one message."
        />
        <Typed
          name="assistant.patience"
          values={values}
          label="Patience"
          unit="seconds"
          hint="How long to wait for a model that has gone silent."
        />
      </ul>
    </Fold>
  );
}

export function AssistantSettings({ values, wanted }: { values: Values; wanted: boolean }): ReactNode {
  const { data: status, error } = useAnswer('assistant.status', {});
  const address = values['assistant.url'] ?? 'off';
  const parts = status?.use.parts.map(({ purpose, tokens }) => `${inFigures(tokens)} for ${PURPOSES[purpose]}`) ?? [];
  return (
    <>
      <SettingGroup title="Assistant">
        <ModelAddress stored={address} wanted={wanted} />
        {status?.server && (
          <>
            <ModelName
              name="assistant.model"
              values={values}
              label="Model"
              hint={
                status.model
                  ? 'Its name, as the server spells it.'
                  : 'The assistant is off until you name one, as the server spells it.'
              }
            />
            <ModelKey key={address} status={status} />
            {/* What was tested at one address says nothing of the next. */}
            <ModelConnection key={`test ${address}`} values={values} status={status} />
            <Sent sent={status.sent} />
            <Typed
              name="assistant.budget"
              values={values}
              label="Daily budget"
              unit="tokens"
              hint={`${usageInWords(status.use)}${parts.length > 1 ? `: ${parts.join(', ')}` : ''}.`}
            />
            <HandOffs values={values} />
          </>
        )}
      </SettingGroup>
      <Refusal error={error} />
      {status?.server && <Rare values={values} status={status} />}
    </>
  );
}
