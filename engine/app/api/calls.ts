// The engine's whole API. The window, the tray and the command line reach the engine through this table only.

import { z } from 'zod';
import { CHORE_BYTES } from '../../catalog/file.ts';
import { loadChore } from '../../catalog/load.ts';
import { DETAILS } from '../../common/contract/inbox-views.ts';
import { browseQuarantine, countQuarantine, listQuarantine } from '../../effects/quarantine/browse.ts';
import { changeKeepList, checkKeepList, readKeepList } from '../../effects/warden/keep-list.ts';
import { checkText, previewText, saveText } from '../../features/library/edit.ts';
import { fetchChore } from '../../features/library/fetch.ts';
import { findJobs, importJobs } from '../../features/library/importers/import.ts';
import { retireOriginals } from '../../features/library/importers/retire.ts';
import { addInstance, removeInstance, renameChore } from '../../features/library/instances.ts';
import { addJob } from '../../features/library/jobs/add.ts';
import { installChore, newChore, promoteChore, removeChore } from '../../features/library/library.ts';
import {
  checkFile,
  listChores,
  scriptOf,
  setEnabled,
  setPing,
  setTrigger,
  showChore,
} from '../../features/library/manage.ts';
import { loadForRun, setParams, unsetParams } from '../../features/library/params.ts';
import { template } from '../../features/library/template.ts';
import { describeSchedule } from '../../features/schedule/describe.ts';
import { installService, removeService, serviceStatus } from '../../features/service/service.ts';
import { homeDisk } from '../../features/space/disk.ts';
import { freeSpace, planSpace } from '../../features/space/free.ts';
import { largestThings } from '../../features/space/largest.ts';
import type * as trials from '../../features/trials/trials.ts';
import { listAlerts, snoozeAlert, tuneWatcher } from '../../features/watchers/alerts.ts';
import { releaseCopy } from '../../features/watchers/held-copies.ts';
import { listWatchers, metricHistory } from '../../features/watchers/watchers.ts';
import { dismissAlert } from '../../inbox/alerts.ts';
import { answerAsk } from '../../inbox/asks.ts';
import { answerItem, listInbox } from '../../inbox/inbox.ts';
import { dismissAllNotices, dismissNotice } from '../../inbox/notices.ts';
import { closedFolders } from '../../platform/host/access.ts';
import { adoptDesktop } from '../../platform/host/desktop.ts';
import { approve, deny, listApprovals } from '../../runs/gate/approvals.ts';
import { skipItems } from '../../runs/gate/consent.ts';
import { difference, trust } from '../../runs/gate/trust.ts';
import { freedByDay, searchRuns } from '../../runs/history/history.ts';
import { asOperation, cancelOperation, OPERATIONS } from '../../runs/operations.ts';
import { pause, resume } from '../../runs/pause.ts';
import { previewOf, scan } from '../../runs/preview.ts';
import { listItems, showRun } from '../../runs/receipts.ts';
import { cancelRun, requestRun } from '../../runs/request.ts';
import { listSeen } from '../../runs/stage/seen.ts';
import { emptyQuarantine, restoreItems, undoRun } from '../../runs/undo/manage.ts';
import { skippedIn } from '../../store/skips.ts';
import { doctor } from '../doctor/doctor.ts';
import { inboxKinds } from '../inbox-kinds.ts';
import { stopIfIdle } from '../restart/stop-if-idle.ts';
import { finishWelcome, getSettings, setSetting } from '../settings.ts';
import { agentCalls } from './agent-calls.ts';
import { assistantCalls } from './assistant-calls.ts';
import { awayCalls } from './away-calls.ts';
import { backupCalls, loadBackups } from './backup-calls.ts';
import { call, id, path, text, time } from './call.ts';
import { decisionCalls } from './decision-calls.ts';
import { quarantineCalls } from './quarantine-calls.ts';
import { ruleCalls } from './rule-calls.ts';
import { spaceMapCalls } from './space-map-calls.ts';
import { status } from './status.ts';
import { toolCalls } from './tool-calls.ts';
import { welcomeCalls } from './welcome-calls.ts';

/** It reaches the shell in a variable, and Linux allows one 128 kB. */
const COMMAND_LENGTH = 30_000;

const loadTrials = (): Promise<typeof trials> => import('../../features/trials/trials.ts');

const search = text.max(500).default('');
const script = z.string().max(CHORE_BYTES);
const kind = z.enum(['crontab', 'launchd', 'systemd']);
/** With no `file`, the user's own crontab, launch agents or timers. */
const source = { kind, file: path.optional() };
const fresh = { id: text, flow: z.boolean().default(false) };
const shows = z.enum(DETAILS);
const params = z.record(text, text);
const keys = z.array(text).max(10_000);
const page = { after: z.int().nonnegative().default(0), limit: z.int().min(1).max(10_000).default(1000) };

/** The user has a preview in front of them and agrees to it, less the items (by id) that they unticked. */
const seen = z.strictObject({ preview: id, unticked: z.array(id).max(1_000_000).default([]) });
/** `yes` agrees unseen, as `--yes` does. */
const consent = z.union([seen, z.literal('yes')]).optional();

export const calls = {
  status: call({}, status),
  /** It runs the self-test and sends a test notification. With `quick` it does neither, and gives the last self-test. */
  doctor: call({ quick: z.boolean().default(false) }, doctor),
  'welcome.done': call({}, finishWelcome),
  /** On a Mac this makes the system ask for each folder. Returns those that stay closed, such as `~/Desktop`. */
  'welcome.access': call({}, (deps) => closedFolders(deps.host)),
  /** With `verbs`, only the chores that have one of them. */
  scan: call({ verbs: z.array(text).optional() }, (deps, input) =>
    asOperation(deps, 'scan', (signal) => scan(deps, input.verbs, signal)),
  ),
  /** Stops the run that such a call is at, and leaves the rest undone. It does nothing if none is under way. */
  'operations.cancel': call({ operation: z.enum(OPERATIONS) }, (deps, input) => cancelOperation(deps, input.operation)),
  pause: call({ until: z.enum(['hour', 'tomorrow', 'resumed']).default('resumed') }, (deps, input) =>
    pause(deps, input.until),
  ),
  resume: call({}, resume),
  /** Ends the engine's process if nothing is running, or with `now`. Otherwise it names what is. A newer build relies on this. */
  'engine.stop': call({ now: z.boolean().default(false) }, stopIfIdle),
  /** Says a list of triggers in words, with its next times. Refuses a bad one with the cause. */
  when: call(
    { trigger: text, from: time.optional(), count: z.int().min(1).max(1000).default(3), zone: text.optional() },
    describeSchedule,
  ),
  /** The desktop's variables, from a tray app that has attached to an engine which was started without them. */
  desktop: call({ env: z.record(text, text) }, (deps, input) => adoptDesktop(deps.host, input.env)),

  'chores.list': call({}, listChores),
  'chores.show': call({ id: text }, (deps, input) => showChore(deps, input.id)),
  'chores.script': call({ id: text }, (deps, input) => scriptOf(deps, input.id)),
  'chores.check': call({ file: path }, (deps, input) => checkFile(deps, input.file)),
  'chores.set': call({ id: text, params }, async (deps, input) => {
    setParams(deps, input.id, input.params);
    const chore = loadChore(deps, input.id);
    if (chore.traits.keepsCopies && 'to' in input.params) (await loadBackups()).adoptDestination(chore, deps.host.home);
  }),
  /** Goes back to the header's values. */
  'chores.unset': call({ id: text, keys }, (deps, input) => unsetParams(deps, input.id, input.keys)),
  /** Null goes back to the header's name. */
  'chores.rename': call({ id: text, name: text.nullable() }, (deps, input) => renameChore(deps, input.id, input.name)),
  'chores.enable': call({ id: text, consent }, (deps, input) => setEnabled(deps, input.id, true, input.consent)),
  'chores.disable': call({ id: text }, (deps, input) => setEnabled(deps, input.id, false)),
  /** Null goes back to the header's triggers. */
  'chores.schedule': call({ id: text, trigger: text.nullable() }, (deps, input) =>
    setTrigger(deps, input.id, input.trigger),
  ),
  /** `fingerprint` is that of the version which the user was shown. */
  'chores.trust': call({ id: text, fingerprint: text, anyContent: z.boolean().optional() }, (deps, input) =>
    trust(deps, input.id, input.fingerprint, input.anyContent),
  ),
  /** `address` may be `off`. */
  'chores.ping': call({ id: text, address: text }, (deps, input) => setPing(deps, input.id, input.address)),
  'chores.difference': call({ id: text }, (deps, input) => difference(deps, loadChore(deps, input.id))),
  /** Reads a chore from a file or an https address, for the user to look at. It installs nothing. */
  'chores.fetch': call({ from: text }, (deps, input) => fetchChore(deps, input.from)),
  'chores.install': call({ id: text, text: script }, installChore),
  'chores.promote': call({ id: text, fingerprint: text }, promoteChore),
  'chores.remove': call({ id: text }, (deps, input) => removeChore(deps, input.id)),
  'chores.new': call(fresh, newChore),
  /** Resolves once the dry runs have ended. */
  'chores.preview': call({ id: text, params: params.optional() }, (deps, input) =>
    previewOf(deps, loadForRun(deps, input.id, input.params)),
  ),
  /** Resolves as soon as the run exists. `params` are for this one run. `quiet` says that the caller will put any question to the user itself. */
  'chores.run': call(
    { id: text, params: params.optional(), consent, quiet: z.boolean().default(false) },
    (deps, input, actor) =>
      requestRun(deps, loadForRun(deps, input.id, input.params), { consent: input.consent, quiet: input.quiet, actor }),
  ),

  /** Returns the id of the new instance, which is switched off. */
  'instances.add': call(
    { chore: text, id: text.optional(), name: text.optional(), params: params.default({}) },
    addInstance,
  ),
  'instances.remove': call({ id: text }, (deps, input) => removeInstance(deps, input.id)),

  ...ruleCalls,
  ...backupCalls,
  ...spaceMapCalls,

  'editor.template': call(fresh, (_, input) => template(input.id, input.flow)),
  'editor.check': call({ id: text.optional(), text: script }, checkText),
  'editor.preview': call({ id: text.optional(), text: script }, previewText),
  'editor.save': call({ id: text, text: script, base: script.nullable() }, saveText),

  /** Runs a shell line on a stage. Resolves as soon as its run exists: a preview, whose rehearsal has the changes. */
  'trials.start': call(
    { folder: path, command: z.string().max(COMMAND_LENGTH), network: z.boolean().default(false) },
    async (deps, input) => (await loadTrials()).startTrial(deps, input),
  ),
  /** `id` is that of the trial's preview. Resolves as soon as the real run exists. */
  'trials.apply': call({ id }, async (deps, input) => (await loadTrials()).applyTrial(deps, input.id)),
  'trials.discard': call({ id }, async (deps, input) => (await loadTrials()).discardTrial(deps, input.id)),

  'space.disk': call({}, homeDisk),
  /** Previews the caches and the trash. It changes nothing. */
  'space.plan': call({}, (deps) => asOperation(deps, 'space.plan', (signal) => planSpace(deps, signal))),
  /** `previews` are from `space.plan`. With `through`, quarantine is emptied up to that item. */
  'space.free': call({ previews: z.array(id).max(100), through: id.optional() }, (deps, input, actor) =>
    asOperation(deps, 'space.free', (signal) => freeSpace(deps, input, actor, signal)),
  ),
  /** It walks the whole home folder. Meanwhile a dry run of `space-hogs` reports progress, and can be cancelled. */
  'space.largest': call({}, (deps) => asOperation(deps, 'space.largest', (signal) => largestThings(deps, signal))),
  'space.history': call({ days: z.int().min(1).max(3660) }, (deps, input) => freedByDay(deps, input.days)),

  /** Makes a `run` chore, switched on but not yet trusted, and returns its view. `timeout` is a duration or `none`. */
  'jobs.add': call(
    {
      name: text,
      command: text,
      folder: text.default('~'),
      trigger: text,
      timeout: text.default('1h'),
      waitWhenBusy: z.boolean().default(true),
      asInTerminal: z.boolean().default(false),
      env: params.default({}),
    },
    addJob,
  ),
  /** Changes nothing. */
  'import.find': call({ ...source, from: time.optional() }, findJobs),
  /** Imports these jobs, switched on and trusted. Returns what `import.find` then would. */
  'import.add': call({ ...source, keys, trust: z.boolean().default(true) }, importJobs),
  /** Switches the originals off, after a backup, and returns sentences that say so. Each copy must run unasked. */
  'import.retire': call({ ...source, keys }, retireOriginals),
  'service.status': call({}, serviceStatus),
  'service.install': call({}, installService),
  'service.remove': call({}, removeService),

  /** Real runs, newest first. `before` is a run's id. `routine` adds those of watchers that had nothing new to say. */
  'runs.list': call(
    {
      since: time.optional(),
      until: time.optional(),
      among: z.array(id).max(1000).optional(),
      before: id.optional(),
      limit: page.limit,
      routine: z.boolean().default(false),
      chore: text.optional(),
      only: z.enum(['all', 'changed', 'undoable', 'failed', 'waited']).default('all'),
      search,
    },
    searchRuns,
  ),
  'runs.show': call({ id }, (deps, input) => showRun(deps, input.id)),
  'runs.wait': call({ id }, async (deps, input) => {
    await deps.active.ended(input.id);
    return showRun(deps, input.id);
  }),
  /** One page of a run's items as columns, largest items first. Past the last page it is empty. */
  'runs.items': call({ id, page: z.int().min(0).max(1_000_000).default(0) }, listItems),
  /** What a script did on a stage, in a rehearsal or for real, losses first. `after` is the id of a change. */
  'runs.seen': call({ id, ...page }, listSeen),
  /** The paths that a run from this preview passes over, this once. */
  'runs.skipped': call({ id }, (deps, input) => skippedIn(deps.db, input.id)),
  /** `items` are ids in the preview. With `skip` false they are taken after all. */
  'runs.skip': call({ id, items: z.array(id).max(1_000_000), skip: z.boolean().default(true) }, skipItems),
  /** Stops a run or a preview, or drops a held run. */
  'runs.cancel': call({ id }, (deps, input) => cancelRun(deps, input.id)),
  'runs.undo': call({ id }, (deps, input) => undoRun(deps, input.id)),

  /** All that waits for the user, each with the actions that may be taken from a place which `shows` this much. */
  'inbox.list': call({ shows }, (deps, input) => listInbox(inboxKinds(deps), input.shows), ['local', 'remote']),
  /** `action` is an action's id. One that needs more than the caller `shows` is refused. */
  'inbox.answer': call(
    { key: text, action: text, shows },
    (deps, input, actor) => answerItem(inboxKinds(deps), input.key, input.action, { actor, shows: input.shows }),
    ['local', 'remote'],
  ),

  'approvals.list': call({}, listApprovals),
  /** For the window and the command line, which have the whole preview. Any other place uses `inbox.answer`. */
  'approvals.approve': call({ id }, (deps, input, actor) => approve(deps, input.id, { actor, shows: 'full-preview' })),
  'approvals.deny': call({ id }, (deps, input, actor) => deny(deps, input.id, actor)),

  'quarantine.list': call(page, listQuarantine),
  'quarantine.browse': call({ search, offset: page.after, limit: page.limit }, browseQuarantine),
  'quarantine.count': call({ search }, (deps, input) => countQuarantine(deps, input.search)),
  /** Undoes single items, quarantined or moved. */
  'quarantine.restore': call({ items: z.array(id).min(1).max(1_000_000) }, (deps, input) =>
    restoreItems(deps, input.items),
  ),
  /** `through` is from the `quarantine.count` that the user was shown; what arrived since then stays. */
  'quarantine.empty': call({ through: id }, (deps, input) => emptyQuarantine(deps, input.through)),

  'keep.list': call({}, (deps) => readKeepList(deps.host.folders)),
  /** By entry, why each protects nothing now. With `paths`, it checks those in place of the list. */
  'keep.check': call({ paths: z.array(path).max(100_000).optional() }, (deps, input) =>
    checkKeepList(deps, input.paths),
  ),
  'keep.add': call({ path }, (deps, input) => changeKeepList(deps, { add: [input.path] })),
  'keep.remove': call({ path }, (deps, input) => changeKeepList(deps, { remove: input.path })),

  'watchers.list': call({}, listWatchers),
  'watchers.history': call({ metric: id, days: z.number().positive().max(400) }, metricHistory),
  /** "More of this", "Less of this", or back to the usual weighing. Returns the watcher's steps, from -2 to 2. */
  'watchers.tune': call({ chore: text, wish: z.enum(['more', 'less', 'usual']) }, (deps, input) =>
    tuneWatcher(deps, input.chore, input.wish),
  ),
  /** Every alert that was let through, newest first. `before` is an alert's id. */
  'alerts.list': call({ chore: text.optional(), before: id.optional(), limit: page.limit }, listAlerts),
  /** `off` brings back an alert that was snoozed or dismissed. */
  'alerts.snooze': call({ id, until: z.enum(['hour', 'tomorrow', 'week', 'off']) }, (deps, input) =>
    snoozeAlert(deps, input.id, input.until),
  ),
  'alerts.dismiss': call({ id }, (deps, input) => dismissAlert(deps, input.id)),
  /** Lets the backup copy that an alert holds go to quarantine in its turn. */
  'alerts.release': call({ id }, (deps, input) => releaseCopy(deps, input.id)),
  /** `answer` is one of the ask's buttons. */
  'asks.answer': call({ id, answer: text }, (deps, input) => answerAsk(deps, input.id, input.answer)),

  /** Values are text, as on the command line. `engine/app/settings.ts` has the keys. */
  'config.get': call({ key: text.optional() }, (deps, input) => getSettings(deps, input.key)),
  'config.set': call({ key: text, value: text }, (deps, input) => setSetting(deps, input.key, input.value)),
  'notices.dismiss': call({ id }, (deps, input) => dismissNotice(deps, input.id)),
  'notices.dismissAll': call({}, dismissAllNotices),

  ...decisionCalls,
  ...quarantineCalls,
  ...welcomeCalls,
  ...awayCalls,
  ...assistantCalls,
  ...toolCalls,
  ...agentCalls,
};

type Calls = typeof calls;
export type CallName = keyof Calls;
export type Input<Name extends CallName> = z.input<Calls[Name]['input']>;
export type Output<Name extends CallName> = Awaited<ReturnType<Calls[Name]['handle']>>;
