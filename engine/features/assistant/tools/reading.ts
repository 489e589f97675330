// Tools that only read what the engine knows.

import { z } from 'zod';
import { LIST_CHORES } from './chore-list.ts';
import { limit, limited } from './limit.ts';
import { READ_MANUAL } from './manual.ts';
import { number, tool, words } from './tool.ts';

const LISTED = 25;

const rounded = (value: number): number => Number(value.toPrecision(3));

export const READING = {
  list_chores: LIST_CHORES,

  read_chore: tool(
    "Gives a chore's settings and its whole text.",
    { id: words },
    ({ id }) => `Read the chore ${id}`,
    (facade, { id }) => {
      const { text, path } = facade.readChoreFile(id);
      const { enabled, safety, because, trigger, next, params, problems, obstacle } =
        facade.listChores().find(({ file }) => file === path) ?? {};
      const values = Object.fromEntries(params?.map(({ key, value }) => [key, value]) ?? []);
      return `${JSON.stringify({ enabled, safety, because, trigger, next, params: values, problems, obstacle })}\n\n${text}`;
    },
  ),

  list_receipts: tool(
    'Lists the newest runs. Each filter is optional.',
    {
      chore: words.optional(),
      search: words.optional(),
      only: z.enum(['all', 'failed', 'changed', 'waited']).optional(),
      limit,
    },
    () => 'List receipts',
    async (facade, { chore, search = '', only = 'all', limit }) => {
      const runs = await facade.searchRuns({
        chore: chore || undefined,
        search: search.slice(0, 500),
        only,
        limit: limited(limit, LISTED),
        routine: false,
      });
      return (
        runs.map((run) => `run ${run.id}, ${run.chore}, ${run.startedAt}, ${run.outcome}: ${run.summary}`).join('\n') ||
        'None.'
      );
    },
  ),

  read_run: tool(
    "Gives a run's receipt, output, changes and, for a flow, its tasks.",
    { id: number },
    ({ id }) => `Read run ${id}`,
    (facade, { id }) => facade.readRun(id),
  ),

  list_alerts: tool(
    'Lists the newest alerts of the watchers. Each filter is optional.',
    { chore: words.optional(), limit },
    () => 'List alerts',
    (facade, input) =>
      facade
        .listAlerts(limited(input.limit, LISTED), input.chore || undefined)
        .map(({ id, chore, at, level, state, text, why, run }) => ({
          id,
          chore,
          at,
          level,
          state,
          text,
          why,
          run,
        })),
  ),

  read_metrics: tool(
    "Gives what the watchers measure. With a watcher's id, also its readings of the last week, oldest first.",
    { chore: words.optional() },
    ({ chore }) => `Read the measurements${chore ? ` of ${chore}` : ''}`,
    (facade, { chore }) =>
      facade
        .listWatchers()
        .filter((watcher) => !chore || watcher.chore === chore)
        .flatMap((watcher) =>
          watcher.metrics.map(({ label, value, unit, at, line, normal, caption, recent }) => ({
            chore: watcher.chore,
            label,
            value,
            unit,
            at,
            line,
            usual: normal?.usual,
            caption,
            week: chore ? recent.map(rounded) : undefined,
          })),
        ),
  ),

  read_manual: READ_MANUAL,
};
