import { RUNS_AND_WATCHERS } from './migrations/1-runs-and-watchers.ts';
import { FLOWS_AND_ASSISTANT } from './migrations/2-flows-and-assistant.ts';
import { PREVIEW_PAGES } from './migrations/3-preview-pages.ts';
import { GUARDS } from './migrations/4-guards.ts';
import { DELIVERIES_AND_RUN_STATES } from './migrations/5-deliveries-and-run-states.ts';
import { STAGES } from './migrations/6-stages.ts';
import { INSTANCES_AND_FOLDERS } from './migrations/7-instances-and-folders.ts';
import { CHANNELS } from './migrations/8-channels.ts';
import { DECISIONS } from './migrations/9-decisions.ts';
import { ASSISTANT_TOOLS } from './migrations/10-assistant-tools.ts';
import { AGENTS } from './migrations/11-agents.ts';

/**
 * Each entry takes the schema up by one version. An entry is never edited: add another, and a fixture (test/store).
 * Times are milliseconds since 1970. A `steady` time is read from the clock that cannot jump (see `steady.ts`).
 */
export const MIGRATIONS: readonly string[] = [
  RUNS_AND_WATCHERS,
  FLOWS_AND_ASSISTANT,
  PREVIEW_PAGES,
  GUARDS,
  DELIVERIES_AND_RUN_STATES,
  STAGES,
  INSTANCES_AND_FOLDERS,
  CHANNELS,
  DECISIONS,
  ASSISTANT_TOOLS,
  AGENTS,
];
