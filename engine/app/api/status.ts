import { join } from 'node:path';
import { isEnabled } from '../../catalog/load.ts';
import { isWatcherFile } from '../../catalog/traits.ts';
import type { Run, Status, Total } from '../../common/contract/views.ts';
import { iso, isoOrNull } from '../../common/time.ts';
import { asksOfTask } from '../../features/agents/asks.ts';
import { agentsOf } from '../../features/agents/live.ts';
import { countTasks } from '../../features/agents/views.ts';
import { waitingCards } from '../../features/assistant/cards.ts';
import { modelOf } from '../../features/assistant/model/settings.ts';
import { soonestDue } from '../../features/schedule/due.ts';
import { waitingAlerts } from '../../features/watchers/alerts.ts';
import { pendingAsks } from '../../inbox/asks.ts';
import { openNotices } from '../../inbox/notices.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { pendingApprovals } from '../../runs/gate/pending.ts';
import { pauseEnds } from '../../runs/pause.ts';
import { queue } from '../../runs/queue.ts';
import { runRow, runView } from '../../runs/receipts.ts';
import { getChoices } from '../../store/chores.ts';
import { firstWeekEnds } from '../../store/first-week.ts';
import { IN_QUARANTINE } from '../../store/items.ts';
import { getMeta } from '../../store/meta.ts';
import { RUN_COLUMNS, type RunRow } from '../../store/runs.ts';
import { findTroubles } from './troubles.ts';

type Deps = Pick<
  RunDeps,
  'host' | 'db' | 'clock' | 'cage' | 'machine' | 'changed' | 'catalog' | 'refreshChores' | 'active' | 'nudge'
>;

export async function status(deps: Deps): Promise<Status> {
  const troubles = await findTroubles(deps);
  const { db, host, catalog, active } = deps;
  const pausedUntil = pauseEnds(deps);
  const paused = pausedUntil !== undefined;
  const approvals = pendingApprovals(deps).length;
  const notices = openNotices(deps);
  const [alerts, asks] = [waitingAlerts(deps), pendingAsks(deps)];
  const cards = waitingCards(db).map(({ id, title }) => ({ id, title }));
  const agents = { ...countTasks(db), asks: [...agentsOf(deps).live.keys()].flatMap((id) => asksOfTask(deps, id)) };
  // Watchers come and go all day, and are no work that the user needs to see.
  const worthShowing = (ids: number[]): Run[] =>
    ids.map((id) => runRow(deps, id)).flatMap((row) => (row.routine || row.dry ? [] : runView(deps, row)));
  const running = worthShowing([...active.runs.keys()]);
  // A run that waited for approval can end after runs with higher ids.
  const last = db.get<RunRow>(
    `SELECT * FROM (SELECT ${RUN_COLUMNS} FROM runs WHERE dry = 0 AND routine = 0 AND endedAt NOT NULL ORDER BY id DESC LIMIT 500)
     ORDER BY endedAt DESC, id DESC LIMIT 1`,
  );
  const due = soonestDue(
    db,
    catalog.all().flatMap((file) => (isWatcherFile(file) ? file.id : [])),
  );
  const needsYou =
    approvals + alerts.length + asks.length + cards.length + agents.handedBack > 0 ||
    notices.some(({ origin }) => !origin);
  const atRest = troubles.length > 0 ? 'needs-a-look' : 'fine';
  return {
    state: needsYou
      ? 'needs-you'
      : running.length + agentsOf(deps).live.size > 0
        ? 'working'
        : paused
          ? 'paused'
          : atRest,
    troubles,
    paused,
    pausedUntil: isoOrNull(pausedUntil ?? null),
    held: worthShowing(queue(db).map(({ id }) => id)),
    os: host.os,
    firstRun: !getMeta(db, 'welcomed'),
    assistant: modelOf(db) !== undefined,
    careful: getMeta(db, 'careful') ?? false,
    firstWeekEnds: isoOrNull(firstWeekEnds(deps)),
    approvals,
    notices,
    alerts,
    asks,
    cards,
    agents,
    running,
    lastRun: last ? runView(deps, last) : null,
    next: due ? { at: iso(due.at), chores: due.chores } : null,
    enabled: catalog.all().filter((file) => file.header && isEnabled(file, getChoices(db, file.id))).length,
    quarantine: db.get<Total>(`SELECT count(*) AS count, total(bytes) AS bytes FROM items WHERE ${IN_QUARANTINE}`) ?? {
      count: 0,
      bytes: 0,
    },
    home: host.home,
    choresFolder: join(host.folders.config, 'chores/mine'),
  };
}
