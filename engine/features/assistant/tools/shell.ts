// Tools that run commands in the read-only cage.

import { tool, words } from './tool.ts';

export const SHELL = {
  shell: tool(
    'Runs bash for up to 30 seconds, starting in the folder of the area, or else at home. All is read-only but $TMPDIR, and there is no network. Use it to look at files, and to check the syntax and options of a command before you put it in a chore.',
    { command: words },
    ({ command }) => `Look: ${command}`,
    (facade, { command }) => facade.runShell(command),
  ),
};

export const SKILLS = {
  use_skill: tool(
    "Gives a skill's SKILL.md. With a command, runs that in the skill's folder instead, as the shell does. Only one of its own programs, called alone, gets any network or secrets that the user has granted.",
    { name: words, command: words.optional() },
    ({ name, command }) => (command ? `Use the skill ${name}: ${command}` : `Read the skill ${name}`),
    (facade, { name, command }) => (command ? facade.runSkill(name, command) : facade.readSkill(name)),
  ),
};
