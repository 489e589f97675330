import { purge } from '../quarantine/purge.ts';
import { recover } from '../quarantine/recover.ts';
import { restore } from '../quarantine/restore.ts';
import { settleRun } from '../quarantine/settle.ts';
import { carryOutPlan } from '../warden/warden.ts';

/** Everything that walks or moves many files. */
export const jobs = { plan: carryOutPlan, settle: settleRun, restore, purge, recover };
