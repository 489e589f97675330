// Git's records hang together, and git takes a second version beside one of them for damage. So if git was used both on a
// stage and in the real folder, the real records stay, and the stage's commits come in on branches of their own.

import { writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { joinWords } from '../../common/words.ts';
import { freeBranch, isGitObject, repositoryOf } from '../../platform/files/git-records.ts';
import { PathSet } from '../../platform/files/path-set.ts';
import { ancestors, lstatIfExists, within } from '../../platform/files/paths.ts';
import { raw } from '../../platform/files/raw.ts';
import type { Entry } from './difference.ts';
import type { Judgement } from './judge.ts';
import { layerOf, type Stage } from './stage.ts';
import { findTips } from './tips.ts';

/** The `HEAD` of a submodule or a worktree, whose folder has records of its own. */
const INNER_HEAD = /\/\.git\/(modules|worktrees)\/.+\/HEAD$/;

const exists = (path: string): boolean => lstatIfExists(path) !== undefined;
const isNewFile = ({ origin, kind }: Entry): boolean => origin === undefined && kind !== 'folder';

const plainEntry = (path: string, kind: Entry['kind'], at: string, origin?: string): Entry => ({
  path,
  at,
  kind,
  bytes: 0,
  origin,
  isMoved: false,
  linkTo: undefined,
  replaces: undefined,
  metadata: {},
});

/** One `.git` folder, which the stage may have moved. */
interface Repository {
  path: string;
  origin: string;
}

const realPathOf = ({ path, origin }: Repository, staged: string): string => origin + staged.slice(path.length);

/** Adds a branch for each commit at which the stage's work ends, and returns their names. */
function addBranches(stage: Stage, repository: Repository, records: Entry[], entries: Map<string, Entry>): string[] {
  const real = (path: string): string => realPathOf(repository, path);
  const names: string[] = [];
  for (const { folder, branch, commit } of findTips(records.filter(isNewFile), real)) {
    const given = names.filter((name) => entries.has(`${folder}/refs/heads/${name}`));
    const name = freeBranch(real(folder), `${branch}-aromba`, given);
    const path = `${folder}/refs/heads/${name}`;
    const at = `${layerOf(stage, path).upper}-branch-${commit}-${entries.size}`;
    writeFileSync(raw(at), `${commit}\n`);
    for (const above of ancestors(path).toReversed()) {
      if (within(above, repository.path) && !entries.has(above))
        entries.set(above, plainEntry(above, 'folder', at, exists(real(above)) ? real(above) : undefined));
    }
    entries.set(path, plainEntry(path, 'file', at));
    names.push(name);
  }
  return names;
}

function keepSound(stage: Stage, judgement: Judgement, repository: Repository): Judgement {
  const { difference, left } = judgement;
  const real = (path: string): string => realPathOf(repository, path);
  const isOriginal = (origin: string): boolean => repositoryOf(origin) === repository.origin;
  const isRecord = ({ path, origin = real(path) }: Entry): boolean =>
    repositoryOf(path) === repository.path && isOriginal(origin);
  const records = difference.entries.filter(isRecord);
  const leaving = new PathSet(difference.removed);
  const isTaken = ({ path, origin }: Entry): boolean =>
    origin === undefined && !leaving.covers(real(path)) && exists(real(path));
  const isShared = ({ path, kind }: Entry): boolean =>
    kind === 'folder' && lstatIfExists(real(path))?.isDirectory() === true;
  const isContested =
    [...left.keys()].some((path) => isOriginal(path) && !isGitObject(path)) ||
    records.some((entry) => isTaken(entry) && !isShared(entry) && !isGitObject(entry.path));

  const inner = records.flatMap(({ path }) =>
    INNER_HEAD.test(path) && !/\/(logs|refs)\//.test(path.slice(repository.path.length)) ? dirname(path) : [],
  );
  const whole = new PathSet(inner.filter((folder) => !exists(real(folder))));
  const stays = (entry: Entry): boolean => isContested && isRecord(entry) && !whole.covers(entry.path);
  const kept = difference.entries.flatMap((entry): Entry | [] => {
    if (!isRecord(entry)) return entry;
    const { path, at, kind } = entry;
    const isThere = isContested ? entry.origin === undefined && exists(real(path)) : isTaken(entry);
    if (isThere && isShared(entry)) return plainEntry(path, kind, at, real(path));
    if (isNewFile(entry) && isGitObject(path)) return isThere ? [] : entry;
    return !stays(entry) || kind === 'folder' ? entry : [];
  });
  if (!isContested) return { ...judgement, difference: { ...difference, entries: kept } };

  const isSpare = (entry: Entry): boolean => entry.kind === 'folder' && stays(entry);
  const needed = new PathSet(kept.flatMap((entry) => (isSpare(entry) ? [] : entry.path)));
  const entries = new Map(
    kept.filter((entry) => !isSpare(entry) || needed.heldBy(entry.path)).map((entry) => [entry.path, entry]),
  );
  const names = addBranches(stage, repository, records.filter(stays), entries).map((name) => `the branch ${name}`);
  const added = names.length > 0 ? `, so it only gets the new commits, on ${joinWords(names)}` : '';
  const removed = difference.removed.filter((origin) => !isOriginal(origin));
  return {
    ...judgement,
    difference: { ...difference, entries: [...entries.values()], removed },
    left: new Map([
      [repository.origin, `git was used there during the run${added}`],
      ...[...left].filter(([path]) => !isOriginal(path)),
    ]),
  };
}

/** A repository that the stage has made comes in whole, under another name if its own is taken. */
export function keepRepositoriesSound(stage: Stage, judgement: Judgement): Judgement {
  const repositories = judgement.difference.entries.flatMap(({ path, origin, kind }) =>
    kind === 'folder' && origin !== undefined && basename(path) === '.git' ? { path, origin } : [],
  );
  return repositories.reduce((soFar, repository) => keepSound(stage, soFar, repository), judgement);
}
