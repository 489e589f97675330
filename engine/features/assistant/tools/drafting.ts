// Tools that try a chore.

import { offerDraft } from './draft-offer.ts';
import { tool, words } from './tool.ts';

export const DRAFTING = {
  check_chore: tool(
    'Checks the whole text of a chore or a flow, and names its faults.',
    { text: words },
    () => 'Check a draft',
    async (facade, { text }) => ['It is valid.', ...(await facade.checkDraft(text))].join('\n'),
  ),

  preview_chore: tool(
    'Shows what a saved chore would do now. It changes nothing.',
    { id: words },
    ({ id }) => `Preview ${id}`,
    (facade, { id }) => facade.previewChore(id),
  ),

  draft_chore: tool(
    'Drafts a bash script or a flow that you have written. Only for what no rule or core chore can do. The id is a short name-with-dashes. Use the same id to mend a draft.',
    { id: words, text: words.describe('Its source code, starting with the header') },
    ({ id }) => `Draft the chore ${id}`,
    async (facade, input) => {
      const id = input.id.trim().replace(/\.(sh|ts)$/, '');
      return offerDraft(id, await facade.previewDraft(id, input.text));
    },
  ),
};
