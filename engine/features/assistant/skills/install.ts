// Adds and removes skills. One is first copied aside and shown, and that very copy is then installed.

import { isUtf8 } from 'node:buffer';
import { mkdirSync, mkdtempSync, readFileSync, readlinkSync } from 'node:fs';
import { basename, dirname, extname, isAbsolute, join, resolve } from 'node:path';
import { isChoreFile } from '../../../catalog/file.ts';
import type { FetchedSkill } from '../../../common/contract/tool-views.ts';
import { causeOf, isSystemError, Refusal } from '../../../common/errors.ts';
import { MINUTE } from '../../../common/time.ts';
import { joinWords, shorten, tilde } from '../../../common/words.ts';
import { foldName, moveAnywhere } from '../../../platform/files/move.ts';
import { canonical, lstatIfAllowed, namesIfAny, within } from '../../../platform/files/paths.ts';
import { raw } from '../../../platform/files/raw.ts';
import { removeTree } from '../../../platform/files/remove.ts';
import { runsFolder } from '../../../platform/host/folders.ts';
import type { Host } from '../../../platform/host/host.ts';
import { complaintOf, runOutside } from '../../../platform/host/program.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { forgetChore, refuseWhileRunning, removedPath } from '../../library/library.ts';
import { copySkill, isProgram, listSkillFiles } from './files.ts';
import { forgetGrant } from './grants.ts';
import type { SkillPlace } from './skills.ts';
import { describeSkill, skillFileIn, skillNamed } from './skills.ts';

type Deps = Pick<RunDeps, 'host' | 'db' | 'changed' | 'catalog' | 'refreshChores' | 'active'>;

const CLONE_TIME = 2 * MINUTE;
const SHOWN = { bytes: 100_000, total: 2_000_000 };
const GIT_ADDRESS = /^(https:\/\/|ssh:\/\/|file:\/\/|\w[\w.-]*@\w[\w.-]*:)/;
const TOKEN = /^skill-\w+$/;

export function checkSkillName(name: string): void {
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,63}$/u.test(name))
    throw new Refusal(
      `A skill's name is up to 64 letters, digits, blanks, ".", "-" and "_", not "${shorten(name, 80)}".`,
    );
}

/** No hook, submodule or large-file filter of the repository's is run. */
async function clone(host: Host, address: string, into: string): Promise<void> {
  if (URL.parse(address)?.password)
    throw new Refusal("The address must hold no password. Leave that to git's own credential helper.");
  const command = ['git', '-c', 'core.hooksPath=/dev/null', 'clone', '--quiet', '--depth=1', '--', address, into];
  const env = { GIT_TERMINAL_PROMPT: '0', GIT_LFS_SKIP_SMUDGE: '1', GIT_ALLOW_PROTOCOL: 'https:ssh:file' };
  const ran = await runOutside(host, command, { timeout: CLONE_TIME, bytes: 100_000, env });
  if (ran.status !== 0) throw new Refusal(`git could not fetch it: ${shorten(complaintOf(ran), 400)}.`);
}

/** The folder to copy, and the name that the skill gets. */
async function locate(host: Host, from: string, scratch: string): Promise<SkillPlace> {
  if (from.startsWith('/')) {
    const folder = /\/skill\.md$/i.test(from) ? dirname(from) : resolve(from);
    if (!lstatIfAllowed(canonical(folder))?.isDirectory())
      throw new Refusal(`${tilde(folder, host.home)} is not a folder.`);
    return { name: basename(folder), folder };
  }
  if (!GIT_ADDRESS.test(from))
    throw new Refusal(`A skill comes from a folder, or a git address with https or ssh, not "${shorten(from, 80)}".`);
  const [address = '', inner = ''] = from.split('#');
  const top = join(scratch, 'clone');
  await clone(host, address, top);
  const folder = canonical(join(top, inner));
  if (!within(folder, canonical(top)) || !lstatIfAllowed(folder)?.isDirectory())
    throw new Refusal(`That repository has no folder "${shorten(inner, 80)}".`);
  return { name: basename(inner) || basename(address.replace(/.*:/, '')).replace(/\.git$/, ''), folder };
}

function refuseUnlessSkill(folder: string): void {
  if (skillFileIn(folder)) return;
  const inside = (parent: string): string[] =>
    lstatIfAllowed(join(folder, parent))?.isDirectory()
      ? namesIfAny(join(folder, parent)).map((name) => join(parent, name))
      : [];
  const found = [...inside(''), ...inside('skills')].filter((path) => skillFileIn(join(folder, path))).slice(0, 20);
  const advice = ` There are skills in ${joinWords(found)}. Name one of those folders, after a "#" in a git address.`;
  throw new Refusal(`It has no SKILL.md, so it is not a skill.${found.length > 0 ? advice : ''}`);
}

function describeFiles(folder: string): FetchedSkill['files'] {
  let room = SHOWN.total;
  return listSkillFiles(folder).map(({ path, stats }) => {
    const file = join(folder, path);
    if (stats.isSymbolicLink()) {
      const target = readlinkSync(raw(file));
      if (isAbsolute(target) || !lstatIfAllowed(canonical(file)) || !within(canonical(file), canonical(folder)))
        throw new Refusal(`Its ${path} is a link that leads out of the skill, or nowhere.`);
      if (within(path, 'chores') && lstatIfAllowed(canonical(file))?.isDirectory())
        throw new Refusal(`Its ${path} is a link to a folder, which would hide which chores it brings.`);
      return { path, bytes: 0, isProgram: false, text: `A link to ${target}` };
    }
    const bytes = stats.size <= Math.min(SHOWN.bytes, room) ? readFileSync(raw(file)) : undefined;
    const text = bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : null;
    room -= text?.length ?? 0;
    return { path, bytes: stats.size, isProgram: isProgram(stats), text };
  });
}

/** The ids of the chores that it brings. Between two skills an id goes by their names, so this one could take another's. */
function choresIn({ catalog, refreshChores }: Deps, folder: string): string[] {
  const ids = listSkillFiles(folder).flatMap(({ path }) =>
    path.startsWith('chores/') && isChoreFile(basename(path)) ? basename(path, extname(path)) : [],
  );
  refreshChores();
  const taken = ids.find((id) => catalog.get(id)?.source === 'skill');
  if (taken)
    throw new Refusal(`Another skill has a chore "${taken}" too. Remove that skill first, or rename the chore.`);
  return ids;
}

function placeFor({ folders }: Host, name: string): string {
  const shelf = join(folders.config, 'skills');
  if (namesIfAny(shelf).some((each) => foldName(each) === foldName(name)))
    throw new Refusal(`There is already a skill "${name}". Remove that one first.`);
  return join(shelf, name);
}

/** The copy lies among the folders of runs, which the next start clears. */
export async function fetchSkill(deps: Deps, from: string): Promise<FetchedSkill> {
  const { host } = deps;
  mkdirSync(runsFolder(host.folders), { recursive: true, mode: 0o700 });
  const scratch = mkdtempSync(join(runsFolder(host.folders), 'skill-'));
  try {
    const { name, folder } = await locate(host, from, scratch);
    checkSkillName(name);
    refuseUnlessSkill(folder);
    placeFor(host, name);
    const copy = join(scratch, 'copy', name);
    await copySkill(folder, copy);
    removeTree(join(scratch, 'clone'));
    const files = describeFiles(copy);
    const chores = choresIn(deps, copy);
    return { token: basename(scratch), name, description: await describeSkill(copy), files, chores };
  } catch (error) {
    removeTree(scratch);
    throw isSystemError(error) ? new Refusal(`It cannot be copied: ${causeOf(error)}.`, { cause: error }) : error;
  }
}

function scratchOf({ folders }: Host, token: string): string {
  if (!TOKEN.test(token)) throw new Refusal('That names no skill that was fetched.');
  return join(runsFolder(folders), token);
}

export const dropFetchedSkill = ({ host }: Deps, token: string): void => removeTree(scratchOf(host, token));

export function installSkill(deps: RunDeps, token: string): SkillPlace {
  const copies = join(scratchOf(deps.host, token), 'copy');
  const [name] = namesIfAny(copies);
  if (name === undefined) throw new Refusal('That copy is no longer there. Fetch the skill again.');
  const skill = { name, folder: placeFor(deps.host, name) };
  // A chore that was deleted by hand has left its choices, and may have been switched on.
  for (const id of choresIn(deps, join(copies, name))) if (!deps.catalog.get(id)) forgetChore(deps, id);
  mkdirSync(dirname(skill.folder), { recursive: true, mode: 0o700 });
  moveAnywhere(join(copies, name), skill.folder);
  dropFetchedSkill(deps, token);
  forgetGrant(deps.db, skill);
  deps.refreshChores();
  deps.changed();
  return skill;
}

/** Its folder goes among the files that were taken out. Returns where that is. */
export function setSkillAside(deps: Deps, { folder }: SkillPlace): string {
  const target = removedPath(deps.host, folder);
  mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  moveAnywhere(folder, target);
  return target;
}

export function removeSkill(deps: RunDeps, area: string, name: string): { movedTo: string } {
  const skill = skillNamed(deps.host, area, name);
  deps.refreshChores();
  const chores = deps.catalog.all().filter(({ path }) => within(path, skill.folder));
  for (const { id, definition } of chores) {
    if (definition !== undefined) throw new Refusal(`${id} is an instance of one of its chores. Remove that first.`);
    refuseWhileRunning(deps, id, id);
  }
  const own = chores.filter((file) => deps.catalog.get(file.id) === file);
  const movedTo = setSkillAside(deps, skill);
  forgetGrant(deps.db, skill);
  for (const { id } of own) forgetChore(deps, id);
  deps.refreshChores();
  deps.changed();
  return { movedTo };
}
