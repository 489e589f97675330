// The files of a skill, within its limits.

import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { readFileSync, readlinkSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Refusal } from '../../../common/errors.ts';
import { size } from '../../../common/words.ts';
import { lstatIfExists, namesIn, realPath } from '../../../platform/files/paths.ts';
import { raw } from '../../../platform/files/raw.ts';

const MOST = { bytes: 20_000_000, files: 2000 };

export interface SkillFile {
  /** From the skill's folder. */
  path: string;
  stats: Stats;
}

const tooLarge = (): Refusal =>
  new Refusal(`A skill may have at most ${size(MOST.bytes)} and ${MOST.files.toLocaleString('en')} files.`);

const counts = (name: string, stats: Stats | undefined): stats is Stats =>
  name !== '.git' && Boolean(stats?.isFile() || stats?.isDirectory() || stats?.isSymbolicLink());

/** Its files and links, in order, with nothing of git's. */
export function listSkillFiles(folder: string): SkillFile[] {
  const [files, pending, taken] = [[] as SkillFile[], [''], { bytes: 0, files: 0 }];
  for (const inner of pending) {
    for (const name of namesIn(join(folder, inner)).sort()) {
      const [path, stats] = [join(inner, name), lstatIfExists(join(folder, inner, name))];
      if (!counts(name, stats)) continue;
      taken.bytes += stats.size;
      if (taken.bytes > MOST.bytes || ++taken.files > MOST.files) throw tooLarge();
      if (stats.isDirectory()) pending.push(path);
      else files.push({ path, stats });
    }
  }
  return files;
}

/** Its links stay links. */
export function copySkill(from: string, to: string): Promise<void> {
  const folder = realPath(from);
  listSkillFiles(folder);
  const filter = (path: string): boolean => counts(basename(path), lstatIfExists(path));
  return cp(folder, to, { recursive: true, verbatimSymlinks: true, filter });
}

export const isProgram = ({ mode }: Stats): boolean => (mode & 0o111) !== 0;

/** It changes with any file's name, content or right to run. What a Mac's Finder leaves behind does not count. */
export function digestOf(folder: string): string {
  const sum = createHash('sha256');
  for (const { path, stats } of listSkillFiles(folder).filter((file) => basename(file.path) !== '.DS_Store')) {
    const file = raw(join(folder, path));
    const content = stats.isFile() ? readFileSync(file) : readlinkSync(file, 'buffer');
    sum.update(JSON.stringify([path, stats.isFile(), isProgram(stats), content.length])).update(content);
  }
  return sum.digest('hex');
}
