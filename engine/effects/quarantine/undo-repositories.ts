// Undo in a repository where git has been used since the run. What was done since may rest on the run's commits, and git
// takes a second version beside one of its records for damage.

import { basename } from 'node:path';
import { tilde } from '../../common/words.ts';
import { freeBranch, isGitObject, repositoryOf } from '../../platform/files/git-records.ts';
import { PathSet } from '../../platform/files/path-set.ts';
import { lstatIfAllowed, within } from '../../platform/files/paths.ts';
import { walk } from '../../platform/files/walk.ts';
import type { Db } from '../../store/db.ts';
import { type ItemRow, type StagedDetail, saveStates } from '../../store/items.ts';
import { isAsMade } from './made.ts';

const USED = 'git has been used there since';
const UNREAD = "not all of git's records there can be read";
/** Git rewrites these for a mere look, such as an editor takes by itself. */
const PASSING = /\/(index|FETCH_HEAD)$/;
const BRANCH = /^(.*?\/\.git(?:\/modules\/.+?)?)(?<!\/logs)\/refs\/heads\/(.+)$/;

export interface Sparing {
  lines: string[];
  /** The old records that stay in quarantine, and the moves that stay made. */
  skipped: Set<number>;
  /** What the run made, and is taken away although it has been rewritten. */
  rewritten: Set<number>;
  /** The paths at which old branches come back. */
  paths: Map<number, string>;
}

export const noSparing = (): Sparing => ({ lines: [], skipped: new Set(), rewritten: new Set(), paths: new Map() });

/** `moved` if its branches or its `HEAD` cannot be put back without taking back the user's own work. */
function findUse(repository: string, rows: ItemRow[], appliedAt: number): 'none' | 'touched' | 'moved' | 'unknown' {
  const made = rows.filter(({ op, kind, path }) => op === 'create' && kind !== 'folder' && !isGitObject(path));
  const own = new Set(rows.flatMap(({ op, path }) => (op === 'create' ? path : [])));
  // The run itself has given these a later ctime.
  const handled = new Set(
    rows.flatMap(({ op, path, target }) => (op === 'attributes' ? path : op === 'move' && target) || []),
  );
  const changed = [
    ...made.filter((row) => repositoryOf(row.path) && !isAsMade(row)),
    ...rows.filter(
      ({ op, path }) =>
        op === 'quarantine' && !own.has(path) && !handled.has(path) && !isGitObject(path) && lstatIfAllowed(path),
    ),
  ];
  const isLasting = (path: string): boolean => !PASSING.test(path);
  if (changed.some(({ path }) => isLasting(path))) return 'moved';
  const unread: string[] = [];
  const found = walk([repository], {
    view: '',
    skipped: new Set([`${repository}/objects`]),
    onClosed: (path) => unread.push(path),
  });
  const newer = [...found].filter(
    ([path, stats]) =>
      stats.isFile() &&
      repositoryOf(path) &&
      !own.has(path) &&
      (handled.has(path) ? stats.mtimeMs : stats.ctimeMs) > appliedAt,
  );
  if (unread.length > 0) return 'unknown';
  const isHead = (path: string): boolean => basename(path) === 'HEAD' && !path.includes('/refs/remotes/');
  const counts = own.has(repository) ? isLasting : isHead;
  if (newer.some(([path, { mtimeMs }]) => mtimeMs > appliedAt && counts(path))) return 'moved';
  return changed.length + newer.length > 0 ? 'touched' : 'none';
}

function spareRecords(rows: ItemRow[], { skipped, paths }: Sparing): void {
  const given: string[] = [];
  for (const { id, op, path } of rows.filter(({ op, path }) => op !== 'create' && !isGitObject(path))) {
    const [, folder, branch] = (op === 'quarantine' && BRANCH.exec(path)) || [];
    if (folder === undefined || branch === undefined) skipped.add(id);
    else {
      const isFree = freeBranch(folder, branch, given) === branch;
      given.push(isFree ? branch : freeBranch(folder, `${branch}-restored`, given));
      paths.set(id, `${folder}/refs/heads/${given.at(-1)}`);
    }
  }
}

/** Notes as staying what the run made and git may now need, and returns what else the Undo must do differently. */
export function spareRepositories(db: Db, run: number, home: string): Sparing {
  const sparing = noSparing();
  const first = db.get<ItemRow>('SELECT staged FROM items WHERE run = ? ORDER BY id LIMIT 1', run);
  const { appliedAt = Number.POSITIVE_INFINITY }: StagedDetail = JSON.parse(first?.staged ?? '{}');
  const sql = `SELECT * FROM items WHERE run = ? AND op != 'dates' AND staged NOT NULL AND instr(path, '/.git')
    AND (state = 'done' OR op = 'create' AND (state = 'purged' OR state = 'restored' AND note NOT NULL))`;
  const all = db.all<ItemRow>(sql, run);
  const made = all.flatMap(({ op, path, kind }) =>
    op === 'create' && kind === 'folder' && basename(path) === '.git' ? path : [],
  );
  const grouped = Map.groupBy(all, ({ path }) => repositoryOf(path) ?? made.find((each) => within(path, each)));
  for (const [repository, rows] of grouped) {
    if (repository === undefined) continue;
    const use = lstatIfAllowed(repository) ? findUse(repository, rows, appliedAt) : 'none';
    const open = rows.filter(({ state }) => state === 'done');
    // Part of what the run took has gone for good, so all that it made stays, whether git has been used or not.
    if (rows.some(({ state }) => state === 'purged')) {
      spareRecords(open, sparing);
      sparing.lines.push(`${tilde(repository, home)}: its commits and branches stay, with any that the run made.`);
      continue;
    }
    if (use === 'none') continue;
    const creates = open.filter(({ op }) => op === 'create');
    // A repository or a submodule that the run made goes whole.
    const stores = new PathSet(creates.flatMap(({ path }) => (basename(path) === 'objects' ? path : [])));
    const objects = creates.filter(({ path }) => isGitObject(path) && !stores.covers(path));
    const isSpared = use !== 'touched';
    const why = use === 'unknown' ? UNREAD : USED;
    const staying = isSpared ? creates : objects;
    saveStates(
      db,
      staying.map((row) => ({ ...row, state: 'restored', note: `${why}, so it stays` })),
    );
    for (const { id, op, path } of open)
      if (op === 'quarantine' && isGitObject(path) && lstatIfAllowed(path)?.isFile()) sparing.skipped.add(id);
    const where = tilde(repository, home);
    if (isSpared) {
      spareRecords(open, sparing);
      sparing.lines.push(`${where}: ${why}, so its commits and branches stay, with any that the run made.`);
      continue;
    }
    for (const row of creates.filter((each) => each.kind === 'file' && PASSING.test(each.path) && !isAsMade(each))) {
      sparing.rewritten.add(row.id);
      if (basename(row.path) === 'index')
        sparing.lines.push(
          `${where}: what you may have staged since is no longer staged. That index is in quarantine.`,
        );
    }
  }
  return sparing;
}
