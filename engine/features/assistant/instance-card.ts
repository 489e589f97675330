// What may be made an instance by a card, and what accepting that card does.

import { type Chore, resolveChore } from '../../catalog/chore.ts';
import { allowances } from '../../catalog/fields.ts';
import { loadChore, loadFile } from '../../catalog/load.ts';
import { unknownParamIn } from '../../catalog/params.ts';
import type { CardView, DraftedInstance } from '../../common/contract/assistant-views.ts';
import { DRAFT } from '../../common/contract/facts.ts';
import { Refusal } from '../../common/errors.ts';
import { triggerPaths, triggersText } from '../../common/trigger/trigger.ts';
import { sensitivePaths } from '../../platform/host/sensitive.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { getChoices } from '../../store/chores.ts';
import { addInstance } from '../library/instances.ts';
import { setEnabled, setTrigger } from '../library/manage.ts';
import { refuseWrongParams } from '../library/params.ts';
import { chosenTriggers } from '../schedule/describe.ts';

/** A job's command is a param, and a chore with keys could be pointed at a server of the model's choice. */
function refuseUnsafe({ id, source, header, traits }: Chore): void {
  if (source !== 'core') throw new Refusal(`${id} is not a core chore, so only the user can add another use of it.`);
  const allowed = allowances(header);
  const getsKeys = allowed.includes('secrets') || Object.keys(header.secrets).length > 0;
  if (traits.needsTrust || allowed.includes('all') || getsKeys)
    throw new Refusal(`Only the user can set up ${id}, since it gets their keys or runs outside the cage.`);
}

function checkedTrigger(deps: RunDeps, { id, header, traits }: Chore, trigger: string): string {
  if (traits.needsProof)
    throw new Refusal(`${id} is a flow, which must have one good run before it is switched on. Leave the trigger out.`);
  const triggers = chosenTriggers(deps, trigger);
  const unknown = unknownParamIn(triggerPaths(triggers).join(' '), header.params);
  if (unknown) throw new Refusal(`The trigger ${unknown}`);
  return triggersText(triggers);
}

/** The instance as it would be, under the id of a draft. It has none of the user's settings for the core chore. */
export function unsavedInstance(
  deps: RunDeps,
  { definition, params, trigger }: Pick<DraftedInstance, 'definition' | 'params' | 'trigger'>,
): Chore {
  const { db, host } = deps;
  const core = loadChore(deps, loadFile(deps, definition).definition ?? definition);
  refuseUnsafe(core);
  refuseWrongParams(core, params, host);
  const choices = { ...getChoices(db, DRAFT), params, trigger: trigger && checkedTrigger(deps, core, trigger) };
  const file = { ...core, id: DRAFT, rules: core.writtenRules };
  return resolveChore(file, core.header, choices, host, sensitivePaths(host));
}

export async function acceptInstance(deps: RunDeps, card: CardView & { kind: 'instance' }): Promise<string> {
  const { chore: id, definition, name, params, trigger } = card;
  if (unsavedInstance(deps, card).fingerprint !== card.fingerprint)
    throw new Refusal(`${definition} or the folders that it uses have changed since this was proposed. Ask again.`);
  addInstance(deps, { chore: definition, id, name, params });
  if (trigger === null) return `Added ${name} as ${id}. It is switched off.`;
  setTrigger(deps, id, trigger);
  await setEnabled(deps, id, true);
  return `Added ${name} as ${id}. It is switched on.`;
}
