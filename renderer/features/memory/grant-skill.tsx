import { type ReactNode, useState } from 'react';
import type { Skill } from '../../../engine/common/contract/assistant-views.ts';
import { useAction, useAnswer } from '../../data/calls.ts';
import { Button } from '../../primitives/button.tsx';
import { DialogForm } from '../../primitives/dialog-form.tsx';
import { Fact } from '../../primitives/fact.tsx';
import { Toggle } from '../../primitives/toggle.tsx';

export function GrantSkill({
  area,
  skill: { name, grant },
  onDone,
}: {
  area: string;
  skill: Skill;
  onDone(): void;
}): ReactNode {
  const now = typeof grant === 'object' ? grant : { network: false, secrets: [] };
  const [network, setNetwork] = useState(now.network);
  const [secrets, setSecrets] = useState<string[]>(now.secrets);
  const stored = useAnswer('secrets.list', {});
  const save = useAction('skills.grant', onDone);
  const button = (
    <Button type="submit" look="accent" busy={save.isPending}>
      Save
    </Button>
  );
  return (
    <>
      <p className="muted">
        Only the skill’s own programs get these, and only until the skill changes. With the network, they can send away
        whatever they can read.
      </p>
      <DialogForm
        busy={save.isPending}
        error={save.error ?? stored.error}
        buttons={button}
        onSubmit={() => save.mutate({ area, name, network, secrets })}
      >
        <Fact label="The network">
          <Toggle label="The network" on={network} onChange={setNetwork} />
        </Fact>
        {stored.data
          ?.filter(({ place }) => place)
          .map(({ name: secret }) => (
            <Fact key={secret} label={secret}>
              <Toggle
                label={`The secret ${secret}`}
                on={secrets.includes(secret)}
                onChange={(on) => setSecrets(on ? [...secrets, secret] : secrets.filter((each) => each !== secret))}
              />
            </Fact>
          ))}
      </DialogForm>
    </>
  );
}
