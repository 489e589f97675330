// What the engine and the mover tell each other.
//
// An overlay copies a file in order to move it, and cannot move a folder at all. So on a stage the script runs under the
// mover, which is told of each system call that matters. It moves a file by putting a stand-in in the new place: a sparse
// file of the same size, mode and date. It fills a stand-in only when something opens it. Afterwards the Warden renames the
// original. The mover lives in the cage, and has no more rights than the script.

/** The mover's files, as the cage shows them. */
export const MOVER_FOLDER = '/run/aromba-stage';
export const MOVER_PATHS = {
  setup: `${MOVER_FOLDER}/setup.json`,
  record: `${MOVER_FOLDER}/record`,
  /** The cage's own processes, whatever its /proc shows. */
  proc: `${MOVER_FOLDER}/proc`,
  /** The real files, read-only, each under its own path. */
  originals: `${MOVER_FOLDER}/originals`,
};

export const recordFile = (stage: string): string => `${stage}/record`;

/** A file of this name was about to become a stand-in when the run was stopped. */
export const UNFINISHED = '.aromba-stand-in';

/** A folder that the script can write to. */
export interface Place {
  path: string;
  /** Where what is written there can be seen alone. For a plain folder, that is `path`. */
  upper: string;
  /** The same for places between which a real move would be a rename. */
  drive: string;
}

export interface MoverSetup {
  places: Place[];
  /** Kept and hidden paths. */
  closed: string[];
}

/** Says that an inode on the stage began as one of the user's files. The record has a line of JSON for each change of one. */
export interface Claim {
  /** See `inodeKey`. */
  inode: string;
  /** Null once the inode has been removed. */
  origin: string | null;
  /** The original's other names. */
  aliases?: string[];
  /** Only a `filled` one has content of its own, which may have been changed since. */
  state: 'empty' | 'filling' | 'filled';
  length: number;
}

export const inodeKey = ({ dev, ino }: { dev: bigint; ino: bigint }): string => `${dev}:${ino}`;

/** A line of the record that says which device each layer has from there on. */
export interface Numbering {
  devices: string[];
}

function renumbered(claims: Map<string, Claim>, before: string[], now: string[]): Map<string, Claim> {
  return new Map(
    [...claims.values()].map((claim) => {
      const inode = claim.inode.replace(/^\d+/, (device) => now[before.indexOf(device)] || device);
      return [inode, { ...claim, inode }];
    }),
  );
}

/** The claims that stand, by inode. A last line with no end was cut short before it counted. */
export function parseClaims(record: string): Map<string, Claim> {
  let claims = new Map<string, Claim>();
  let devices: string[] = [];
  for (const line of record.split('\n').slice(0, -1)) {
    const noted: Claim | Numbering = JSON.parse(line);
    if ('devices' in noted) [claims, devices] = [renumbered(claims, devices, noted.devices), noted.devices];
    else if (noted.origin === null) claims.delete(noted.inode);
    else claims.set(noted.inode, noted);
  }
  return claims;
}
