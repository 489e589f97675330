import { didYouMean } from './chore/words.ts';
import type { Context } from './context.ts';
import { Refusal } from './errors.ts';
import { getMeta, setMeta } from './store/meta.ts';
import { DAY } from './time.ts';
import { joinWords } from './words.ts';

const FIRST_WEEK = 7 * DAY;
const SWITCH: Record<string, boolean> = {
  on: true,
  true: true,
  yes: true,
  1: true,
  off: false,
  false: false,
  no: false,
  0: false,
};

export function firstWeekEnds({ db, clock }: Context): number | null {
  const ends = getMeta(db, 'firstWeekEnds') ?? 0;
  return ends > clock.now() ? ends : null;
}

export const inFirstWeek = (context: Context): boolean => firstWeekEnds(context) !== null;

const SETTINGS = {
  careful: {
    get: ({ db }: Context): boolean => getMeta(db, 'careful') ?? false,
    set: ({ db }: Context, on: boolean): void => setMeta(db, 'careful', on),
  },
  'first-week': {
    get: inFirstWeek,
    set: ({ db, clock }: Context, on: boolean): void => setMeta(db, 'firstWeekEnds', on ? clock.now() + FIRST_WEEK : 0),
  },
};

type Key = keyof typeof SETTINGS;
const KEYS = Object.keys(SETTINGS) as Key[];

export function beginFirstWeek(context: Context): void {
  if (getMeta(context.db, 'firstWeekEnds') === undefined) SETTINGS['first-week'].set(context, true);
}

export function getSettings(context: Context, only?: string): Partial<Record<Key, 'on' | 'off'>> {
  return Object.fromEntries(
    (only === undefined ? KEYS : [settingKey(only)]).map((key) => [key, SETTINGS[key].get(context) ? 'on' : 'off']),
  );
}

function settingKey(text: string): Key {
  const key = KEYS.find((each) => each === text);
  if (!key)
    throw new Refusal(`There is no setting "${text}".${didYouMean(text, KEYS) || ` There are ${joinWords(KEYS)}.`}`);
  return key;
}

export function setSetting(context: Context, name: string, value: string): void {
  const key = settingKey(name);
  const word = value.trim().toLowerCase();
  if (!Object.hasOwn(SWITCH, word)) throw new Refusal(`${key} must be on or off, not "${value}".`);
  SETTINGS[key].set(context, SWITCH[word] === true);
  context.changed();
}

export function setPaused(context: Context, paused: boolean): void {
  setMeta(context.db, 'paused', paused);
  context.changed();
  if (!paused) context.wake();
}
