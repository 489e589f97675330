import type { ReactNode } from 'react';
import type { Skill } from '../../../engine/common/contract/assistant-views.ts';
import { grantInWords } from '../../../engine/common/skill-words.ts';
import { printable } from '../../../engine/common/words.ts';
import { useAction, useAnswer } from '../../data/calls.ts';
import { useStatus } from '../../data/status.ts';
import { ConfirmButton } from '../../primitives/confirm-button.tsx';
import { DialogButton } from '../../primitives/dialog-button.tsx';
import { Loaded } from '../../primitives/loaded.tsx';
import { parentOf, shownPath } from '../../wording/paths.ts';
import { AddSkill } from './add-skill.tsx';
import { GrantSkill } from './grant-skill.tsx';

function SkillRow({ area, skill }: { area: string; skill: Skill }): ReactNode {
  const { name, description, folder, grant } = skill;
  const { home } = useStatus();
  const remove = useAction('skills.remove');
  return (
    <li className="version" aria-label={printable(name)}>
      <strong>{printable(name)}</strong>
      <p>{printable(description)}</p>
      <code className="muted">{shownPath(folder, home)}</code>
      <div className="actions">
        <DialogButton label="Network and secrets" title={`What ${printable(name)} may use`} width="narrow">
          {(close) => <GrantSkill area={area} skill={skill} onDone={close} />}
        </DialogButton>
        <ConfirmButton
          label="Remove"
          title={`Remove ${printable(name)}`}
          busy={remove.isPending}
          error={remove.error}
          onConfirm={(close) => remove.mutate({ area, name }, { onSuccess: close })}
        >
          Its chores go with it. Its folder is kept among the files that you have taken out of Aromba.
        </ConfirmButton>
        <span className="muted">{grantInWords(grant)}</span>
      </div>
    </li>
  );
}

export function Skills({ area }: { area: string }): ReactNode {
  const { home } = useStatus();
  const beside = useAnswer('pages.read', { area, page: 'instructions' }).data?.path;
  return (
    <div className="section">
      <p className="muted">
        A skill is a folder with a <code>SKILL.md</code>, which the assistant reads when it needs it. Its programs
        cannot change your files.
      </p>
      <div className="actions">
        <DialogButton label="Add a skill" title="Add a skill" width="medium">
          {(close) => <AddSkill onDone={close} />}
        </DialogButton>
      </div>
      <Loaded query={useAnswer('areas.skills', { area })}>
        {(skills) =>
          skills.length === 0 ? (
            <p className="card empty">No skills yet.</p>
          ) : (
            <ul className="card rows">
              {skills.map((skill) => (
                <SkillRow key={skill.folder} area={area} skill={skill} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {beside && (
        <p className="hint">
          The skills of this area go in <code>{shownPath(`${parentOf(beside)}/skills`, home)}</code>
        </p>
      )}
    </div>
  );
}
