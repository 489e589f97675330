// The card for a chore's text, whether the model wrote all of it or only filled in a rule.

import type { Proposal } from '../../../common/contract/assistant-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { triggersInWords } from '../../../common/trigger/trigger.ts';
import { hasHiddenCharacters } from '../../../common/words.ts';
import type { PreviewedDraft } from '../facade/types.ts';
import { Offer } from './tool.ts';

const VALUE_LENGTH = 500;

/** A value goes into a line of a card, which the user must be able to read whole. */
export function refuseUnreadable(values: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(values)) {
    const text = String(value);
    if (text.length > VALUE_LENGTH || /\p{Cc}/u.test(text) || hasHiddenCharacters(text))
      throw new Refusal(`${key} must be one line of up to ${VALUE_LENGTH} characters, none of them hidden.`);
  }
}

export const failedPreview = (account: string): Refusal =>
  new Refusal(`Its preview did not succeed, so the user has not been shown it. ${account}`);

export function offerDraft(id: string, draft: PreviewedDraft): Offer {
  const { text, warnings, replaces, chore, isSound, preview } = draft;
  const account = JSON.stringify({ warnings, ...draft.account });
  if (!isSound) throw failedPreview(account);
  const proposal: Proposal = {
    kind: 'draft',
    chore: id,
    text,
    replaces,
    preview,
    title: `${replaces === null ? 'A new chore' : 'A new version'}: ${chore.name}`,
    lines: [
      `May ${chore.may}`,
      ...chore.labelled.map(({ label, value }) => `${label}: ${value}`),
      `When it is switched on: ${triggersInWords(chore.triggers)}. It asks before every run.`,
      ...(replaces === null
        ? []
        : [`It replaces ${id}, which is switched off and loses the settings and schedule that you set.`]),
    ],
  };
  return new Offer(proposal, account);
}
