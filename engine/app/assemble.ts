import { Catalog } from '../catalog/catalog.ts';
import type { Run } from '../common/contract/views.ts';
import { printable, span } from '../common/words.ts';
import { agentsForAssistant } from '../features/agents/for-assistant.ts';
import { flowModel } from '../features/assistant/flows/flow-model.ts';
import { listChannels } from '../features/channels/channels.ts';
import type { Notifier } from '../features/channels/notifier.ts';
import { Voice } from '../features/channels/one-shot.ts';
import { RemoteChannels } from '../features/channels/remote/remote-channels.ts';
import { takeCagedNotification } from '../features/hooks/verbs.ts';
import { syncDue } from '../features/schedule/due.ts';
import { finishRun } from '../features/schedule/finish-run.ts';
import { Scheduler } from '../features/schedule/scheduler.ts';
import type { Channel } from '../inbox/channel.ts';
import { Outbox } from '../inbox/outbox.ts';
import { bubblewrap } from '../platform/cage/bubblewrap.ts';
import type { Cage } from '../platform/cage/cage.ts';
import { seatbelt } from '../platform/cage/seatbelt.ts';
import { Calendar } from '../platform/calendar/calendar.ts';
import { type Clock, systemClock } from '../platform/clock.ts';
import { coreChores } from '../platform/host/app.ts';
import type { Env } from '../platform/host/folders.ts';
import { findProgram, type Host } from '../platform/host/host.ts';
import { openLog } from '../platform/host/log.ts';
import type { Machine } from '../platform/machine/machine.ts';
import { systemMachine } from '../platform/machine/system.ts';
import type { Unseal } from '../platform/secrets/secrets.ts';
import { Secrets } from '../platform/secrets/secrets.ts';
import { Active } from '../runs/active.ts';
import { runRow, runView } from '../runs/receipts.ts';
import { listNamings } from '../store/chores.ts';
import type { Db } from '../store/db.ts';
import { explain } from '../store/explain-error.ts';
import { changeStream } from './api/changes.ts';
import type { Api } from './api/client.ts';
import { status } from './api/status.ts';
import { backgroundTasks } from './background-tasks.ts';
import type { AppDeps } from './deps.ts';
import { inboxKinds, remoteKinds } from './inbox-kinds.ts';
import { SelfTest } from './self-test/self-test.ts';

const CHANGES_GATHER = 20;

export interface EngineOptions {
  env: Env;
  /** A resident engine keeps the schedule and notifies. One that is open for a command notifies only for hooks. */
  resident: boolean;
  /** The system that chores are told that they run on, if not this one. */
  os?: Host['os'];
  clock?: Clock;
  machine?: Machine;
  cage?: Cage;
  notifier?: Notifier;
  /** Channels besides those that are built in. */
  channels?: Channel[];
  unseal?: Unseal;
  /** Gets a line for each run that has ended, as the log does. */
  onRunEnded?(line: string): void;
}

export interface Assembly {
  deps: AppDeps;
  scheduler: Scheduler;
  subscribe: Api['subscribe'];
  /** Set if the engine is open for one command, and was given no notifier. */
  voice: Voice | undefined;
  /** Ends all timers and notifications. */
  stop(): void;
}

function describeRunEnd({ id, chore, outcome, summary, startedAt, endedAt }: Run): string {
  const length = endedAt ? ` after ${span(Date.parse(endedAt) - Date.parse(startedAt))}` : '';
  return `Run ${id} of ${chore}: ${outcome}${length}. ${summary}`;
}

/** Wires the engine's parts together. It starts nothing. */
export function assemble(host: Host, db: Db, options: EngineOptions): Assembly {
  const log = openLog(host.folders, (text) => secrets.hide(text));
  const secrets: Secrets = new Secrets(host, log, options.unseal);
  const { emit, subscribe } = changeStream();
  let gathering: NodeJS.Timeout | undefined;
  let stopped = false;

  async function flush(): Promise<void> {
    await Promise.all([outbox.flush(), deps.channels.flush()]);
  }

  function reportRun(id: number): void {
    deps.channels.wake('sends');
    const row = runRow(deps, id);
    if (!options.resident || row.routine) return;
    const line = printable(describeRunEnd(runView(deps, row)));
    log(line);
    options.onRunEnded?.(line);
  }

  const deps: AppDeps = {
    host,
    db,
    log,
    clock: options.clock ?? systemClock,
    active: new Active(),
    cage:
      options.cage ?? (host.os === 'mac' ? seatbelt : bubblewrap(() => findProgram('bwrap', host), host.folders.state)),
    machine: options.machine ?? systemMachine(host, log),
    calendar: new Calendar(host, log),
    secrets,
    channels: new RemoteChannels(
      () => deps,
      () => ({ kinds: remoteKinds(deps), status: () => status(deps) }),
    ),
    catalog: new Catalog(coreChores, host.folders.config, log, () => listNamings(db)),
    selfTest: new SelfTest(() => deps),
    attention: {
      flush,
      speak() {
        voice?.speak();
        deps.channels.wake('sends');
      },
      listen() {
        voice?.ask();
        deps.channels.wake('listens');
      },
      notify: (json) => takeCagedNotification(deps, json),
    },
    emit,
    changed() {
      if (stopped) return;
      gathering ??= setTimeout(() => {
        gathering = undefined;
        deps.emit({ kind: 'state' });
        flush().catch((error) => explain(deps, error));
      }, CHANGES_GATHER);
    },
    refreshChores() {
      if (!deps.catalog.refresh()) return;
      syncDue(deps);
      emit({ kind: 'chores' });
      deps.changed();
      scheduler.followChores();
    },
    nudge: () => scheduler.nudge(),
    finishRun: (id, chore, ending) => finishRun(deps, id, chore, ending).then(() => reportRun(id)),
    model: flowModel(() => deps),
    agents: agentsForAssistant(() => deps),
  };
  const kinds = inboxKinds(deps);
  const channels = [...listChannels(deps, options.notifier), ...(options.channels ?? [])];
  const voice = options.resident || options.notifier ? undefined : new Voice(deps, kinds, channels);
  const outbox = voice ?? new Outbox(deps, kinds, channels);
  if (options.resident) deps.channels.wake('listens');
  const scheduler = new Scheduler(deps, backgroundTasks(deps));

  return {
    deps,
    scheduler,
    subscribe,
    voice,
    stop() {
      stopped = true;
      clearTimeout(gathering);
      scheduler.stop();
      outbox.close();
      deps.channels.close();
      secrets.close();
    },
  };
}
