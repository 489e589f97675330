// Drafts a rule from a few flat values. Aromba writes its header and its TOML.

import { z } from 'zod';
import { BLANK_RULE, RULE_TEXTS, type RuleFields } from '../../../common/contract/rule-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { offerDraft, refuseUnreadable } from './draft-offer.ts';
import { type Tool, words } from './tool.ts';

const ACTIONS = { move: 'move-to', copy: 'copy-to', rename: 'rename', quarantine: 'quarantine' } as const;

const CONDITIONS = RULE_TEXTS.filter((key) => key !== 'in' && key !== 'rename');

/** Small models often leave the condition out. */
const TAKES_ALL = 'This rule does not say which files it is for, so it takes those of any name, type, size and age.';

const hint = (text: string): z.ZodOptional<z.ZodString> => words.optional().describe(text);

/** It is strict, since a rule that silently lacked a condition would take more files than the model meant. */
const input = z.strictObject({
  title: words,
  action: z.enum(['move', 'copy', 'rename', 'quarantine']).describe('quarantine removes the files'),
  folder: words.describe('Where the files are now'),
  to: hint('The folder to move or copy to. It may end in {extension} or {modified:YYYY-MM}'),
  kind: z.enum(['image', 'video', 'audio', 'document', 'archive', 'installer']).optional(),
  extension: words.optional(),
  name_has: words.optional(),
  name_lacks: words.optional(),
  text_has: words.optional(),
  older_than: words.optional(),
  larger_than: words.optional(),
  smaller_than: words.optional(),
  rename: hint('The new name'),
  subfolders: z.boolean().optional(),
});

type Input = z.output<typeof input>;

/** As in the shell, a path that is not a full one starts in the home folder. */
const fromHome = (path: string): string => path.trim().replace(/^(?![~/]|$)/, '~/');

/** Plain words may stand anywhere in a name. */
const asPattern = (text = ''): string => (/[*?]/.test(text) || !text.trim() ? text : `*${text.trim()}*`);

function fieldsOf(given: Input): RuleFields {
  const { action, to = '', rename = '' } = given;
  const needsFolder = action === 'move' || action === 'copy';
  if (needsFolder && !to.trim()) throw new Refusal(`To ${action} files, give the folder in "to".`);
  if (!needsFolder && to.trim()) throw new Refusal(`"to" goes only with move or copy, not with ${action}.`);
  if ([given.folder, to].some((path) => /^~\/*$/.test(path.trim())))
    throw new Refusal('A rule cannot use the whole home folder. Name a folder inside it.');
  if (action === 'quarantine' && rename.trim()) throw new Refusal('A rule that quarantines cannot also rename.');
  return {
    ...BLANK_RULE,
    in: fromHome(given.folder),
    subfolders: given.subfolders ?? false,
    name: asPattern(given.name_has),
    except: asPattern(given.name_lacks),
    extension: given.extension ?? '',
    kind: given.kind ?? '',
    contains: given.text_has ?? '',
    'older-than': given.older_than ?? '',
    'larger-than': given.larger_than ?? '',
    'smaller-than': given.smaller_than ?? '',
    action: ACTIONS[action],
    to: fromHome(to),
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
    const rule = fieldsOf(given);
    const draft = await facade.previewRule(given.title, rule);
    if (!CONDITIONS.some((key) => rule[key].trim())) {
      draft.preview.warnings.push(TAKES_ALL);
      draft.warnings.push(TAKES_ALL);
    }
    return offerDraft(draft.id, draft);
  },
};
