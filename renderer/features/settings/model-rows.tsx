import type { ReactNode } from 'react';
import { type ContextWindow, EFFORTS, WINDOW_SOURCES } from '../../../engine/common/contract/assistant-views.ts';
import { printable } from '../../../engine/common/words.ts';
import { inFigures } from '../../wording/assistant.ts';
import { Choices, Saved, TextField } from './controls.tsx';
import { useModelList } from './model-list.ts';
import { Setting } from './setting.tsx';
import { type Key, useSetting, type Values } from './use-setting.ts';

const EFFORT_WORDS: Record<string, string> = {
  auto: 'Automatic',
  none: 'None',
  low: 'Low',
  medium: 'Medium',
  high: 'High',
};

interface Props {
  name: Key;
  values: Values;
  label: string;
  hint: string;
}

/** The name can be typed, or picked once the server has listed its models. */
export function ModelName({ name, values, label, hint }: Props): ReactNode {
  const stored = values[name] ?? 'off';
  const setting = useSetting(name, stored === 'off' ? '' : stored);
  const models = useModelList(values).data ?? [];
  const picker = models.length > 0 && (
    <Choices
      label={`${label}, from the server's list`}
      value={models.includes(setting.value) ? setting.value : ''}
      choices={['', ...models]}
      inWords={(model) => printable(model) || 'Choose from the list…'}
      onChange={(model) => model && setting.save(model)}
    />
  );
  return (
    <Setting label={label} hint={hint} error={setting.error} below={picker}>
      <Saved setting={setting} />
      <TextField setting={setting} className="field name" aria-label={label} />
    </Setting>
  );
}

export function ModelEffort({ name, values, label, hint }: Props): ReactNode {
  const setting = useSetting(name, values[name] ?? 'auto');
  return (
    <Setting label={label} hint={hint} error={setting.error}>
      <Saved setting={setting} />
      <Choices
        label={label}
        value={setting.value}
        choices={[...EFFORTS]}
        inWords={(effort) => EFFORT_WORDS[effort] ?? effort}
        onChange={setting.save}
      />
    </Setting>
  );
}

export function ModelWindow({ values, window }: { values: Values; window: ContextWindow | undefined }): ReactNode {
  const stored = values['assistant.window'] ?? 'auto';
  const setting = useSetting('assistant.window', stored === 'auto' ? '' : inFigures(Number(stored)));
  const now = window ? ` It is ${inFigures(window.tokens)} now, ${WINDOW_SOURCES[window.from]}.` : '';
  return (
    <Setting
      label="Context window"
      hint={`How much the model can read at once. Leave it empty, and a local server is asked.${now}`}
      error={setting.error}
    >
      <Saved setting={setting} />
      <TextField
        setting={setting}
        className="field figure"
        aria-label="Context window"
        inputMode="numeric"
        placeholder="Automatic"
      />
      <span className="unit muted">tokens</span>
    </Setting>
  );
}
