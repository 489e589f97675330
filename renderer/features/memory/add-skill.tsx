import { type ReactNode, useEffect, useState } from 'react';
import type { FetchedSkill } from '../../../engine/common/contract/tool-views.ts';
import { skillTerms } from '../../../engine/common/skill-words.ts';
import { printable, printableLines, size } from '../../../engine/common/words.ts';
import { useAction } from '../../data/calls.ts';
import { Button } from '../../primitives/button.tsx';
import { DialogForm } from '../../primitives/dialog-form.tsx';
import { Fold } from '../../primitives/fold.tsx';
import { Lines } from '../../primitives/lines.tsx';
import { Refusal } from '../../primitives/refusal.tsx';
import { TextFact } from '../../primitives/text-fact.tsx';

function Shown({ skill, onDone }: { skill: FetchedSkill; onDone(): void }): ReactNode {
  const { token, name, description, files, chores } = skill;
  const install = useAction('skills.install', onDone);
  const { mutate: drop } = useAction('skills.drop');
  // However the dialog is closed, the copy goes. One that was installed has gone already.
  useEffect(() => () => drop({ token }), [drop, token]);
  return (
    <>
      <div className="dialog-body section">
        <p>
          <strong>{printable(name)}</strong> {printable(description)}
        </p>
        <Lines lines={skillTerms(chores)} />
        {files.map(({ path, bytes, text }) => (
          <Fold key={path} title={`${printable(path)} (${size(bytes)})`} wanted={/^skill\.md$/i.test(path)}>
            {text === null ? (
              <p className="muted">It is too large to show, or is no text.</p>
            ) : (
              <pre className="text-block">{printableLines(text)}</pre>
            )}
          </Fold>
        ))}
      </div>
      <Refusal error={install.error} />
      <div className="dialog-foot actions">
        <Button
          look="accent"
          busy={install.isPending}
          onClick={({ detail }) => detail < 2 && install.mutate({ token })}
        >
          Install
        </Button>
        <Button onClick={onDone}>Cancel</Button>
      </div>
    </>
  );
}

export function AddSkill({ onDone }: { onDone(): void }): ReactNode {
  const [from, setFrom] = useState('');
  const fetching = useAction('skills.fetch');
  if (fetching.data) return <Shown skill={fetching.data} onDone={onDone} />;
  const button = (
    <Button type="submit" look="accent" busy={fetching.isPending}>
      {fetching.isPending ? 'Fetching…' : 'Show it'}
    </Button>
  );
  return (
    <>
      <p className="muted">You see all of it before it is installed.</p>
      <DialogForm
        busy={fetching.isPending}
        error={fetching.error}
        buttons={button}
        onSubmit={() => fetching.mutate({ from })}
      >
        <TextFact data-first label="Folder or git address" value={from} onChange={setFrom} />
      </DialogForm>
    </>
  );
}
