// Tools that change files, skills or instructions. Each ends in a card that shows the difference.

import { z } from 'zod';
import { Offer, resultOf, tool, words } from './tool.ts';

export const CHANGING_FILES = {
  edit_file: tool(
    'Puts text in the place of old, which must occur once in the file. With no old, text is the whole file, which may be new. The user sees the difference first.',
    { path: words, old: words.optional(), text: words },
    ({ path }) => `Prepare a change to ${path}`,
    async (facade, edit) => resultOf(await facade.stageEdit(edit)),
  ),

  change_files: tool(
    'Runs bash once in a folder, which is all that it can change, with no network. The user sees the difference first. It starts from the files as they are, without any card that still waits. For work that comes back, draft a chore.',
    { command: words, folder: words.optional() },
    ({ command }) => `Prepare a change: ${command}`,
    async (facade, { command, folder }) => resultOf(await facade.stageCommand(command, folder || undefined)),
  ),
};

export const CHANGING_ITSELF = {
  draft_skill: tool(
    'Proposes a new skill, or new texts for files of one. SKILL.md starts with YAML front matter that has a description. A script starts with #!, and reads any secret from a variable.',
    { name: words, files: z.array(z.object({ path: words, text: words })) },
    ({ name }) => `Draft the skill ${name}`,
    (facade, { name, files }) => new Offer(facade.draftSkill(name, files)),
  ),

  propose_instructions: tool(
    "Proposes a whole new text for the user's instructions to you in this area.",
    { text: words },
    () => 'Propose a change to the instructions',
    (facade, { text }) => new Offer(facade.draftInstructions(text)),
  ),
};
