// A skill that the assistant writes or changes. It lives only in its card, until the user accepts that.

import { chmodSync, mkdirSync, mkdtempSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CardView, Proposal } from '../../../common/contract/assistant-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { withoutSecrets } from '../../../common/secret-forms.ts';
import { hasHiddenCharacters, size, tilde } from '../../../common/words.ts';
import { compareLines } from '../../../platform/files/changed-lines.ts';
import { foldName } from '../../../platform/files/move.ts';
import { ancestors, lstatIfExists, realPath, within } from '../../../platform/files/paths.ts';
import { removeTree } from '../../../platform/files/remove.ts';
import { readText } from '../../../platform/files/text.ts';
import { HIDDEN } from '../../../platform/secrets/hide.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { areaFolder } from '../areas.ts';
import type { DraftFile } from '../facade/types.ts';
import { knownKeys } from '../model/key.ts';
import { copySkill, digestOf } from './files.ts';
import { endGrant, grantOf } from './grants.ts';
import { checkSkillName, setSkillAside } from './install.ts';
import type { SkillPlace } from './skills.ts';
import { findSkills } from './skills.ts';

/** The user has to be able to read all of it. */
const DRAFT = { bytes: 40_000, files: 20 };
const PATH = /^[\w][\w.-]{0,59}(\/[\w][\w.-]{0,59}){0,3}$/;

function checkFiles(deps: RunDeps, files: DraftFile[]): void {
  if (files.length > DRAFT.files || Buffer.byteLength(files.map(({ text }) => text).join('')) > DRAFT.bytes)
    throw new Refusal(`A draft of a skill may have at most ${DRAFT.files} files, and ${size(DRAFT.bytes)} in all.`);
  const names = files.map(({ path }) => path.toLowerCase());
  for (const [at, { path, text }] of files.entries()) {
    if (!PATH.test(path) || /^chores(\/|$)/i.test(path))
      throw new Refusal(`A path is one inside the skill, such as SKILL.md or scripts/run.sh, and not in chores/.`);
    if (names.some((name, other) => other !== at && within(name, path.toLowerCase())))
      throw new Refusal(`${path} is given twice, or as both a file and a folder.`);
    if (hasHiddenCharacters(text)) throw new Refusal('A draft must hold no control characters or direction marks.');
    if (text.includes(HIDDEN) || withoutSecrets(text, knownKeys(deps)) !== text)
      throw new Refusal('A skill must hold no secret. Read it from a variable, which the user can grant.');
  }
}

/** What a file of the skill holds now. A link on its way could lead a write out of the skill. */
function textNow(folder: string, path: string): string {
  const file = join(folder, path);
  const isUnderFile = ancestors(file).some((each) => lstatIfExists(each)?.isDirectory() === false);
  if (isUnderFile || lstatIfExists(file)?.isFile() === false)
    throw new Refusal(`${path} is not a plain file in that skill.`);
  return lstatIfExists(file) ? readText(file, DRAFT.bytes) : '';
}

const findSkill = ({ host }: RunDeps, area: string, name: string): SkillPlace | undefined =>
  findSkills(host, area).find((each) => foldName(each.name) === foldName(name));

export function draftSkill(deps: RunDeps, area: string, given: string, files: DraftFile[]): Proposal {
  checkSkillName(given);
  checkFiles(deps, files);
  const old = findSkill(deps, area, given);
  const name = old?.name ?? given;
  if (old && lstatIfExists(old.folder)?.isSymbolicLink())
    throw new Refusal(`${name} is a link to a folder of the user's. Change the files there.`);
  if (!old && !files.some(({ path }) => path === 'SKILL.md')) throw new Refusal('A skill needs a SKILL.md.');
  const difference = files.flatMap(({ path, text }) => {
    const lines = compareLines(old ? textNow(realPath(old.folder), path) : '', text);
    if (!lines) throw new Refusal(`Too much of ${path} has changed to be shown.`);
    return lines.length > 0 ? [`@${path}`, ...lines] : [];
  });
  if (difference.length === 0) throw new Refusal('That changes nothing.');
  const hasGrant = old && typeof grantOf(deps.db, old) === 'object';
  return {
    kind: 'skill',
    title: old ? `Change the skill ${name}` : `A new skill: ${name}`,
    lines: [
      old ? 'The version before it is kept.' : `It is for the area "${area}".`,
      hasGrant
        ? 'It loses the network and its secrets, until you grant them again.'
        : 'It can only read, and has no network or secrets until you grant them.',
    ],
    difference,
    area,
    skill: name,
    files,
    base: old ? digestOf(old.folder) : null,
  };
}

/** The copy of a skill has the modes that it came with, and those may be read-only. */
function writeInto(copy: string, { path, text }: DraftFile): void {
  const file = join(copy, path);
  for (const each of [file, ...ancestors(file)].filter((place) => within(place, copy))) {
    const stats = lstatIfExists(each);
    if (stats) chmodSync(each, stats.mode | 0o200);
  }
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
}

export async function saveSkill(
  deps: RunDeps,
  { area, skill: name, files, base }: CardView & { kind: 'skill' },
): Promise<string> {
  const { host } = deps;
  const old = findSkill(deps, area, name);
  const folder = old?.folder ?? join(areaFolder(host, area), 'skills', name);
  if ((old ? digestOf(folder) : null) !== base || (!old && lstatIfExists(folder)))
    throw new Refusal(`${name} has been changed since this draft was made. Ask for a new draft.`);
  mkdirSync(dirname(folder), { recursive: true, mode: 0o700 });
  const next = mkdtempSync(join(dirname(folder), '.draft-'));
  try {
    if (old) await copySkill(folder, next);
    for (const file of files) writeInto(next, file);
    const before = old ? ` The version before it is kept as ${tilde(setSkillAside(deps, old), host.home)}.` : '';
    renameSync(next, folder);
    endGrant(deps.db, { name, folder });
    deps.refreshChores();
    return `Saved as ${tilde(folder, host.home)}.${before}`;
  } finally {
    removeTree(next);
  }
}
