// Drafts another use of a core chore. The model picks the chore and the values, and writes no code.

import { z } from 'zod';
import type { Params } from '../../../common/contract/terms.ts';
import { Refusal } from '../../../common/errors.ts';
import { shorten } from '../../../common/words.ts';
import { failedPreview, refuseUnreadable } from './draft-offer.ts';
import { Offer, tool, words } from './tool.ts';

/** The core chores that are most often used on something else, with their main params. `list_chores` finds the others. */
export const USUAL_CORE_CHORES = {
  'folder-backup': 'from=FOLDER to=FOLDER',
  'git-bundles': 'path=FOLDER to=FOLDER',
  'sqlite-copy': 'database=FILE to=FOLDER',
  'site-up': 'url=URL',
  'cert-expiry': 'url=URL days=N',
  'disk-space': 'path=FOLDER line=PERCENT',
  'backup-age': 'path=FOLDER days=N',
  'old-downloads': 'path=FOLDER days=N',
  'stale-projects': 'path=FOLDER days=N',
};

const usual = Object.entries(USUAL_CORE_CHORES).map(([id, params]) => `${id} (${params})`);

/** A value is in quotes, or else runs up to the next key, so that a path with a blank in it needs none. */
const PAIR = /[\s,;]*(\w+)=(?:"([^"]*)"|'([^']*)'|(.*?))(?=[\s,;]+\w+=|\s*$)/gy;

function readParams(given: string | Record<string, unknown>): Params {
  if (typeof given !== 'string')
    return Object.fromEntries(Object.entries(given).map(([key, value]) => [key, String(value)]));
  const pairs = [...given.matchAll(PAIR)];
  if (
    pairs
      .map(([whole]) => whole)
      .join('')
      .trim() !== given.trim()
  )
    throw new Refusal(`params must be like "path=~/Notes days=30", not "${shorten(given, 80)}".`);
  return Object.fromEntries(pairs.map(([, key = '', ...values]) => [key, values.find(Boolean) ?? '']));
}

const shape = {
  chore: words,
  params: words.describe('As key=value key=value'),
  trigger: words.optional().describe('Switches it on: night, daily, hourly, every:2h or cron:"0 8 * * 1"'),
};
const { $schema: _, ...declared } = z.toJSONSchema(z.object(shape));
const value = z.union([words, z.number(), z.boolean()]);

export const DRAFT_INSTANCE = {
  ...tool(
    `Drafts a backup, a check or a warning, as another use of a core chore: ${usual.join(', ')}. list_chores has more.`,
    // Models often give the params as an object, whatever they were shown.
    { ...shape, params: z.union([words.max(5000), z.record(words, value)]).default('') },
    ({ chore }) => `Draft another use of ${chore}`,
    async (facade, { chore, trigger = '', ...input }) => {
      if (!facade.listChores().some(({ id }) => id === chore.trim()))
        throw new Refusal(`There is no chore "${shorten(chore, 80)}". Some core chores are ${usual.join(', ')}.`);
      const params = readParams(input.params);
      refuseUnreadable({ ...params, trigger });
      const isOff = /^(off|none|on-demand|)$/i.test(trigger.trim());
      const draft = await facade.previewInstance({ chore: chore.trim(), params, trigger: isOff ? null : trigger });
      const account = JSON.stringify(draft.account);
      if (!draft.isSound) throw failedPreview(account);
      return new Offer(draft.proposal, account);
    },
  ),
  declared,
};
