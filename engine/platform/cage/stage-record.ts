// The engine's side of the mover's record. A stage can outlast a restart, after which its drives may have other numbers.

import { appendFileSync, readFileSync, truncateSync } from 'node:fs';
import { exactStatsIfExists } from '../files/metadata.ts';
import { lstatIfExists } from '../files/paths.ts';
import type { Layers } from './cage.ts';
import { type Claim, type Numbering, parseClaims, recordFile } from './mover/setup.ts';

/** Without a last line that was cut short. */
function wholeLines({ path }: Layers): Buffer {
  const record = lstatIfExists(recordFile(path)) ? readFileSync(recordFile(path)) : Buffer.alloc(0);
  return record.subarray(0, record.lastIndexOf('\n') + 1);
}

function numberingLine({ layers }: Layers): string {
  const numbering: Numbering = { devices: layers.map(({ upper }) => exactStatsIfExists(upper)?.dev.toString() ?? '') };
  return `${JSON.stringify(numbering)}\n`;
}

/** Before each start of the mover. */
export function prepareRecord(stage: Layers): void {
  const { length } = wholeLines(stage);
  if (lstatIfExists(recordFile(stage.path))) truncateSync(recordFile(stage.path), length);
  appendFileSync(recordFile(stage.path), numberingLine(stage));
}

/** By the keys that their inodes have now. */
export const claimsOf = (stage: Layers): Map<string, Claim> => parseClaims(wholeLines(stage) + numberingLine(stage));
