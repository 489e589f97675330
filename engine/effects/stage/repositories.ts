// Git's records hang together, and git takes a second version beside one of them for damage. So if git was used both on a
// stage and in the real folder, the real records stay, and the stage's commits come in on branches of their own.

import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { joinWords } from '../../common/words.ts';
import { PathSet } from '../../platform/files/path-set.ts';
import { lstatIfExists } from '../../platform/files/paths.ts';
import { raw } from '../../platform/files/raw.ts';
import type { Entry } from './difference.ts';
import type { Judgement } from './judge.ts';

/** Hooks and configuration are files like any other. */
const RECORD = /^(.*?\/\.git)\/(?!(hooks|info|config)(\/|$))/;
/** Its name follows from its content. */
const OBJECT = /\/\.git\/(modules\/.+\/)?(lfs\/)?objects\/([0-9a-f]{2}|pack)\//;
const BRANCH = /^(.*?\/\.git(?:\/modules\/.+?)?)(?<!\/logs)\/refs\/heads\/(.+)(?<!\.lock)$/;
const SUFFIX = '-aromba';

const repositoryOf = (path: string): string | undefined => RECORD.exec(path)?.[1];
const exists = (path: string): boolean => lstatIfExists(path) !== undefined;
const isNewFile = ({ origin, kind }: Entry): boolean => origin === undefined && kind !== 'folder';

/** The `.git` folders in which the user has changed a record that the stage has changed too. */
function findContested({ difference, left }: Judgement): Set<string> {
  const leaving = new PathSet(difference.removed);
  const taken = difference.entries.flatMap((entry) =>
    isNewFile(entry) && repositoryOf(entry.path) && !leaving.covers(entry.path) && exists(entry.path) ? entry.path : [],
  );
  return new Set([...left.keys(), ...taken].flatMap((path) => (OBJECT.test(path) ? [] : (repositoryOf(path) ?? []))));
}

/** A branch that git has packed has no file of its own. */
function freeBranch(repository: string, branch: string): string {
  const packedFile = `${repository}/packed-refs`;
  const packed = lstatIfExists(packedFile)?.isFile() ? readFileSync(raw(packedFile), 'utf8') : '';
  for (let n = 1; ; n++) {
    const name = `${branch}${SUFFIX}${n > 1 ? `-${n}` : ''}`;
    if (!exists(`${repository}/refs/heads/${name}`) && !packed.includes(` refs/heads/${name}\n`)) return name;
  }
}

export function keepRepositoriesSound(judgement: Judgement): Judgement {
  const { difference } = judgement;
  const contested = findContested(judgement);
  const isContested = (path: string): boolean => contested.has(repositoryOf(path) ?? '');
  const stays = ({ origin, path }: Entry): boolean => isContested(path) && isContested(origin ?? path);
  const removed = difference.removed.filter((origin) => !isContested(origin));
  const leaving = new PathSet(removed);
  const branches: { repository: string | undefined; name: string }[] = [];
  const kept = difference.entries.flatMap((entry): Entry | [] => {
    const { path, kind } = entry;
    if (isNewFile(entry) && OBJECT.test(path)) return exists(path) && !leaving.covers(path) ? [] : entry;
    if (!stays(entry) || kind === 'folder') return entry;
    const [, repository, branch] = (isNewFile(entry) && BRANCH.exec(path)) || [];
    if (repository === undefined || branch === undefined) return [];
    const name = freeBranch(repository, branch);
    branches.push({ repository: repositoryOf(path), name });
    return { ...entry, name: basename(name), replaces: undefined };
  });
  const needed = new PathSet(kept.flatMap((entry) => (entry.kind === 'folder' && stays(entry) ? [] : entry.path)));
  const entries = kept.filter((entry) => entry.kind !== 'folder' || !stays(entry) || needed.heldBy(entry.path));
  const notes = [...contested].map((repository): [string, string] => {
    const names = branches.flatMap((each) => (each.repository === repository ? `the branch ${each.name}` : []));
    const added = names.length > 0 ? `, so it only gets the new commits, on ${joinWords(names)}` : '';
    return [repository, `git was used there during the run${added}`];
  });
  return {
    ...judgement,
    difference: { ...difference, entries, removed },
    left: new Map([...notes, ...[...judgement.left].filter(([path]) => !isContested(path))]),
  };
}
