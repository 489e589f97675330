import { type ReactNode, useState } from 'react';
import { type AreaSettings, EFFORTS } from '../../../engine/common/contract/assistant-views.ts';
import { capitalise, tilde } from '../../../engine/common/words.ts';
import { useAction, useAnswer } from '../../data/calls.ts';
import { useStatus } from '../../data/status.ts';
import { Button } from '../../primitives/button.tsx';
import { Fact } from '../../primitives/fact.tsx';
import { Loaded } from '../../primitives/loaded.tsx';
import { Refusal } from '../../primitives/refusal.tsx';
import { TextFact } from '../../primitives/text-fact.tsx';

function Fields({ area, stored }: { area: string; stored: AreaSettings }): ReactNode {
  const { home } = useStatus();
  const [folder, setFolder] = useState(stored.folder ? tilde(stored.folder, home) : '');
  const [model, setModel] = useState(stored.model ?? '');
  const [effort, setEffort] = useState(stored.effort ?? '');
  const save = useAction('areas.configure');
  const isSaved =
    save.isSuccess &&
    save.variables.folder === folder &&
    save.variables.model === model &&
    save.variables.effort === effort;
  return (
    <form
      className="section"
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate({ area, folder, model, effort });
      }}
    >
      <p className="muted">
        The assistant’s tools start in the area’s folder. What you leave empty is as in every other area.
      </p>
      <dl className="facts">
        <TextFact label="Folder" value={folder} onChange={setFolder} />
        <TextFact label="Model" value={model} onChange={setModel} />
        <Fact label="Reasoning effort">
          <select
            className="field"
            aria-label="Reasoning effort"
            value={effort}
            onChange={(event) => setEffort(event.target.value)}
          >
            <option value="">As in Settings</option>
            {EFFORTS.map((each) => (
              <option key={each} value={each}>
                {capitalise(each)}
              </option>
            ))}
          </select>
        </Fact>
      </dl>
      <div className="actions">
        <Button type="submit" look="accent" busy={save.isPending}>
          Save
        </Button>
        <span role="status" className="muted">
          {isSaved && 'Saved.'}
        </span>
      </div>
      <Refusal error={save.error} />
    </form>
  );
}

export function AreaForm({ area }: { area: string }): ReactNode {
  return (
    <Loaded query={useAnswer('areas.settings', { area })}>{(stored) => <Fields area={area} stored={stored} />}</Loaded>
  );
}
