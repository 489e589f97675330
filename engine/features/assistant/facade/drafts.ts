// Checks and previews the chores that the model writes. A draft lives only in its card, until the user keeps it.

import type { Chore } from '../../../catalog/chore.ts';
import { mayInWords } from '../../../catalog/describe.ts';
import { allowances } from '../../../catalog/fields.ts';
import { type ChoreFile, fileName } from '../../../catalog/file.ts';
import { parseHeader } from '../../../catalog/header.ts';
import { headerLines, located } from '../../../catalog/lines.ts';
import { findChore } from '../../../catalog/load.ts';
import { labelledParams } from '../../../catalog/param-labels.ts';
import { idFromName } from '../../../common/chore-id.ts';
import { DRAFT, kindOfText } from '../../../common/contract/facts.ts';
import type { RuleFields } from '../../../common/contract/rule-views.ts';
import type { RunDetail } from '../../../common/contract/views.ts';
import { Refusal } from '../../../common/errors.ts';
import { hasHiddenCharacters, size } from '../../../common/words.ts';
import { checkWhole } from '../../../runs/check.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { previewOf } from '../../../runs/preview.ts';
import { freePath } from '../../library/candidate.ts';
import { asSaved, unsavedChore } from '../../library/edit.ts';
import { freshId } from '../../library/instances.ts';
import { previewInWords, runAccount } from '../accounts.ts';
import type { ChoreSummary, PreviewedDraft } from './types.ts';

/** The user has to be able to read all of a draft. */
const DRAFT_BYTES = 20_000;

/** Makes the header say who wrote it, whatever the model put there. */
function signDraft(given: string): string {
  const text = `${asSaved(given)
    .trim()
    .replace(/^```\w*\n(.*)\n```$/s, '$1')}\n`;
  const isFlow = kindOfText(text) === 'flow';
  const { start, entries } = headerLines(text, isFlow);
  const [lines, line] = [text.split('\n'), `${isFlow ? '//' : '#'} author: assistant`];
  const written = entries.find(({ key }) => key === 'author');
  if (start === undefined) return text;
  return (written ? lines.with(written.line - 1, line) : lines.toSpliced(entries.at(-1)?.line ?? start, 0, line)).join(
    '\n',
  );
}

/** Returns the text as it would be kept, and its warnings. It refuses one with faults. */
export async function checkDraft(deps: RunDeps, given: string): Promise<{ text: string; warnings: string[] }> {
  const text = signDraft(given);
  if (Buffer.byteLength(text) > DRAFT_BYTES) throw new Refusal(`A draft may be at most ${size(DRAFT_BYTES)}.`);
  if (hasHiddenCharacters(text)) throw new Refusal('A draft must hold no control characters or direction marks.');
  const parsed = parseHeader(text);
  const file: ChoreFile = {
    ...parsed,
    id: DRAFT,
    path: fileName({ id: 'draft', kind: parsed.kind }),
    source: 'mine',
    text,
  };
  const { problems, warnings } = await checkWhole(deps, file);
  if (problems.length > 0 || parsed.header?.author !== 'assistant')
    throw new Refusal(located(file.path, problems).join('\n'));
  return { text, warnings: located(file.path, warnings) };
}

const isOwnWork = (chore: Chore | undefined): chore is Chore =>
  chore?.source === 'mine' && chore.header.author === 'assistant';

/** The text of an earlier chore of the assistant's that this id would replace. Any other chore's id is refused. */
function findPredecessor(deps: RunDeps, id: string, text: string): string | null {
  deps.refreshChores();
  const old = findChore(deps, id);
  if (isOwnWork(old)) return old.text;
  freePath(deps, id, 'mine', text);
  return null;
}

export function summariseChore(chore: Chore, home: string): ChoreSummary {
  const { header } = chore;
  return structuredClone({
    name: header.name,
    fingerprint: chore.fingerprint,
    colour: chore.colour,
    may: mayInWords(chore, home),
    triggers: chore.triggers,
    params: chore.params,
    labels: header.labels,
    labelled: labelledParams(chore, home),
    isJob: chore.traits.needsTrust,
    isUncaged: allowances(header).includes('all'),
  });
}

/** Whether the preview succeeded, or only has to wait. */
export function isSound({ obstacle }: Chore, { outcome, result }: RunDetail): boolean {
  return outcome === 'done' || outcome === 'skipped' || Boolean(result.wait) || obstacle?.kind === 'away';
}

export async function previewDraft(
  deps: RunDeps,
  id: string,
  given: string,
  signal: AbortSignal,
): Promise<PreviewedDraft> {
  const { text, warnings } = await checkDraft(deps, given);
  const replaces = findPredecessor(deps, id, text);
  const chore = unsavedChore(deps, { text });
  const run = await previewOf(deps, chore, signal);
  return {
    text,
    warnings,
    replaces,
    chore: summariseChore(chore, deps.host.home),
    isSound: isSound(chore, run),
    preview: previewInWords(deps, run),
    account: runAccount(deps, run),
  };
}

/** A name that an earlier rule of the assistant's has gives a new version of that one. */
export async function previewRule(
  deps: RunDeps,
  name: string,
  rule: RuleFields,
  signal: AbortSignal,
): Promise<PreviewedDraft & { id: string }> {
  const { writeForm } = await import('../../rules/rules.ts');
  const { text, problems } = await writeForm(deps, { base: null, form: { name, rules: [rule] } });
  if (problems.length > 0) throw new Refusal(problems.map(({ message }) => message).join('\n'));
  const { obstacle } = unsavedChore(deps, { text });
  if (obstacle?.kind === 'unfit') throw new Refusal(obstacle.sentence);
  deps.refreshChores();
  const old = findChore(deps, idFromName(name));
  const id = isOwnWork(old) && old.kind === 'rule' && old.id === old.definition ? old.id : freshId(deps, name);
  return { ...(await previewDraft(deps, id, text, signal)), id };
}
