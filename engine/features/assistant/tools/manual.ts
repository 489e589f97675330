// The manual, a section at a time, in parts that fit the model's window.

import { z } from 'zod';
import { Refusal } from '../../../common/errors.ts';
import { count, shorten } from '../../../common/words.ts';
import { number, tool, words } from './tool.ts';

/** Room for the line that names the next part. */
const LAST_LINE = 100;

interface Section {
  title: string;
  text: string;
}

/** Each heading starts one. In a block of code, a line that starts with `#` is a comment. */
function sectionsOf(page: string): Section[] {
  const sections: Section[] = [];
  let isCode = false;
  for (const line of page.split(/(?<=\n)/)) {
    if (line.startsWith('```')) isCode = !isCode;
    const title = isCode ? undefined : /^#+ (.+)/.exec(line)?.[1];
    const last = sections.at(-1);
    if (last && title === undefined) last.text += line;
    else sections.push({ title: title ?? '', text: line });
  }
  return sections;
}

const contentsOf = (sections: Section[]): string => sections.map(({ title }) => title).join('; ');

/** By its title, or else by a part of its title, or else by how often its text has those words. */
function findSection(sections: Section[], wanted: string): Section {
  const plain = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim();
  const sought = plain(wanted);
  const mentions = ({ text }: Section): number => plain(text).split(sought).length - 1;
  const found =
    sections.find(({ title }) => plain(title) === sought) ??
    sections.find(({ title }) => plain(title).includes(sought)) ??
    sections.filter(mentions).sort((a, b) => mentions(b) - mentions(a))[0];
  if (found) return found;
  throw new Refusal(`This page has no section "${shorten(wanted, 80)}". It has: ${contentsOf(sections)}.`);
}

/** A part ends with a whole line. */
function partsOf(text: string, room: number): string[] {
  const parts: string[] = [];
  for (const line of text.split(/(?<=\n)/)) {
    const last = parts.at(-1);
    if (last !== undefined && last.length + line.length <= room) parts[parts.length - 1] = last + line;
    else parts.push(line);
  }
  return parts;
}

/** A page that does not fit gives its table of contents and its first section. */
function textOf(page: string, section: string | undefined, room: number): string {
  const sections = sectionsOf(page);
  if (section?.trim()) return findSection(sections, section).text;
  if (page.length <= room) return page;
  return `Ask for one of these sections: ${contentsOf(sections)}.\n\n${sections[0]?.text}`;
}

export const READ_MANUAL = tool(
  "Gives a page of Aromba's manual, or one section. chores is on scripts, flows on TypeScript, schedule on triggers, warden on system commands.",
  {
    page: z.enum(['chores', 'flows', 'rules', 'schedule', 'watchers', 'warden', 'undo', 'safety']),
    section: words.optional(),
    part: number.optional(),
  },
  ({ page, section }) => `Read the manual on ${page}${section ? `: ${section}` : ''}`,
  (facade, { page, section, part = 1 }) => {
    const room = facade.resultRoom() - LAST_LINE;
    const parts = partsOf(textOf(facade.readManual(page), section, room), room);
    const text = parts[part - 1];
    if (text === undefined) throw new Refusal(`There is no part ${part}. This has ${count(parts.length, 'part')}.`);
    return part < parts.length
      ? `${text}\nThis is part ${part} of ${parts.length}. Ask for part ${part + 1} to read on.`
      : text;
  },
);
