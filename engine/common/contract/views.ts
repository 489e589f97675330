// The shapes that the API returns. Times are ISO strings in UTC, sizes are bytes on disk, and paths are absolute.

import type { ChatChange } from './assistant-views.ts';
import type { Alert, Ask } from './attention-views.ts';
import type { TaskView } from './flow-views.ts';
import type { InboxAction, Route } from './inbox-views.ts';
import type { Rehearsal } from './rehearsal-views.ts';
import type { Cause, Colour, Kind, Origin, ParamType, Source, Verb } from './terms.ts';

export type Outcome =
  'running' | 'done' | 'failed' | 'timed-out' | 'cancelled' | 'interrupted' | 'held' | 'skipped' | 'awaiting-approval';

export type Op = 'quarantine' | 'delete' | 'move' | 'copy';

export interface Total {
  count: number;
  bytes: number;
}

/** For a preview, what would be done; for a real run, what was. */
export interface Totals extends Record<Exclude<Op, 'copy'>, Total> {
  /** Only a rule copies. */
  copy?: Total;
  /** Items that the Warden left alone and named. */
  left: number;
  /** Items that Undo can still bring back. */
  undoable: number;
  restored: number;
  /** What has come back out of `quarantine` and `move`, which still count it. */
  back?: Record<'quarantine' | 'move', Total>;
  /** Items that have since left quarantine for good, and of which the run made no copy. */
  purged?: number;
  /** How many files those items are, if folders make that more than their number. */
  files?: number;
  /** For a real run on a stage, how many `Seen` it has. Those stand for the items that the stage moved or quarantined. */
  changes?: number;
  /** With `changes`: how many items its list has besides. */
  listed?: number;
  /** With `changes`: how many files and folders it made, rewrote or gave another mode or date. */
  made?: number;
  /** How many of those Undo leaves as they are. */
  stayed?: number;
}

export interface Progress {
  /** "Listing files", "Moving". */
  step: string;
  done: number;
  /** 0 while unknown. */
  total: number;
}

export interface Run {
  id: number;
  chore: string;
  name: string;
  outcome: Outcome;
  dry: boolean;
  origin: Origin;
  /** Why it failed, waits or was skipped. */
  reason?: string;
  /** The one sentence to show when there is room for only one. */
  summary: string;
  receipt: string[];
  result: Record<string, string[]>;
  totals: Totals;
  startedAt: string;
  endedAt: string | null;
  /** Only while it runs. While it is paused for load, `step` says so. */
  progress?: Progress;
  /** The time that a scheduled run was due. It also stands for any later due time up to `dueThrough`. */
  dueAt: string | null;
  dueThrough: string | null;
  /** It catches up on a time that was missed while the machine slept or Aromba was not running. */
  late: boolean;
  /** It is `held`, and will start by itself when the reason ends. Running the chore by hand takes its place. */
  queued: boolean;
  /** It is Aromba's own receipt, of a night or of work on the quarantine, whatever chore has the same id. */
  own: boolean;
  /** It is a preview whose script had the network, and so may have changed something elsewhere. */
  networked: boolean;
  /** The event, or the chore before it, that started it. */
  event: string | null;
  /** For one of a night's runs, the id of the run that sums that night up, once there is one. */
  night: number | null;
  /** For the preview of a script that changes files itself. Its sentences are in `receipt` too, unless its extent is `none`. */
  rehearsal: Rehearsal | null;
}

export interface RunDetail extends Run {
  /** While it runs, the output so far. Each `progress` change may mean that there is more. */
  output: string;
  /** Set if `runs.log` has more than `output`: how much that is. */
  logBytes?: number;
  /** What the script wrote to `AROMBA_REPORT`. */
  report: string;
  decisions: Decision[];
  /** Only for a flow. Each `progress` change may mean that they have moved on. */
  tasks?: TaskView[];
}

/** What the Warden made of one question (`ask`) or command (`do`). A preview's commands are only `shown`. */
export interface Decision {
  kind: 'ask' | 'do';
  command: string;
  verdict: 'allowed' | 'shown' | 'skipped' | 'refused';
  /** Why it was skipped or refused, or failed. */
  note: string | null;
  /** Its exit status, if it ran to an end. */
  status: number | null;
}

/**
 * `planned`: a preview would act on it. `left`: left alone, for the reason in `note`. `done`: acted on.
 * `restored`: brought back. `purged`: removed from quarantine for good. The other two last only while work is under way.
 */
export type ItemState = 'planned' | 'left' | 'done' | 'restoring' | 'restored' | 'purging' | 'purged';

export interface Item {
  id: number;
  run: number;
  op: Op;
  state: ItemState;
  path: string;
  /** Where a move or a copy puts it, or where it lies in quarantine. */
  target: string | null;
  kind: Kind;
  bytes: number;
  files: number;
  /** When it last arrived, changed or was opened, in milliseconds since 1970; null if it was not measured. */
  usedAt: number | null;
  note: string | null;
  /** It was left alone because this very path is on the keep list. */
  kept: boolean;
}

export interface QuarantineTotal extends Total {
  /** The newest of the items, if there are any. */
  through: number | null;
}

export interface QuarantinedItem extends Omit<Item, 'usedAt'> {
  usedAt: string | null;
  chore: string;
  /** The chore's. */
  name: string;
  since: string;
  /** The earliest that it can be removed. */
  expires: string;
}

export interface Param {
  key: string;
  label: string;
  /** The part of the label in brackets: "days". */
  unit: string;
  /** As the user would type it, with `~` for the home folder. */
  value: string;
  kind: 'path' | 'number' | 'text';
  /** Set if it can have only these values. */
  choices?: string[];
  /** What the header's `types` says of it, unless it is a choice. */
  type?: ParamType;
  /** The header leaves it empty, so it may be empty. */
  isOptional?: true;
  /** Set if the user's value differs from the header's: that value, or null for a variable that the header lacks. */
  usual?: string | null;
}

/** `lapsed`: it was trusted, and has changed since. */
export type Trust = 'none' | 'trusted' | 'lapsed';

/** One thing that trust is bound to, and how it differs from what was trusted. */
export interface Difference {
  /** The chore's file, "Params", or a script's path. */
  name: string;
  /** Each starts with `+`, `-` or a blank; `@` marks a gap. */
  lines: string[];
}

export interface ChoreView {
  id: string;
  /** For an instance, the id of the chore whose file it uses. */
  instanceOf?: string;
  name: string;
  about: string;
  /** Null, like `safety`, if the header is broken. */
  verb: Verb | null;
  /** The colour that the gate goes by, which can be stricter than the header's. */
  safety: Colour | null;
  /** Why it is not green, in words that follow "because". */
  because: string | null;
  source: Source;
  file: string;
  enabled: boolean;
  next: string | null;
  /** Errors in the file, each with its name and line. A chore that has any cannot run. */
  problems: string[];
  warnings: string[];
  /** Why a valid chore cannot run here as it is set up. */
  obstacle: { kind: 'unfit' | 'fault' | 'away'; sentence: string } | null;
  params: Param[];
  /** "Every night". */
  when: string;
  /** The triggers in force, as a header would write them. */
  trigger: string;
  /** The user has chosen other triggers than the header's. */
  overridden: boolean;
  /** Null unless it is a job of the user's own, which can be trusted. */
  trust: Trust | null;
  /** What trusting it covers, and a sentence for each thing in its command that cannot be followed. Null like `trust`. */
  trustCoverage: { covers: string; gaps: string[] } | null;
  /** It is trusted whatever the scripts that it names hold. */
  trustsAnyContent?: true;
  /** For a job: the variables in it that look like passwords, and could be moved into secrets. */
  plainSecrets?: string[];
  /** The host that is told of each good run. The rest of the address is as good as a password. */
  pings?: string;
  /** Null unless someone else wrote it; then whether the user has promoted this very text. */
  promoted: boolean | null;
  isFlow: boolean;
  isRule?: true;
  /** It takes variables that its header does not name, as params called `env_NAME`. */
  takesVariables?: true;
  /** Its preview comes with a rehearsal, whose warnings the user should see before switching it on. */
  isRehearsed: boolean;
  /** A flow that cannot be switched on, or run unasked, until it has had a good run. */
  unproven: boolean;
  /** Whether any trigger can fire by itself, so that switching it on makes it run. */
  scheduled: boolean;
  /** What the cage allows, in words that follow "May". */
  may: string;
  /** `may` in a short form, with its places apart. Null if the whole sentence must be shown. */
  mayInShort: { words: string; places: string[] } | null;
  /** The script changes files itself. Undo then covers only what it quarantines, unless `hasUndo`. */
  writesItself: boolean;
  /** It runs on a stage, so Undo covers all that its script does to files. */
  hasUndo: boolean;
  /** It is yellow, but Undo may not cover all that it does. */
  undoInDoubt: boolean;
  /** Changes with the file and the params. */
  fingerprint: string;
  /** A yellow chore, or one that names a secret, whose present version the user has not yet accepted in a preview. */
  needsAcceptance: boolean;
  /** Switching it on without a look at its preview would neither accept a version unseen nor pass over a warning. */
  maySkipPreview: boolean;
  /** The list of files in `preview` is all that there is to agree to, so it can be switched on beside that list alone. */
  listIsEnough: boolean;
  /** The newest real run, which may be running or awaiting approval. */
  lastRun: Run | null;
  /** The newest preview, if it is of this version and no real run has followed it. */
  preview: Run | null;
}

export interface LabelledValue {
  label: string;
  value: string;
}

export interface Approval {
  id: number;
  chore: string;
  name: string;
  safety: Colour;
  params: Record<string, string>;
  /** The params as the user reads them. */
  labelled: LabelledValue[];
  may: string;
  writesItself: boolean;
  hasUndo: boolean;
  undoInDoubt: boolean;
  trust: Trust | null;
  fingerprint: string;
  /** For a job whose trust has lapsed: what has changed since. */
  difference?: Difference[];
  /** The commands that the Warden would run outside the cage. They must be shown in full. */
  commands: string[];
  cause: Cause;
  /** Follows "Asks because". */
  because: string;
  expires: string;
  /** The run that waits for the answer. */
  run: number;
  /** What approving would do. */
  preview: Run;
  /** Every action that it has, each with what must have been shown for it. */
  actions: InboxAction[];
}

export interface Notice {
  id: number;
  title: string;
  /** Plain text, which may have several lines. */
  body: string;
  at: string;
  /** If set, the notice offers Run now for this chore. */
  chore: string | null;
  /** Who sent it, if a flow, the assistant or another program did. */
  origin: string | null;
  /** Another program sent it, so `origin` is only its own word. */
  foreign: boolean;
}

/** Why something that is switched on is not doing its work. */
export interface Trouble {
  /** Null if it stops many chores. `canRun` says that a run can still be tried, and may go well. */
  chore: { id: string; name: string; file: string; canRun: boolean } | null;
  sentence: string;
}

export interface Status {
  /** `needs-a-look`: nothing waits for an answer, but there are `troubles`. */
  state: 'fine' | 'working' | 'needs-you' | 'paused' | 'needs-a-look';
  troubles: Trouble[];
  paused: boolean;
  /** Null if not paused, or paused until resumed. */
  pausedUntil: string | null;
  /** The runs that are being held, each with its reason. */
  held: Run[];
  os: 'linux' | 'mac';
  /** The user has not yet been through the first run's page. */
  firstRun: boolean;
  /** A model is set, so the assistant can be asked. */
  assistant: boolean;
  careful: boolean;
  /** When the first week ends; null once it has. */
  firstWeekEnds: string | null;
  approvals: number;
  /** Things to tell the user, until they are dismissed. */
  notices: Notice[];
  /** The alerts that wait for the user, those that rang first. */
  alerts: Alert[];
  /** The questions of other programs that wait for an answer. */
  asks: Ask[];
  /** The tasks of coding agents. An older engine gives none. */
  agents?: { underWay: number; handedBack: number; open: number; asks: number[] };
  /** The cards that wait in the inbox. An older engine gives none. */
  cards?: { id: number; title: string }[];
  running: Run[];
  lastRun: Run | null;
  /** The next due time of a chore that is no watcher, and how many share it. */
  next: { at: string; chores: number } | null;
  enabled: number;
  quarantine: Total;
  home: string;
  /** Where the user's own chores go. */
  choresFolder: string;
}

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
  /** The next step, if it is not ok. One that is ok may say here how to get what is not needed yet. */
  fix?: string;
  /** The text to paste into a bug, if the self-test has failed. */
  report?: string;
}

export interface Restored {
  restored: number;
  failed: number;
  /** What happened, for the user: the count first, then each item that got another name or stayed behind. */
  lines: string[];
}

/** What the engine tells those who listen. */
export type Change =
  /** Something stored has changed: ask again for what you show. */
  | { kind: 'state' }
  /** A chore's file or params have changed. A `state` follows. */
  | { kind: 'chores' }
  /** Only the progress of runs and previews has moved. `run.dry` tells which. */
  | { kind: 'progress'; run: Run }
  /** The user clicked a notification and wants the window, at `route` or else on Today. */
  | { kind: 'open'; route?: Route | undefined }
  | ChatChange;
