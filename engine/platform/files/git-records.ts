// Where git keeps its records, and which names it has given to branches.

import { readFileSync } from 'node:fs';
import { lstatIfAllowed } from './paths.ts';
import { raw } from './raw.ts';

/** Hooks and configuration are files like any other. */
const RECORD = /^(.*?\/\.git)\/(?!(hooks|info|config)(\/|$))/;
const OBJECT = /\/\.git\/(modules\/.+\/)?(lfs\/)?objects\/([0-9a-f]{2}|pack)(\/|$)/;

/** The `.git` folder of which this path is a record. */
export const repositoryOf = (path: string): string | undefined => RECORD.exec(path)?.[1];

/** Its name follows from its content, so one more never does harm. The folders that hold such files count too. */
export const isGitObject = (path: string): boolean => OBJECT.test(path);

/** Empty if there is no such file. */
export const readGitRecord = (path: string): string =>
  lstatIfAllowed(path)?.isFile() ? readFileSync(raw(path), 'utf8') : '';

/** A branch that git has packed has no file of its own. By name, the commit of each. */
export function readPackedBranches(file: string): Map<string, string> {
  const lines = readGitRecord(file).matchAll(/^([0-9a-f]+) refs\/heads\/(.+)$/gm);
  return new Map([...lines].map(([, commit = '', name = '']) => [name, commit]));
}

/** `wanted`, or a name like it, that a new branch can have. No branch can be a folder of another, or of one in `given`. */
export function freeBranch(repository: string, wanted: string, given: string[] = []): string {
  const names = [...readPackedBranches(`${repository}/packed-refs`).keys(), ...given];
  const loose = (name: string) => lstatIfAllowed(`${repository}/refs/heads/${name}`);
  const above = [...wanted.matchAll(/\//g)].map(({ index }) => wanted.slice(0, index));
  const isBlocked = above.some((name) => names.includes(name) || loose(name)?.isDirectory() === false);
  const stem = isBlocked ? wanted.replaceAll('/', '-') : wanted;
  for (let n = 1; ; n++) {
    const name = n > 1 ? `${stem}-${n}` : stem;
    if (!loose(name) && !names.some((each) => `${each}/`.startsWith(`${name}/`))) return name;
  }
}
