// Runs a command in a copy of a skill's folder, since Aromba's own folders are hidden in every cage.

import { extname, join, normalize } from 'node:path';
import { join as joinCommand, split } from 'shlex';
import { Refusal } from '../../../common/errors.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { refuseSecrets } from '../facade/secrets.ts';
import { runInCage } from '../facade/shell.ts';
import type { SkillFile } from './files.ts';
import { copySkill, isProgram, listSkillFiles } from './files.ts';
import { grantOf } from './grants.ts';
import type { SkillPlace } from './skills.ts';
import { skillNamed } from './skills.ts';

const GO_THERE = `cd "\${AROMBA_ANSWERS%/*}/skill" || exit`;

/** By the ending of a script's name, the programs that may be asked to run it. */
const INTERPRETERS: Record<string, string[]> = {
  '.sh': ['bash', 'sh'],
  '.py': ['python3', 'python'],
  '.js': ['node'],
  '.mjs': ['node'],
  '.cjs': ['node'],
  '.ts': ['node'],
  '.rb': ['ruby'],
  '.pl': ['perl'],
};

const UNGRANTED = {
  other: `This ran with no network and no secrets. Those go only to one of the skill's own programs, called alone: "./NAME ARGUMENTS" or "python3 NAME.py ARGUMENTS".`,
  lapsed:
    'This ran with no network and no secrets, since the skill has changed after the user granted those. They must grant them again.',
  closed: 'This ran with no network and no secrets, which a skill does not get here.',
};

function wordsOf(command: string): string[] {
  const unquoted = command.replace(/'[^']*'|"(?:[^"\\]|\\.)*"|\\./gs, '');
  return /[|&;<>()`$\n'"\\]/.test(unquoted.trim()) ? [] : split(command);
}

/** The command as plain words, if it only starts one of the skill's own programs. No shell ever reads those words. */
function ownProgram({ folder }: SkillPlace, command: string): string[] | undefined {
  const [first = '', second = '', ...rest] = wordsOf(command);
  const files = listSkillFiles(folder).filter(({ stats }) => stats.isFile());
  const find = (word: string): SkillFile | undefined => files.find(({ path }) => path === normalize(word));
  const [program, script] = [find(first), find(second)];
  if (program && isProgram(program.stats)) return [`./${program.path}`, ...wordsOf(command).slice(1)];
  return script && INTERPRETERS[extname(script.path)]?.includes(first)
    ? [first, `./${script.path}`, ...rest]
    : undefined;
}

export interface SkillUse {
  area: string;
  name: string;
  command: string;
  signal: AbortSignal;
  /** Without this, no grant counts. */
  mayReachOut: boolean;
}

export async function runSkill(deps: RunDeps, { area, name, command, signal, mayReachOut }: SkillUse): Promise<string> {
  const skill = skillNamed(deps.host, area, name);
  const grant = grantOf(deps.db, skill);
  const words = typeof grant === 'object' && mayReachOut ? ownProgram(skill, command) : undefined;
  const copy = (folder: string): Promise<void> => copySkill(skill.folder, join(folder, 'skill'));
  if (typeof grant !== 'object' || !words) {
    const output = await runInCage(deps, `${GO_THERE}; ${command}`, { signal, prepareFolder: copy });
    return grant ? `${UNGRANTED[grant === 'lapsed' ? grant : mayReachOut ? 'other' : 'closed']}\n${output}` : output;
  }
  await refuseSecrets(deps, words);
  async function prepareFolder(folder: string): Promise<void> {
    await copy(folder);
    if (grantOf(deps.db, skill, join(folder, 'skill')) === 'lapsed') throw new Refusal('The skill is being changed.');
  }
  return runInCage(deps, `${GO_THERE}; exec ${joinCommand(words)}`, { signal, prepareFolder, grant });
}
