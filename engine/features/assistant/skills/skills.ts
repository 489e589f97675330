// A skill is a folder with a SKILL.md. The model is told only its name and description, until it asks for more.

import { join } from 'node:path';
import type { Skill } from '../../../common/contract/assistant-views.ts';
import { messageOf, Refusal } from '../../../common/errors.ts';
import { joinWords, shorten } from '../../../common/words.ts';
import { canonical, lstatIfAllowed, namesIfAny } from '../../../platform/files/paths.ts';
import { readText } from '../../../platform/files/text.ts';
import type { Host } from '../../../platform/host/host.ts';
import { areaFolder, areaNamed } from '../areas.ts';

export type SkillPlace = Pick<Skill, 'name' | 'folder'>;

const SKILL_BYTES = 100_000;
const MOST_SKILLS = 100;

export function skillFileIn(folder: string): string | undefined {
  if (!lstatIfAllowed(canonical(folder))?.isDirectory()) return undefined;
  const name = namesIfAny(folder).find((each) => each.toLowerCase() === 'skill.md');
  return name && join(folder, name);
}

export function readSkill({ folder }: Pick<Skill, 'folder'>): string {
  return readText(skillFileIn(folder) ?? join(folder, 'SKILL.md'), SKILL_BYTES);
}

async function readDescription(frontMatter: string): Promise<string | undefined> {
  const { isMap, isNode, isScalar, parseDocument } = await import('yaml');
  const { contents } = parseDocument(frontMatter, { schema: 'failsafe' });
  const value = isMap(contents) && contents.items.find(({ key }) => /^description$/i.test(String(key)))?.value;
  if (isScalar(value)) return String(value.value);
  // A sentence with a colon in it and no quotes is a map to YAML, and is taken as it is written.
  return isNode(value) ? frontMatter.slice(value.range[0]).split('\n')[0] : undefined;
}

/** The `description` of a skill's front matter, or else its first line of prose. */
export async function describeSkill(folder: string): Promise<string> {
  try {
    const [, front = '', body = ''] = /^\s*(?:---+[ \t]*\n(.*?)\n---+)?(.*)$/s.exec(readSkill({ folder })) ?? [];
    const text = (await readDescription(front)) ?? body.split('\n').find((line) => /^[^#\s]/.test(line)) ?? '';
    return shorten(text.replace(/\s+/g, ' ').trim(), 300);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return `Its SKILL.md cannot be used: ${messageOf(error)}.`;
  }
}

/** An area's own skills, and those of every area. Of two with one name, the area's counts. */
export function findSkills(host: Host, area: string): SkillPlace[] {
  const shelves = [host.folders.config, areaFolder(host, areaNamed(host, area))].map((folder) =>
    join(folder, 'skills'),
  );
  const found = shelves.flatMap((shelf) => namesIfAny(shelf).map((name) => [name, join(shelf, name)] as const));
  return [...new Map(found.filter(([name, folder]) => !name.startsWith('.') && skillFileIn(folder)))]
    .sort(([a], [b]) => a.localeCompare(b, 'en'))
    .slice(0, MOST_SKILLS)
    .map(([name, folder]) => ({ name, folder }));
}

export function listSkills(host: Host, area: string): Promise<Skill[]> {
  return Promise.all(
    findSkills(host, area).map(async ({ name, folder }) => ({
      name,
      folder,
      description: await describeSkill(folder),
    })),
  );
}

export function skillNamed(host: Host, area: string, name: string): SkillPlace {
  const skills = findSkills(host, area);
  const skill = skills.find((each) => each.name === name);
  if (skill) return skill;
  throw new Refusal(
    `There is no skill "${shorten(name, 80)}". There ${skills.length > 0 ? `are ${joinWords(skills.map((each) => each.name))}` : 'are none'}.`,
  );
}
