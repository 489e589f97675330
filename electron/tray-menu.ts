import type { MenuItemConstructorOptions } from 'electron';
import type { Api } from '../engine/app/api/client.ts';
import { canRun, hasFailed, undoneWords } from '../engine/common/contract/facts.ts';
import {
  choreRoute,
  type Detail,
  FREE_SPACE,
  type InboxItem,
  type InboxKindName,
  REVIEW,
  type Route,
  runRoute,
} from '../engine/common/contract/inbox-views.ts';
import type { ChoreView, Status } from '../engine/common/contract/views.ts';
import { printable, STATE_WORDS, shorten } from '../engine/common/words.ts';

/** Electron copies `route` to the menu item, and hands that item to its `click`. */
export type Entry = MenuItemConstructorOptions & { route?: Route | undefined };

/** A submenu has an item's whole body, and no more. */
export const TRAY_SHOWS: Detail = 'summary';

const LABEL_LENGTH = 90;
const MOST_ALERTS = 8;
const PAUSES = [
  ['hour', 'For an hour'],
  ['tomorrow', 'Until tomorrow'],
  ['resumed', 'Until I resume'],
] as const;
const SEPARATOR: Entry = { type: 'separator' };

/** An older Aromba is running: its restart is on offer, or is waiting for the runs to end. */
export type UpdateState = 'offered' | 'waiting';

export interface Situation {
  update?: UpdateState | undefined;
  status: Status;
  inbox: InboxItem[];
  chores: ChoreView[];
}

export interface Actions {
  /** Makes a call, and shows the user any refusal. */
  call: (...request: Parameters<Api['call']>) => void;
  /** Opens the window at the route of the entry that was chosen. */
  open(entry: Pick<Entry, 'label' | 'route'>): void;
  quit(): void;
  restart(): void;
}

/** A menu reads `&` as the mark of a shortcut letter. */
const label = (text: string): string => shorten(printable(text), LABEL_LENGTH).replaceAll('&', '&&');
const words = (text: string): Entry => ({ label: label(text), enabled: false });

/** A line's worth of text, up to a blank if there is one. */
const ONE_LINE = new RegExp(String.raw`.{1,${LABEL_LENGTH}}(?=\s|$)|.{1,${LABEL_LENGTH}}`, 'gsu');

/** A menu does not wrap its text, and the user must see all of it before taking an action. */
function wrapWords(text: string): Entry[] {
  const lines = printable(text).match(ONE_LINE) ?? [];
  return lines.map((line) => ({ label: line.trim().replaceAll('&', '&&'), enabled: false }));
}

function linkEntry({ line, title, route }: InboxItem, { open }: Actions): Entry {
  return { label: label(line ?? title), click: open, route };
}

function itemEntry({ key, kind, line, title, body, actions, route, link }: InboxItem, { call, open }: Actions): Entry {
  const isInLabel = line !== undefined && line.length <= LABEL_LENGTH && line.endsWith(`: ${body[0]}`);
  const rest = body.slice(isInLabel ? 1 : 0).flatMap(wrapWords);
  return {
    label: label(line ?? title),
    submenu: [
      ...rest,
      ...(rest.length > 0 ? [SEPARATOR] : []),
      ...(link ? [{ label: link.label, click: open, route: link.route } as Entry] : []),
      ...actions.map((action) => ({
        label: label(action.label),
        click: () => call('inbox.answer', { key, action: action.id, shows: TRAY_SHOWS }),
      })),
      { label: kind === 'approval' ? REVIEW : 'Show in the window', click: open, route } as Entry,
    ],
  };
}

function inboxEntries(inbox: InboxItem[], actions: Actions): Entry[] {
  const ofKind = (name: InboxKindName): InboxItem[] => inbox.filter(({ kind }) => kind === name);
  const alerts = ofKind('alert');
  return [
    ...[...ofKind('approval'), ...ofKind('ask'), ...ofKind('card'), ...alerts.slice(0, MOST_ALERTS)].map((item) =>
      itemEntry(item, actions),
    ),
    ...(alerts.length > MOST_ALERTS ? [{ label: `All ${alerts.length} alerts`, click: actions.open }] : []),
    ...[...ofKind('agent'), ...ofKind('notice')].map((item) => linkEntry(item, actions)),
  ];
}

const isOffered = (chore: ChoreView): boolean => chore.enabled && canRun(chore);

/** The last receipt, unless an alert or a notice above it tells of the same. */
function receiptEntries({ status: { lastRun }, inbox }: Situation, { open }: Actions): Entry[] {
  if (!lastRun) return [words('No receipts yet'), SEPARATOR];
  const { id, chore, name, summary } = lastRun;
  const isTold = inbox.some(
    ({ kind, route }) =>
      route === choreRoute(chore) &&
      (hasFailed(lastRun) ? kind === 'notice' : kind === 'alert' && lastRun.result.alert),
  );
  if (isTold) return [];
  return [{ label: label(`${name}: ${summary}${undoneWords(lastRun)}`), click: open, route: runRoute(id) }, SEPARATOR];
}

/** What the entries act on. Two entries can read alike and differ in these. */
export function subjectsOf({ inbox, chores }: Situation): string[][] {
  return [
    inbox.filter(({ kind }) => kind !== 'notice').map(({ key }) => key),
    chores.filter(isOffered).map(({ id }) => id),
  ];
}

function updateEntry(update: UpdateState, { restart }: Actions): Entry {
  if (update === 'waiting') return words('The older Aromba restarts once no chore is running');
  return { label: 'Restart the older Aromba that is still running', click: restart };
}

export function trayMenu(situation: Situation, actions: Actions): Entry[] {
  const { status, inbox, chores, update } = situation;
  const { call, open, quit } = actions;
  const runnable = chores.filter(isOffered);
  return [
    words(STATE_WORDS[status.state]),
    ...(update ? [updateEntry(update, actions)] : []),
    ...inboxEntries(inbox, actions),
    ...status.running.map((run) => ({ label: label(`${run.name} is running`), click: open, route: runRoute(run.id) })),
    ...status.held.map((run) => ({
      label: label(`${run.name}. ${run.summary}`),
      click: open,
      route: runRoute(run.id),
    })),
    SEPARATOR,
    ...receiptEntries(situation, actions),
    {
      label: 'Run now',
      enabled: runnable.length > 0,
      submenu: runnable.map((chore) => ({
        label: label(chore.name),
        enabled: !status.running.some((run) => run.chore === chore.id),
        click: () => call('chores.run', { id: chore.id }),
      })),
    },
    { label: FREE_SPACE.label, click: open, route: FREE_SPACE.route },
    status.paused
      ? { label: 'Resume', click: () => call('resume', {}) }
      : {
          label: 'Pause',
          submenu: PAUSES.map(([until, words]) => ({ label: words, click: () => call('pause', { until }) })),
        },
    { label: 'Open Aromba', click: open },
    SEPARATOR,
    { label: 'Quit', click: quit },
  ];
}

/** What tells the entries' actions apart. The words of one that does nothing, or only opens the window, are left out. */
export function meaningOf(entries: Entry[], open: Actions['open']): unknown[] {
  return entries.map(({ type, label, click, submenu }) => {
    if (Array.isArray(submenu)) return { label, submenu: meaningOf(submenu, open) };
    return type ?? (click === open ? 'opens' : click ? { label } : 'says');
  });
}
