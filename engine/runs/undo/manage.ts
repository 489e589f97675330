import type { Origin } from '../../common/contract/terms.ts';
import type { Restored, Run } from '../../common/contract/views.ts';
import { Refusal } from '../../common/errors.ts';
import { count } from '../../common/words.ts';
import type { Batch } from '../../effects/quarantine/batch.ts';
import { batchesOfChosen, countChosen } from '../../effects/quarantine/find.ts';
import { closedBatches } from '../../effects/quarantine/lifetime.ts';
import type { Selection } from '../../effects/quarantine/restore.ts';
import {
  beginTask,
  type Doomed,
  endCutTask,
  kindOfPurge,
  purgeLine,
  type TaskKind,
  taskOf,
} from '../../effects/quarantine/task.ts';
import { inWorker } from '../../effects/worker/in-worker.ts';
import { setMeta } from '../../store/meta.ts';
import { makeRoom } from '../../store/reserve.ts';
import { deleteRuns, endRun, noTotals, setTotals, totalsOf } from '../../store/runs.ts';
import type { RunDeps } from '../deps.ts';
import { runRow, runView } from '../receipts.ts';
import { markCut, mend, mendInTurn } from './mend.ts';

type Deps = Pick<RunDeps, 'host' | 'db' | 'clock' | 'log' | 'changed' | 'active'>;

/** Does an Undo or a purge in its turn, under a run of its own. If the work fails, that run reads "interrupted". */
function asTask<T>(
  deps: Deps,
  kind: TaskKind,
  name: string,
  origin: Origin,
  work: (task: number) => Promise<T>,
): Promise<T> {
  const { db, clock, host } = deps;
  return deps.active.inTurn(async () => {
    makeRoom(host.folders.data, origin === 'user' ? 'user' : 'unattended');
    await mendInTurn(deps);
    const task = beginTask(db, kind, name, origin, clock.now());
    try {
      return await work(task);
    } catch (error) {
      markCut(deps, task, error);
      await mendInTurn(deps).catch((failure) => deps.log(`The end of run ${task} could not be recorded`, failure));
      throw error;
    } finally {
      deps.changed();
    }
  });
}

/** Ends a task whose drive went away, and returns its reason. */
function endWithoutDrive({ db, clock }: Deps, id: number, cut: string): string {
  const task = taskOf(db, id);
  return task ? endCutTask(db, id, task, `${cut}. Connect it again.`, clock.now()) : cut;
}

async function bringBack(deps: Deps, name: string, selection: Selection, whyNot: () => string): Promise<Restored> {
  const outcome = await asTask(deps, 'undo', name, 'user', async (task): Promise<Restored> => {
    const { cut, ...restored } = await inWorker(deps, 'restore', { task, selection });
    if (restored.restored > 0) setMeta(deps.db, 'restoredAt', deps.clock.now());
    if (cut) return { ...restored, lines: restored.lines.toSpliced(1, 0, endWithoutDrive(deps, task, cut)) };
    // An Undo that got to its end shows on the receipt of the run that it undid.
    deleteRuns(deps.db, [task]);
    return restored;
  });
  if (outcome.restored + outcome.failed === 0) throw new Refusal(outcome.lines.join(' ') || whyNot());
  return outcome;
}

const goneLine = (purged: number): string =>
  `${count(purged, 'item has', 'items have')} been deleted for good, and cannot come back.`;

function whyNothingToUndo(deps: Deps, id: number): string {
  const row = runRow(deps, id);
  const totals = totalsOf(row);
  if (row.dry) return `Run ${id} is a preview, so it changed nothing.`;
  if (row.own === 'quarantine' && row.name.startsWith('Undo of ')) return `Run ${id} is itself an Undo. ${row.reason}`;
  if (totals.restored > 0 && totals.purged)
    return `Run ${id} has been undone as far as it can be. ${goneLine(totals.purged)}`;
  if (totals.restored > 0) return `Run ${id} has already been undone.`;
  if (totals.quarantine.count > 0) return `What run ${id} moved has since been removed from quarantine for good.`;
  return totals.delete.count > 0 ? `Run ${id} deleted its files, which cannot be undone.` : `Run ${id} moved nothing.`;
}

export async function undoRun(deps: Deps, id: number): Promise<Restored> {
  const { outcome, name } = runView(deps, runRow(deps, id));
  if (outcome === 'running') throw new Refusal(`Run ${id} is still going. Cancel it, or wait for its end.`);
  const undone = await bringBack(deps, `Undo of ${name}`, { run: id }, () => whyNothingToUndo(deps, id));
  const { purged } = totalsOf(runRow(deps, id));
  return purged ? { ...undone, lines: [...undone.lines, goneLine(purged)] } : undone;
}

export function restoreItems(deps: Deps, items: number[]): Promise<Restored> {
  const sql = `SELECT DISTINCT run FROM items JOIN runs ON runs.id = run
               WHERE items.id IN (SELECT value FROM json_each(?)) AND outcome = 'running'`;
  if (deps.db.all<{ run: number }>(sql, JSON.stringify(items)).some(({ run }) => !deps.active.cut.has(run)))
    throw new Refusal('The run that moved it is still going. Wait for its end.');
  const whyNot = (): string => `No such item is in quarantine: ${items.slice(0, 5).join(', ')}.`;
  return bringBack(deps, 'Restore from quarantine', { items }, whyNot);
}

/** Deletes the items of some batches for good, and leaves a receipt. */
export function purgeBatches(deps: Deps, batches: Batch[], doomed: Doomed, origin: Origin): Promise<Run> {
  const { db, clock } = deps;
  return asTask(deps, kindOfPurge(doomed), 'Quarantine', origin, async (task) => {
    const { problems, cut, ...freed } = await inWorker(deps, 'purge', { task, batches, doomed });
    if (cut) endWithoutDrive(deps, task, cut);
    else {
      const receipt = [purgeLine(freed, origin), ...problems.slice(1, 20)];
      setTotals(db, task, { ...noTotals(), delete: freed });
      endRun(db, task, { outcome: problems.length ? 'failed' : 'done', reason: problems[0], receipt }, clock.now());
    }
    return runView(deps, runRow(deps, task));
  });
}

export async function emptyQuarantine(deps: Deps, through: number): Promise<Run> {
  await mend(deps);
  const shown = closedBatches(deps).filter(({ shownAs }) => shownAs <= through);
  return purgeBatches(deps, shown, { through }, 'user');
}

export async function deleteItems(deps: Deps, chosen: number[]): Promise<Run> {
  await mend(deps);
  countChosen(deps.db, chosen);
  const theirs = batchesOfChosen(deps.db, chosen);
  const batches = closedBatches(deps).filter(({ id }) => theirs.has(id));
  return purgeBatches(deps, batches, { chosen }, 'user');
}
