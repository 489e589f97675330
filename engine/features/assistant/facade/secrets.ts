// Keeps secrets out of what a tool gives the model, and out of what the model gives a tool that reaches out.

import { unescape as percentDecode } from 'node:querystring';
import { validChores } from '../../../catalog/load.ts';
import { findWrittenSecrets } from '../../../catalog/plain-secrets.ts';
import { Refusal } from '../../../common/errors.ts';
import { withoutLookAlikes, withoutSecrets } from '../../../common/secret-forms.ts';
import { hideValues, mapTexts, SHORTEST_STRAY } from '../../../platform/secrets/hide.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { conversationRow } from '../conversations.ts';
import { windowOf } from '../memory/render.ts';
import { asData } from '../model/data.ts';
import { knownKeys } from '../model/key.ts';

const RESULT_LENGTH = 24_000;

function strike(deps: RunDeps, text: string): string {
  const written = validChores(deps).flatMap(({ params }) => findWrittenSecrets(params));
  const values = [...written.filter(({ length }) => length >= SHORTEST_STRAY), ...knownKeys(deps)];
  return withoutSecrets(hideValues(text, values), []);
}

/** How many characters of a result the model can take. */
export function resultRoom(deps: RunDeps, conversation: number): number {
  const { area, origin } = conversationRow(deps, conversation);
  if (origin === 'mcp') return RESULT_LENGTH;
  const window = windowOf(deps.db, { purpose: origin === 'flow' ? 'flows' : 'chat', area });
  return Math.min(RESULT_LENGTH, Math.floor(window * 0.75));
}

/** Marks a result as data for the model, with secrets struck out, and cuts it to fit. */
export function quoteResult(deps: RunDeps, conversation: number, source: string, text: string): string {
  const limit = resultRoom(deps, conversation);
  return asData(source, withoutLookAlikes(strike(deps, text.slice(0, 2 * limit))), limit);
}

/** Refuses data with a text in it that is a secret of the user's, or has the form of a key. */
export async function refuseSecrets(deps: RunDeps, data: unknown): Promise<void> {
  await deps.secrets.loadAll();
  const texts = [JSON.stringify(data)];
  mapTexts(data, (text) => {
    texts.push(text, percentDecode(text));
    return text;
  });
  const all = texts.join('\n');
  if (strike(deps, all) !== all) throw new Refusal('That holds a secret, or what looks like one, so it was not sent.');
}
