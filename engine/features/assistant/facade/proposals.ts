// Works out the cards that change what the assistant goes by. It tries a change to the sorting on the user's labels, and saves nothing.

import type { Proposal } from '../../../common/contract/assistant-views.ts';
import type { Level } from '../../../common/contract/attention-views.ts';
import { AS_LEVEL, SORTING_IS_OFF, scoreLines, scoreOf } from '../../../common/decision-words.ts';
import { Refusal } from '../../../common/errors.ts';
import { foldForSearch } from '../../../common/search-text.ts';
import { withoutSecrets } from '../../../common/secret-forms.ts';
import { count, hasHiddenCharacters, moment, shorten } from '../../../common/words.ts';
import { findDecision, labelledDecisions, listDecisions } from '../../../inbox/decisions.ts';
import { changedLines, compareLines } from '../../../platform/files/changed-lines.ts';
import { HIDDEN } from '../../../platform/secrets/hide.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { chunks } from '../../../store/db.ts';
import { GENERAL } from '../areas.ts';
import {
  type ConcernFields,
  type ConcernStatus,
  existingText,
  freshConcernId,
  parseConcern,
  withStatus,
  writeUpConcern,
} from '../concerns/concerns.ts';
import { POLICY_LENGTH } from '../events/judge-events.ts';
import { type Draft, replayEvents } from '../events/replay.ts';
import { screen } from '../memory/screen.ts';
import { knownKeys } from '../model/key.ts';
import { isHandedOff } from '../model/settings.ts';
import { readPage } from '../pages.ts';

/** So many words in a row are an event's wording, and no longer just what it is about. */
const COPIED_WORDS = 5;
const EVENTS_COMPARED = 2000;
const WORDS = new Intl.Segmenter('en', { granularity: 'word' });

function phrasesOf(text: string): string[] {
  const runs = foldForSearch(text.replace(/\\[nrt]/g, ' ')).match(/[\p{L}\p{N}]+/gu) ?? [];
  // Chinese, Japanese and Thai put no blanks between words.
  const words = runs.flatMap((run) =>
    /^\w+$/.test(run) ? run : Array.from(WORDS.segment(run), ({ segment }) => segment),
  );
  return words.slice(COPIED_WORDS - 1).map((_, at) => words.slice(at, at + COPIED_WORDS).join(' '));
}

/** An event's text must not become a rule by being copied into one. What the user wrote or said themselves may stand. */
function refuseCopied({ db }: RunDeps, text: string, own: string[]): void {
  const known = new Set(own.flatMap(phrasesOf));
  const added = new Set(phrasesOf(text).filter((phrase) => !known.has(phrase)));
  const events = [
    ...labelledDecisions(db, 'event'),
    ...listDecisions(db, { only: 'all', search: '', limit: EVENTS_COMPARED }),
  ];
  for (const { kind, name, text: data } of events) {
    const copied = kind === 'event' && [name, data].flatMap(phrasesOf).find((phrase) => added.has(phrase));
    if (copied) throw new Refusal(`It copies "${copied}" from an event. State a general rule in your own words.`);
  }
}

export interface Asker {
  signal: AbortSignal;
  /** What the user has typed in this conversation. */
  said(): string[];
}

function vetted(deps: RunDeps, asker: Asker, base: string, text: string): string[] {
  if (text === base) throw new Refusal('That changes nothing.');
  const difference = changedLines(base, text);
  const added = difference.flatMap((line) => (line[0] === '+' ? line.slice(1) : []));
  for (const lines of chunks(added, 3)) screen({ key: 'text', text: lines.join('\n') }, knownKeys(deps));
  refuseCopied(deps, text, [base, ...asker.said()]);
  return difference;
}

async function triedOnLabels(deps: RunDeps, { signal }: Asker, draft: Draft): Promise<string[]> {
  const [before, after] = [await replayEvents(deps, signal), await replayEvents(deps, signal, draft)];
  const unjudged = [...before, ...after].find(({ level }) => level === null);
  if (unjudged) throw new Refusal(`It could not be tried on the user's marks. ${unjudged.why}`);
  return scoreLines(scoreOf(before, after));
}

export async function draftPolicy(deps: RunDeps, asker: Asker, given: string): Promise<Proposal> {
  const [base, text] = [readPage(deps.host, { area: GENERAL, page: 'policy' }).text, `${given.trim()}\n`];
  if (text.length > POLICY_LENGTH)
    throw new Refusal(`Only the first ${POLICY_LENGTH} characters of a policy are read. Make it shorter.`);
  const difference = vetted(deps, asker, base, text);
  const lines = await triedOnLabels(deps, asker, { policy: text });
  return { kind: 'policy', title: 'Change how events are sorted', lines, difference, base, text };
}

export async function draftConcern(
  deps: RunDeps,
  asker: Asker,
  given: string | undefined,
  fields: ConcernFields,
): Promise<Proposal> {
  const { host, db } = deps;
  const base = given ? existingText(host, given) : null;
  const id = given || freshConcernId(host, fields.title);
  const old = base === null ? undefined : parseConcern(deps, id, base);
  const status = old?.status === 'paused' || old?.status === 'closed' ? old.status : 'open';
  const text = writeUpConcern(deps, old ? { ...fields, area: old.area, status } : fields);
  const difference = vetted(deps, asker, base ?? '', text);
  const concern = parseConcern(deps, id, text);
  const hasCases = labelledDecisions(db, 'event', 1).length > 0;
  const lines = [
    ...(hasCases ? await triedOnLabels(deps, asker, { concern }) : []),
    ...(isHandedOff(db, 'sort-events') ? [] : [SORTING_IS_OFF]),
  ];
  const title = `${base === null ? 'Keep an eye on' : 'Change the concern'} "${concern.title}"`;
  return { kind: 'concern', concern: id, title, lines, difference, base, text };
}

const VERBS = { open: 'Resume', paused: 'Pause', closed: 'Close' };

export function draftConcernStatus(deps: RunDeps, id: string, status: ConcernStatus): Proposal {
  const base = existingText(deps.host, id);
  const text = withStatus(deps, id, base, status);
  if (text === base) throw new Refusal('That changes nothing.');
  const title = `${VERBS[status]} the concern "${parseConcern(deps, id, text).title}"`;
  return { kind: 'concern', concern: id, title, lines: [], difference: changedLines(base, text), base, text };
}

export function draftLabel({ db, clock }: RunDeps, id: number, label: Level): Proposal {
  const { at, source, name, text, level } = findDecision(db, id);
  const lines = [
    `${source}, ${moment(Date.parse(at), clock.now())}: ${name}. ${shorten(text, 200)}`.trim(),
    `It was ${AS_LEVEL[level]}, and should have been ${AS_LEVEL[label]}.`,
  ];
  return { kind: 'label', decision: id, label, title: `Mark decision ${id}`, lines };
}

const INSTRUCTIONS_LENGTH = 10_000;

export function draftInstructions(deps: RunDeps, area: string, given: string): Proposal {
  const [base, text] = [readPage(deps.host, { area, page: 'instructions' }).text, `${given.trim()}\n`];
  if (text.length > INSTRUCTIONS_LENGTH)
    throw new Refusal(`Instructions may have at most ${count(INSTRUCTIONS_LENGTH, 'character')}.`);
  if (text === base) throw new Refusal('That changes nothing.');
  if (hasHiddenCharacters(text) || text.includes(HIDDEN) || withoutSecrets(text, knownKeys(deps)) !== text)
    throw new Refusal('Instructions must hold no secret, control character or direction mark.');
  const difference = compareLines(base, text);
  if (!difference) throw new Refusal('Too much has changed to be shown.');
  const lines = ['The assistant follows these in every conversation of that area.'];
  return { kind: 'instructions', title: `Change the instructions of "${area}"`, lines, difference, area, base, text };
}
