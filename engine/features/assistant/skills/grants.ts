// What the user has granted a skill's own programs. A grant is for the skill as it was then.

import type { Skill } from '../../../common/contract/assistant-views.ts';
import type { SkillGrant } from '../../../common/contract/tool-views.ts';
import { isSystemError, Refusal } from '../../../common/errors.ts';
import { whyNoSecretName } from '../../../common/secret-names.ts';
import { capitalise } from '../../../common/words.ts';
import type { Db } from '../../../store/db.ts';
import type { StoreDeps } from '../../../store/deps.ts';
import { getMeta, setMeta } from '../../../store/meta.ts';
import { digestOf } from './files.ts';
import type { SkillPlace } from './skills.ts';
import { listSkills, skillNamed } from './skills.ts';

type Deps = Pick<StoreDeps, 'host' | 'db' | 'secrets' | 'changed'>;

/** Undefined if it has none, and `lapsed` if it has changed since. `copy` is the folder to judge that by. */
export function grantOf(db: Db, { folder }: SkillPlace, copy = folder): SkillGrant | 'lapsed' | undefined {
  const stored = getMeta(db, 'skillGrants')?.[folder];
  if (!stored) return undefined;
  const { digest, ...grant } = stored;
  try {
    return digest === digestOf(copy) ? grant : 'lapsed';
  } catch (error) {
    // It has grown past its limits, or cannot be read.
    if (error instanceof Refusal || isSystemError(error)) return 'lapsed';
    throw error;
  }
}

export function forgetGrant(db: Db, { folder }: SkillPlace): void {
  const { [folder]: _, ...others } = getMeta(db, 'skillGrants') ?? {};
  setMeta(db, 'skillGrants', others);
}

/** Has a grant lapse for good, even if the skill is once more as it was. */
export function endGrant(db: Db, { folder }: SkillPlace): void {
  const grants = getMeta(db, 'skillGrants');
  const grant = grants?.[folder];
  if (grant) setMeta(db, 'skillGrants', { ...grants, [folder]: { ...grant, digest: '' } });
}

/** It takes the place of any earlier grant. */
export function grantSkill(deps: Deps, { area, name, ...grant }: { area: string; name: string } & SkillGrant): void {
  const { db } = deps;
  const skill = skillNamed(deps.host, area, name);
  for (const secret of grant.secrets) {
    const why = whyNoSecretName(secret);
    if (why) throw new Refusal(`${capitalise(why)}.`);
    if (!deps.secrets.placeOf(secret))
      throw new Refusal(
        `There is no secret ${secret}. Add it under Secrets in Settings, or run: aromba secret set ${secret}`,
      );
  }
  if (!grant.network && grant.secrets.length === 0) forgetGrant(db, skill);
  else
    setMeta(db, 'skillGrants', {
      ...getMeta(db, 'skillGrants'),
      [skill.folder]: { ...grant, digest: digestOf(skill.folder) },
    });
  deps.changed();
}

export async function listSkillsWithGrants(deps: Deps, area: string): Promise<Skill[]> {
  return (await listSkills(deps.host, area)).map((skill) => {
    const grant = grantOf(deps.db, skill);
    return grant ? { ...skill, grant } : skill;
  });
}
