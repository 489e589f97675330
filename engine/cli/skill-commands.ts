import type { Command } from 'commander';
import type { Skill } from '../common/contract/assistant-views.ts';
import type { FetchedSkill } from '../common/contract/tool-views.ts';
import { grantInWords, skillTerms } from '../common/skill-words.ts';
import { shorten, size } from '../common/words.ts';
import { fullPath } from './arguments.ts';
import { table } from './format.ts';
import { EXIT, type Session } from './session.ts';

const ADDRESS = /^(\w+:\/\/|[\w.-]+@[\w.-]+:)/;
const AREA = ['--area <name>', 'the area whose skills are meant'] as const;

function shownLines({ name, description, files, chores }: FetchedSkill): string[] {
  const content = files.flatMap(({ path, bytes, text }) => [
    `${path} (${size(bytes)})${text === null ? ', which is too large to show, or is no text' : ''}`,
    // The margin keeps a line of the skill from passing for Aromba's own words.
    ...(text?.trimEnd().replaceAll('\t', '    ').split(/\r?\n/) ?? []).map((line) => `  | ${line}`),
  ]);
  return [...content, '', `${name}: ${description}`, ...skillTerms(chores)];
}

async function add(session: Session, from: string, { yes }: { yes?: true }): Promise<void> {
  const skill = await session.call('skills.fetch', { from: ADDRESS.test(from) ? from : fullPath(from) });
  const { token, ...shown } = skill;
  if (!session.json || (session.interactive && !yes)) session.tell(shownLines(skill));
  if (yes || (session.interactive && (await session.confirm('Install it?')))) {
    const { folder } = await session.call('skills.install', { token });
    session.print({ ...shown, installed: true, folder }, [`Installed as ${session.path(folder)}.`]);
    return;
  }
  await session.call('skills.drop', { token });
  const advice = session.interactive ? '' : ' To install it, add --yes.';
  session.print({ ...shown, installed: false }, [`Nothing was installed.${advice}`]);
  if (!session.interactive) session.exitCode = EXIT.waiting;
}

const rowOf = ({ name, description, grant }: Skill): string[] => [name, grantInWords(grant), shorten(description, 80)];

export function addSkillCommands(program: Command, session: Session): void {
  const group = program.command('skill').description("the assistant's skills");
  group
    .command('add <from>')
    .description('show a skill from a folder or a git address, then install it')
    .option('-y, --yes', 'install it without asking')
    .action((from: string, options: { yes?: true }) => add(session, from, options));
  group
    .command('list', { isDefault: true })
    .description('list the skills, and what each is granted')
    .option(...AREA)
    .action(async ({ area }: { area?: string }) => {
      const skills = await session.call('areas.skills', { area });
      session.print(skills, skills.length > 0 ? table(skills.map(rowOf)) : ['There are no skills.']);
    });
  group
    .command('grant <name>')
    .description("give a skill's own programs the network or secrets; with neither, take those away")
    .option('--network', 'let them use the network')
    .option(
      '--secret <name>',
      'give them this secret as a variable',
      (name: string, others: string[]) => [...others, name],
      [],
    )
    .option(...AREA)
    .action(async (name: string, { area, network, secret }: { area?: string; network?: true; secret: string[] }) => {
      await session.call('skills.grant', { area, name, network, secrets: secret });
      const skill = (await session.call('areas.skills', { area })).find((each) => each.name === name);
      session.print(skill, [`${name}: ${grantInWords(skill?.grant)}`]);
    });
  group
    .command('remove <name>')
    .description('take a skill out, with its chores')
    .option(...AREA)
    .action(async (name: string, { area }: { area?: string }) => {
      const { movedTo } = await session.call('skills.remove', { area, name });
      session.print({ name, movedTo }, [`Moved to ${session.path(movedTo)}.`]);
    });
}
