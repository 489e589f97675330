// The commits at which a stage's work in a repository ends: on a branch, loose or packed, in a stash, or on neither.

import { readGitRecord, readPackedBranches } from '../../platform/files/git-records.ts';
import type { Entry } from './difference.ts';

const SOURCE = /^(.*?\/\.git(?:\/modules\/.+?)?)\/(refs\/heads\/(.+)(?<!\.lock)|packed-refs|logs\/refs\/stash|HEAD)$/;
const COMMIT = /^[0-9a-f]{40,64}$/;

export interface Tip {
  /** The staged folder of its repository, which may be a submodule's. */
  folder: string;
  /** What its branch is named after. */
  branch: string;
  commit: string;
}

/** Each with the ref that leads to it. */
function readTips({ path, at }: Entry): (Tip & { ref: string })[] {
  const [, folder, file, loose] = SOURCE.exec(path) ?? [];
  if (folder === undefined) return [];
  const onBranch = (branch: string, commit: string) => ({ folder, branch, commit, ref: `refs/heads/${branch}` });
  if (file === 'packed-refs') return [...readPackedBranches(at)].map(([branch, commit]) => onBranch(branch, commit));
  const text = readGitRecord(at).trim();
  if (loose !== undefined) return [onBranch(loose, text)];
  if (file === 'HEAD') return [{ folder, branch: 'detached', commit: text, ref: 'HEAD' }];
  return text
    .split('\n')
    .map((line) => ({ folder, branch: 'stash', commit: line.split(' ')[1] ?? '', ref: 'refs/stash' }));
}

/** Of these new files. Left out is a commit that the real ref of that name has or has had. */
export function findTips(files: Entry[], real: (path: string) => string): Tip[] {
  const packed = new Map<string, Map<string, string>>();
  const isKnown = ({ folder, branch, commit, ref }: Tip & { ref: string }): boolean => {
    if (!packed.has(folder)) packed.set(folder, readPackedBranches(real(`${folder}/packed-refs`)));
    const texts = [ref, `logs/${ref}`].map((name) => readGitRecord(real(`${folder}/${name}`)));
    return packed.get(folder)?.get(branch) === commit || texts.some((text) => text.includes(commit));
  };
  return files.flatMap(readTips).filter((tip) => COMMIT.test(tip.commit) && !isKnown(tip));
}
