// Drafts a rule from a few flat values. Aromba writes its header and its TOML.

import { z } from 'zod';
import { BLANK_RULE, type RuleFields } from '../../../common/contract/rule-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { offerDraft, refuseUnreadable } from './draft-offer.ts';
import { type Tool, words } from './tool.ts';

const ACTIONS = { move: 'move-to', copy: 'copy-to', rename: 'rename', quarantine: 'quarantine' } as const;

const hint = (text: string): z.ZodOptional<z.ZodString> => words.optional().describe(text);

/** It is strict, since a rule that silently lacked a condition would take more files than the model meant. */
const input = z.strictObject({
  title: words,
  folder: words.describe('Where the files are, as ~/Name'),
  action: z.enum(['move', 'copy', 'rename', 'quarantine']).describe('quarantine removes them'),
  to: hint('The folder to move or copy to. May hold {extension} or {modified:YYYY-MM}'),
  extension: words.optional(),
  kind: z.enum(['image', 'video', 'audio', 'document', 'archive', 'installer']).optional(),
  name: hint('As *word*'),
  except: hint('Names to leave, as *word*'),
  contains: hint('Text inside the file'),
  older_than: hint('As 5 days'),
  larger_than: hint('As 5 MB'),
  smaller_than: words.optional(),
  subfolders: z.boolean().optional(),
  rename: hint('The new name'),
});

type Input = z.output<typeof input>;

function fieldsOf(given: Input): RuleFields {
  const { action, to = '', rename = '' } = given;
  const needsFolder = action === 'move' || action === 'copy';
  if (needsFolder && !to.trim()) throw new Refusal(`To ${action} files, give the folder in "to".`);
  if (!needsFolder && to.trim()) throw new Refusal(`"to" goes only with move or copy, not with ${action}.`);
  if (action === 'quarantine' && rename.trim()) throw new Refusal('A rule that quarantines cannot also rename.');
  return {
    ...BLANK_RULE,
    in: given.folder,
    subfolders: given.subfolders ?? false,
    name: given.name ?? '',
    except: given.except ?? '',
    extension: given.extension ?? '',
    kind: given.kind ?? '',
    contains: given.contains ?? '',
    'older-than': given.older_than ?? '',
    'larger-than': given.larger_than ?? '',
    'smaller-than': given.smaller_than ?? '',
    action: ACTIONS[action],
    to,
    rename,
  };
}

export const DRAFT_RULE: Tool<typeof input> = {
  description:
    'Drafts a rule that moves, copies, renames or removes the files of a folder. Give only the conditions that the user named. Use the same title to mend it.',
  input,
  title: ({ title }) => `Draft the rule ${title}`,
  async use(facade, given) {
    refuseUnreadable(given);
    const draft = await facade.previewRule(given.title, fieldsOf(given));
    return offerDraft(draft.id, draft);
  },
};
