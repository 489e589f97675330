// The API's shapes for what waits for the user, and for who answers it.

/** Who makes a call or gives an answer. Only a local actor is at the keyboard. `system` is Aromba itself. */
export type Actor = { kind: 'local' } | { kind: 'remote'; channel: string; user: string } | { kind: 'system' };

export const LOCAL: Actor = { kind: 'local' };
export const SYSTEM: Actor = { kind: 'system' };

/**
 * How much a place shows, or an action needs to have been shown.
 * `summary`: an item's title and body, whole. `full-preview`: also all that they refer to, such as each file of a preview.
 */
export const DETAILS = ['summary', 'full-preview'] as const;
export type Detail = (typeof DETAILS)[number];

export interface InboxAction {
  /** It stays the same when the label is reworded. */
  id: string;
  label: string;
  needs: Detail;
  /** A place with room for only a few buttons leaves it out. */
  secondary?: true;
  /** A secondary action that marks the item's decision as wrong. A phone shows it if there is room. */
  isMark?: true;
}

/** An address in the window. */
export type Route =
  `/approvals/${number}` | `/runs/${number}` | `/chores/${string}` | `/agents/${number}` | '/space/free-now';

export const approvalRoute = (id: number): Route => `/approvals/${id}`;
export const runRoute = (id: number): Route => `/runs/${id}`;
export const choreRoute = (id: string): Route => `/chores/${encodeURIComponent(id)}`;

/** A button that changes nothing, and opens the window. Only a place on this machine shows it. */
export interface InboxLink {
  label: string;
  route: Route;
}

export const FREE_SPACE: InboxLink = { label: 'Free space now…', route: '/space/free-now' };

/** What opens an approval in the window. */
export const REVIEW = 'Review';

export const APPROVAL_LABELS = { approve: 'Approve', deny: 'Deny' };

/** Only remote channels get `news`. */
export type InboxKindName = 'approval' | 'notice' | 'alert' | 'ask' | 'card' | 'agent' | 'news';

/** One thing that waits, or several of one kind that are told together, as one place is to show it. */
export interface InboxItem {
  /** `approval:3`, or `approval:3,4` for several. */
  key: string;
  kind: InboxKindName;
  title: string;
  /** Lines of plain text. */
  body: string[];
  /** What stands for it in a list, if its title would not do. */
  line?: string | undefined;
  /** Only those that may be taken from that place. */
  actions: InboxAction[];
  /** It has another action, which needs more than that place shows. */
  needsReview: boolean;
  /** Where the window shows it, if not on Today. */
  route?: Route | undefined;
  /** Where the user can put right what it tells of. */
  link?: InboxLink | undefined;
}
