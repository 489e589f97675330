import { hasFailed, standingOf } from '../../engine/common/contract/facts.ts';
import type { ChoreView, Run, Status, Trouble } from '../../engine/common/contract/views.ts';
import { count, joinWords, moment, STATE_WORDS, size } from '../../engine/common/words.ts';
import { isBroken } from './chores.ts';
import { changesMade, isUndone } from './runs.ts';

/** Another program's notice only informs, here as in the tray. */
export function waitingFor({ approvals, notices, alerts, asks, cards = [], agents }: Status): number {
  return (
    approvals +
    alerts.length +
    asks.length +
    cards.length +
    (agents?.handedBack ?? 0) +
    notices.filter(({ origin }) => !origin).length
  );
}

/** Some watchers start switched on, so they are no sign that the user has chosen anything. */
export function hasChosenNothing(chores: ChoreView[]): boolean {
  return chores.every(({ enabled, verb }) => !enabled || verb === 'watch');
}

export function isNewcomer({ enabled, lastRun, firstWeekEnds }: Status, chores: ChoreView[]): boolean {
  if (enabled === 0 && !lastRun) return true;
  const onlyWatchersRan = chores.every((chore) => !chore.lastRun || chore.verb === 'watch');
  return firstWeekEnds !== null && hasChosenNothing(chores) && onlyWatchersRan;
}

export function welcome({ enabled }: Status): string {
  const state =
    enabled === 0
      ? 'Nothing is switched on, and nothing'
      : `${count(enabled, 'watcher keeps', 'watchers keep')} an eye on this machine. Nothing`;
  return `${state} changes until you say so.`;
}

export function chosenInWords(chores: ChoreView[]): string {
  const chosen = chores.filter(({ enabled, verb }) => enabled && verb !== 'watch').length;
  return chosen === 0 ? 'No chore is switched on yet.' : `${count(chosen, 'chore is', 'chores are')} switched on.`;
}

export function pauseInWords({ pausedUntil }: Status, now: number): string {
  return `Paused until ${pausedUntil ? moment(Date.parse(pausedUntil), now).replace(/^today at /, '') : 'you resume'}`;
}

/** The engine's troubles, and the chore files that are broken though not switched on. */
export function troublesOf({ troubles }: Status, chores: ChoreView[]): Trouble[] {
  const broken = chores.filter((chore) => isBroken(chore) && !chore.enabled);
  const sentence = 'Its file has a mistake in it.';
  return [...troubles, ...broken.map(({ id, name, file }) => ({ chore: { id, name, file, canRun: false }, sentence }))];
}

interface Machine {
  faults: number;
  diskLow: boolean;
}

export function headline(status: Status, { faults, diskLow }: Machine, chores: ChoreView[], now: number): string {
  const needs = waitingFor(status) + faults;
  if (needs > 0) return needs === 1 ? 'One thing needs you' : `${needs} things need you`;
  if (diskLow) return 'Your disk needs room';
  if (status.paused) return pauseInWords(status, now);
  if (status.running.length > 0) return 'At work';
  if (isNewcomer(status, chores)) return 'Welcome to Aromba';
  return STATE_WORDS[troublesOf(status, chores).length > 0 ? 'needs-a-look' : 'fine'];
}

export function lastDay(runs: Run[]): string {
  const standing = runs.filter((run) => !isUndone(run));
  const sum = (figure: (run: Run) => number): number => standing.reduce((total, run) => total + figure(run), 0);
  const freed = sum(({ totals }) => totals.delete.bytes);
  const quarantined = sum(({ totals }) => standingOf(totals).quarantine.bytes);
  // A script's own move may be only a new name, so it counts as a change.
  const filed = sum(({ totals }) => (totals.changes ? 0 : standingOf(totals).move.count));
  const changes = sum(changesMade);
  const actions = [
    changes > 0 && `made ${count(changes, 'change')} to your files`,
    freed > 0 && `freed ${size(freed)}`,
    quarantined > 0 && `moved ${size(quarantined)} to quarantine`,
    filed > 0 && `filed ${count(filed, 'item')} in other folders`,
  ].filter((action) => action !== false);
  const failed = runs.filter(hasFailed).length;
  const cancelled = runs.filter((run) => run.outcome === 'cancelled').length;
  const undone = runs.length - standing.length;
  const done = standing.filter((run) => run.outcome === 'done').length;
  if (actions.length === 0 && done > 0) actions.push(`finished ${count(done, 'run')}`);

  const sentences = [
    actions.length > 0 && `In the last 24 hours Aromba ${joinWords(actions)}.`,
    failed > 0 && `${count(failed, 'run')} failed.`,
    cancelled > 0 && `${count(cancelled, 'run was', 'runs were')} cancelled.`,
    undone > 0 && `You undid ${count(undone, 'run')}.`,
  ];
  return sentences.filter(Boolean).join(' ') || 'Nothing to report from the last 24 hours.';
}
