import { Refusal } from '../common/errors.ts';
import { didYouMean } from '../common/quoting.ts';
import { joinWords, meansOff } from '../common/words.ts';
import { shorteningQuestion, withdrawEarlyNotices } from '../effects/quarantine/lifetime.ts';
import { AGENT_SETTINGS } from '../features/agents/settings.ts';
import { MODEL_SETTINGS } from '../features/assistant/model/settings.ts';
import { TOOL_SETTINGS } from '../features/assistant/tool-settings.ts';
import { syncDue } from '../features/schedule/due.ts';
import { nightTime, setNightTime } from '../features/schedule/night-time.ts';
import { readPingAddress } from '../features/schedule/ping.ts';
import { quietHours, setQuietHours } from '../inbox/quiet-hours.ts';
import type { RunDeps } from '../runs/deps.ts';
import { forgetOldHistory } from '../runs/history/retention.ts';
import { AMOUNTS, type Amount, amountOf } from '../store/amounts.ts';
import { inFirstWeek, setFirstWeek } from '../store/first-week.ts';
import { getMeta, setMeta } from '../store/meta.ts';
import { readSwitch, type Setting } from '../store/setting.ts';

type Deps = Pick<
  RunDeps,
  'host' | 'db' | 'clock' | 'machine' | 'calendar' | 'log' | 'changed' | 'catalog' | 'active' | 'nudge'
>;

function onOff(key: string, get: (deps: Deps) => boolean, set: (deps: Deps, on: boolean) => void): Setting<Deps> {
  return {
    get: (deps) => (get(deps) ? 'on' : 'off'),
    set: (deps, value) => set(deps, readSwitch(value, key)),
  };
}

function readAmount(key: string, name: Amount, value: string): number {
  const { least, most, unit, suffix, none } = AMOUNTS[name];
  const text = value
    .trim()
    .toLowerCase()
    .replace(/(?<=\d),(?=\d{3}\b)/g, '');
  const number = text === none ? 0 : Number(new RegExp(`^(\\d+)\\s*(?:${suffix})?$`).exec(text)?.[1]);
  if (text !== none && !(number >= least && number <= most))
    throw new Refusal(`${key} must be ${unit} from ${least} to ${most}${none ? `, or ${none}` : ''}, not "${value}".`);
  return number;
}

function amount(key: string, name: Amount, then?: (deps: Deps) => void | Promise<void>): Setting<Deps> {
  return {
    get: ({ db }) => String(amountOf(db, name) || AMOUNTS[name].none),
    set(deps, value) {
      setMeta(deps.db, name, readAmount(key, name, value));
      return then?.(deps);
    },
  };
}

const SETTINGS = {
  careful: onOff(
    'careful',
    ({ db }) => getMeta(db, 'careful') ?? false,
    ({ db }, on) => setMeta(db, 'careful', on),
  ),
  'first-week': onOff('first-week', inFirstWeek, setFirstWeek),
  'quiet-hours': { get: quietHours, set: setQuietHours },
  'night-time': {
    get: ({ db }) => nightTime(db),
    set(deps, value) {
      setNightTime(deps.db, value);
      syncDue(deps);
    },
  },
  battery: amount('battery', 'lowBattery'),
  retention: amount('retention', 'retention', (deps) => forgetOldHistory(deps, deps.clock.now())),
  'quarantine-days': amount('quarantine-days', 'quarantineDays', withdrawEarlyNotices),
  'log-size': amount('log-size', 'logSize'),
  'log-total': amount('log-total', 'logTotal'),
  ping: {
    get: ({ db }) => getMeta(db, 'ping') ?? 'off',
    set: ({ db }, value) => setMeta(db, 'ping', readPingAddress(value)),
  },
  calendar: {
    get: ({ db }) => getMeta(db, 'calendar') ?? 'off',
    set: async ({ db, calendar }, value) =>
      setMeta(db, 'calendar', meansOff(value) ? null : await calendar.checkSource(value)),
  },
  ...MODEL_SETTINGS,
  ...TOOL_SETTINGS,
  ...AGENT_SETTINGS,
} satisfies Record<string, Setting<Deps>>;

type Key = keyof typeof SETTINGS;
const KEYS = Object.keys(SETTINGS) as Key[];

function settingKey(text: string): Key {
  const key = KEYS.find((each) => each === text);
  if (key) return key;
  throw new Refusal(`There is no setting "${text}".${didYouMean(text, KEYS) || ` There are ${joinWords(KEYS)}.`}`);
}

export function getSettings(deps: Deps, only?: string): Partial<Record<Key, string>> {
  return Object.fromEntries(
    (only === undefined ? KEYS : [settingKey(only)]).map((key) => [key, SETTINGS[key].get(deps)]),
  );
}

export function questionAbout(deps: Deps, name: string, value: string): string | null {
  const key = settingKey(name);
  return key === 'quarantine-days' ? shorteningQuestion(deps, readAmount(key, 'quarantineDays', value)) : null;
}

export async function setSetting(deps: Deps, name: string, value: string): Promise<void> {
  await SETTINGS[settingKey(name)].set(deps, value);
  deps.changed();
  deps.nudge();
}

export function finishWelcome(deps: Deps): void {
  setMeta(deps.db, 'welcomed', true);
  deps.changed();
}
