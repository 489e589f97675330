// One call in which the model sorts some events. Its answer is a level, a reason and perhaps a question, and can do nothing else.

import { z } from 'zod';
import { LEVELS } from '../../../common/contract/attention-views.ts';
import type { AttentionDecision, Concern } from '../../../common/contract/decision-views.ts';
import { withoutSecrets } from '../../../common/secret-forms.ts';
import { shorten, span } from '../../../common/words.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { GENERAL } from '../areas.ts';
import { readMemory } from '../memory/memory.ts';
import { fitting, lineOf, memoryRoom, nameOf } from '../memory/render.ts';
import { askForJson, findWindow } from '../model/ask.ts';
import { asData, DATA_RULE } from '../model/data.ts';
import { knownKeys } from '../model/key.ts';
import { type EventInput, type Sorting, shortWithoutSecrets } from './queue.ts';

export type ModelDeps = Pick<RunDeps, 'host' | 'db' | 'clock' | 'machine' | 'secrets' | 'log' | 'changed' | 'active'>;

export const POLICY_LENGTH = 4000;

const INSTRUCTIONS = `You sort events from the user's programs by the user's policy. Each gets one level: "ring" interrupts the user now,
"quiet" goes into tomorrow's digest, and "receipt" is only recorded. What bears on an open concern matters more, and what
the user has just been told matters less. ${DATA_RULE}
Answer with JSON alone: {"events": [{"id": 1, "level": "quiet", "why": "a few words", "used": []}]}.
In "used", list the names of the concerns, memories and deliveries that you went by. Only if you cannot sort an event without
the user, add "question" and two to four short "choices".`;

/** A slip about one event must not cost the others their sorting, nor a slip in a detail cost an event its level. */
const oneVerdict = z.object({
  id: z.coerce.number(),
  level: z.string().trim().toLowerCase().pipe(z.enum(LEVELS)),
  why: z.string().catch(''),
  used: z.array(z.coerce.string()).catch([]),
  question: z.string().catch(''),
  choices: z.array(z.string()).catch([]),
});
const answer = z.object({ events: z.array(z.unknown()) });

/** What events are sorted by. */
export interface Grounds {
  policy: string;
  concerns: Concern[];
  delivered: AttentionDecision[];
}

export interface Judged extends Sorting {
  question?: { text: string; choices: string[] };
}

export const concernName = ({ id }: Pick<Concern, 'id'>): string => `concern/${id}`;
const deliveryName = ({ id }: AttentionDecision): string => `delivery/${id}`;
const oneLine = (text: string, length: number): string => shorten(text.replace(/\s+/g, ' ').trim(), length);

export function deliveryLine(decision: AttentionDecision, now: number): string {
  const { at, source, name, text, question, answer: said } = decision;
  const asked = said === null ? '' : ` Asked "${question}", the user answered "${said}".`;
  return `${span(now - Date.parse(at))} ago, ${source}: ${name}. ${oneLine(shortWithoutSecrets(text, 200), 100)}${asked}`;
}

function describeGrounds(
  deps: ModelDeps,
  { policy, concerns, delivered }: Grounds,
  window: number,
): { text: string; names: string[] } {
  const areas = new Set([GENERAL, ...concerns.map(({ area }) => area)]);
  const entries = new Map([...areas].flatMap((area) => readMemory(deps, area)).map((entry) => [entry.version, entry]));
  const memory = fitting([...entries.values()], memoryRoom(window));
  const share = Math.max(200, Math.floor(window / Math.max(1, concerns.length) / 2));
  const described = concerns.map((each) => `${concernName(each)}: ${each.title}\n${shorten(each.body, share)}`);
  const told = delivered.map((each) => `${deliveryName(each)}, ${deliveryLine(each, deps.clock.now())}`).join('\n');
  const parts = [
    `The policy:\n${shorten(policy, POLICY_LENGTH)}`,
    concerns.length > 0 && `The user's open concerns:\n${described.join('\n\n')}`,
    memory.length > 0 && asData('memory', memory.map(lineOf).join('')),
    told !== '' &&
      asData('what the user was told lately', withoutSecrets(told, knownKeys(deps)), Math.floor(window / 3)),
  ];
  const names = [...concerns.map(concernName), ...memory.map(nameOf), ...delivered.map(deliveryName)];
  return { text: parts.filter(Boolean).join('\n\n'), names };
}

function questionOf({ question, choices }: z.output<typeof oneVerdict>): Pick<Judged, 'question'> {
  const offered = [...new Set(choices.map((choice) => oneLine(choice, 40)).filter(Boolean))].slice(0, 4);
  return question.trim()
    ? { question: { text: oneLine(question, 300), choices: offered.length > 1 ? offered : ['Yes', 'No'] } }
    : {};
}

/** One for each event, in their order. Undefined for one that the model left out. */
export async function judgeEvents(
  deps: ModelDeps,
  events: EventInput[],
  grounds: Grounds,
  signal: AbortSignal,
): Promise<(Judged | undefined)[]> {
  const { text: known, names } = describeGrounds(deps, grounds, await findWindow(deps, { purpose: 'events', signal }));
  const list = events
    .map(({ source, name, data, toldToday }, at) =>
      JSON.stringify({ id: at + 1, source, name, data, toldToday: toldToday || undefined }),
    )
    .join('\n');
  const text = `${known}\n\n${asData('the events', withoutSecrets(list, knownKeys(deps)), 2 * list.length)}`;
  const { events: given } = await askForJson(
    deps,
    { purpose: 'events', instructions: INSTRUCTIONS, text, signal },
    answer,
  );
  // Of two verdicts on one event, the louder counts.
  const verdicts = given
    .flatMap((each) => oneVerdict.safeParse(each).data ?? [])
    .sort((a, b) => LEVELS.indexOf(b.level) - LEVELS.indexOf(a.level));
  return events.map((_, at) => {
    const verdict = verdicts.find(({ id }) => id === at + 1);
    // A model may leave out the part before the slash, or name what it was never shown.
    const isUsed = (name: string): boolean | undefined =>
      verdict?.used.some((each) => name === each || name.endsWith(`/${each}`));
    return (
      verdict && {
        level: verdict.level,
        why: oneLine(verdict.why, 200),
        used: names.filter(isUsed),
        ...questionOf(verdict),
      }
    );
  });
}
