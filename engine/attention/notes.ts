// How approvals and notices read as a notification.
import type { Approval, Notice } from '../api/views.ts';
import { count, tilde } from '../words.ts';
import type { Note } from './notifier.ts';

export const BUTTONS = {
  approve: 'Approve',
  deny: 'Deny',
  endFirstWeek: 'Approve, end first week',
  review: 'Review',
  runNow: 'Run now',
};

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
  // Approving a new version accepts it for good, which takes a look at its whole preview. And a red chore is never one of a lot.
  if (approvals.some(({ cause }) => cause === 'new' || (cause === 'red' && !alone)))
    return { title, body, buttons: [BUTTONS.review] };
  const offer = firstWeek && approvals.every((approval) => approval.cause !== 'red') ? [BUTTONS.endFirstWeek] : [];
  return { title, body, buttons: [BUTTONS.approve, BUTTONS.deny, ...offer] };
}

/** Notices that arrive together make one notification. */
export function noticeNote(notices: Notice[]): Note {
  const [first] = notices;
  if (first && notices.length === 1)
    return { title: first.title, body: first.body.split('\n'), buttons: first.chore ? [BUTTONS.runNow] : [] };
  return { title: `${count(notices.length, 'thing')} need you`, body: notices.map(({ title }) => title), buttons: [] };
}
