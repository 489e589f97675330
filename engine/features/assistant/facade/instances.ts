// Previews another use of a core chore, and words its card. The instance exists only once the user accepts that.

import type { Chore } from '../../../catalog/chore.ts';
import { mayInWords } from '../../../catalog/describe.ts';
import { allowances } from '../../../catalog/fields.ts';
import { labelledParams } from '../../../catalog/param-labels.ts';
import type { Proposal } from '../../../common/contract/assistant-views.ts';
import type { Params } from '../../../common/contract/terms.ts';
import { Refusal } from '../../../common/errors.ts';
import { triggersInWords, triggersText } from '../../../common/trigger/trigger.ts';
import { shorten, tilde } from '../../../common/words.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { previewOf } from '../../../runs/preview.ts';
import { freshId } from '../../library/instances.ts';
import { previewInWords, runAccount } from '../accounts.ts';
import { unsavedInstance } from '../instance-card.ts';
import { isSound } from './drafts.ts';
import type { ToolFacade, WantedInstance } from './types.ts';

const ASKING = {
  green: 'It then runs by itself, without asking.',
  yellow: 'It asks until you have accepted a preview, and from then on runs without asking.',
  red: 'It asks before every run.',
};

const NOT_PREVIEWED = 'It has not been previewed, since that would use the network before you have agreed.';

/** The core chore's name, and the first value that was given for it. */
function nameOf({ header, params }: Chore, given: Params, home: string): string {
  const key = Object.keys(params).find((each) => Object.hasOwn(given, each) && params[each]);
  const value = key && tilde(params[key] ?? '', home).replace(/^https?:\/\//, '');
  return `${header.name} (${shorten(value ?? 'another', 60)})`;
}

function linesOf(chore: Chore, isOn: boolean, home: string): string[] {
  return [
    chore.header.about,
    ...labelledParams(chore, home).map(({ label, value }) => `${label}: ${value}`),
    `May ${mayInWords(chore, home)}`,
    isOn
      ? `Accepting switches it on: ${triggersInWords(chore.triggers)}. ${ASKING[chore.colour]}`
      : 'It is added switched off, and runs only when you start it or switch it on.',
  ];
}

export async function previewInstance(
  deps: RunDeps,
  { chore: definition, params, trigger }: WantedInstance,
  signal: AbortSignal,
): ReturnType<ToolFacade['previewInstance']> {
  const { home } = deps.host;
  const chore = unsavedInstance(deps, { definition, params, trigger });
  if (chore.obstacle && chore.obstacle.kind !== 'away') throw new Refusal(chore.obstacle.sentence);
  // A core chore's preview gets all that its header allows, and an address can carry whatever the model has read.
  const run = allowances(chore.header).includes('network') ? undefined : await previewOf(deps, chore, signal);
  const name = nameOf(chore, params, home);
  const proposal: Proposal = {
    kind: 'instance',
    chore: freshId(deps, name),
    definition: chore.definition,
    name,
    params: { ...params },
    trigger: trigger && triggersText(chore.triggers),
    fingerprint: chore.fingerprint,
    preview: run ? previewInWords(deps, run) : null,
    title: `Add ${name}`,
    lines: [...linesOf(chore, trigger !== null, home), ...(run ? [] : [NOT_PREVIEWED])],
  };
  const account = { card: proposal.lines, ...(run && runAccount(deps, run)) };
  return { proposal, isSound: !run || isSound(chore, run), account };
}
