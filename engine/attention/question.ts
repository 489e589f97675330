// How approvals read as a notification.
import type { Approval } from '../api/views.ts';
import { count, tilde } from '../words.ts';
import type { Note } from './notifier.ts';

export const BUTTONS = { approve: 'Approve', deny: 'Deny', endFirstWeek: 'Approve, end first week', review: 'Review' };

/** A desktop cuts a longer body short, and nobody should approve params that they could not read. */
const READABLE = 600;

function termsOf(approval: Approval, home: string): string[] {
  const params = Object.entries(approval.params).map(([key, value]) => `${key} = ${tilde(value, home)}`);
  return [...params, ...(approval.writesItself ? ['Undo covers only what it quarantines.'] : [])];
}

function bodyOf(approval: Approval, home: string): string[] {
  return [
    approval.preview.summary,
    ...termsOf(approval, home),
    `May ${approval.may}`,
    `Asks because ${approval.because}`,
  ];
}

export function questionNote(approvals: Approval[], home: string, firstWeek: boolean): Note {
  const [first] = approvals;
  const alone = approvals.length === 1 ? first : undefined;
  const title = alone ? `${alone.name} wants to run` : `${count(approvals.length, 'chore')} want to run`;
  const body = alone
    ? bodyOf(alone, home)
    : approvals.map((each) => [`${each.name}: ${each.preview.summary}`, ...termsOf(each, home)].join(' '));
  if (body.join().length > READABLE) {
    return { title, body: ['Open Aromba to see what would be done.'], buttons: [BUTTONS.review] };
  }
  // Approving a new version accepts it for good, and that takes a look at the whole preview.
  if (approvals.some(({ cause }) => cause === 'new')) return { title, body, buttons: [BUTTONS.review] };
  const offer = firstWeek && approvals.every((approval) => approval.cause !== 'red') ? [BUTTONS.endFirstWeek] : [];
  return { title, body, buttons: [BUTTONS.approve, BUTTONS.deny, ...offer] };
}
