import type { Unknown } from '../../common/guard-answer.ts';
import { ancestors, within } from '../files/paths.ts';

/** Lets a script move items from one touched folder into quarantine. */
export interface QuarantineMount {
  folder: string;
  /** Where, in quarantine, the folder's items belong. */
  store: string;
  /** An empty folder inside `folder` that becomes `store` once the launcher holds it open. */
  staging: string | undefined;
}

/** What one run may do, on either system. All paths are canonical and exist. All else is read-only. */
export interface Policy {
  /** The engine's files for this run. Of them only `out/` and `tmp/` are writable. */
  runFolder: string;
  /** Paths that must stay readable even where the cage would cover them, as it does /tmp. */
  visible: string[];
  writable: string[];
  /** Read-only even inside a writable path. */
  kept: string[];
  hidden: { path: string; isFolder: boolean }[];
  quarantineMounts: QuarantineMount[];
  network: boolean;
  processes: boolean;
  /** On a Mac, this opens the way to the keychain. */
  secrets: boolean;
  /** For a program that has the network and is not trusted with the user's files. */
  seclusion?: Seclusion;
}

export interface Seclusion {
  /** Folders in which nothing shows but what is `visible` or `writable`. */
  closed: string[];
  /** A folder of its own to write in, which outlasts the run. */
  home: string;
}

/** How to start the launcher under a policy. */
export interface Enclosure {
  /** The words that go before the launcher's command. */
  command: string[];
  /** The run's folder as the script sees it. */
  inside: string;
  /** For each quarantine mount, where the script finds its store. */
  quarantinePaths: string[];
  /** Where a secluded program finds its home. */
  home?: string | undefined;
  /** Set if the command reads a system-call filter from one descriptor and reports its first process on another. */
  filter?: Buffer;
}

export type Health = { ok: true; detail: string } | { ok: false; detail: string; fix: string };

/** One touched path of a stage. */
export interface Layer {
  root: string;
  /** What the script has written there: an overlay's upper folder, or the copy of a file. */
  upper: string;
  /** The overlay's scratch folder. A file has none. */
  work: string | undefined;
  /** The same for paths between which a move is a rename. */
  drive: string;
}

export interface Layers {
  /** The folder that holds them. */
  path: string;
  layers: Layer[];
}

/** A way to lay overlays over the touched paths, so that all writes to them go elsewhere. */
export interface Overlays {
  /** The program that makes them. */
  name: string;
  /** `descriptors` are those that the launcher must inherit. */
  enclose(policy: Policy, stage: Layers, descriptors: number[]): Enclosure;
}

export interface Cage {
  check(): Promise<Health>;
  /** Whether a quarantine mount needs, and can use, a staging folder for `mv` to be a rename. */
  wantsStaging(): Promise<boolean>;
  enclose(policy: Policy): Enclosure;
  /** The way that works for a command with this PATH, or why none does. Absent where the system has no overlays. */
  overlays?(path: string): Promise<Overlays | Unknown>;
  /** The words to put before a command so that it sees every drive read-only. Absent where the system has no way. */
  readOnlyView?(): string[];
}

/** The descriptors that the launcher and the cage are given. */
export const FD = { control: 3, filter: 4, status: 5, firstStaging: 100 };

/** The writable folders above kept and hidden paths. Renaming one would carry a path out from under its protection. */
export function pinnedFolders({ writable, kept, hidden }: Policy): string[] {
  const above = [...kept, ...hidden.map((each) => each.path)].flatMap(ancestors);
  return [...new Set(above)].filter((folder) => writable.some((root) => within(folder, root)));
}

/** For `allow: all`, which the user approves knowing that there is no cage. Nothing falls back to this. */
export function withoutCage(policy: Policy): Enclosure {
  return {
    command: [],
    inside: policy.runFolder,
    quarantinePaths: policy.quarantineMounts.map((mount) => mount.store),
  };
}
