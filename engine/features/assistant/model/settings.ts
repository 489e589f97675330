import { EFFORTS } from '../../../common/contract/assistant-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { joinWords, shorten } from '../../../common/words.ts';
import type { Db } from '../../../store/db.ts';
import { getMeta, setMeta } from '../../../store/meta.ts';
import { readSwitch, type Setting } from '../../../store/setting.ts';
import { PROVIDERS, type Server, serverAt, THIS_MACHINE } from './server.ts';

export const NO_MODEL =
  'No model is set up. Choose one in Settings, or run: aromba config set assistant.url ADDRESS, then: aromba config set assistant.model NAME';

type Reader = (value: string, key: string) => string;

const OFF = /^(off|none|)$/i;

function readAddress(value: string, key: string): string {
  if (OFF.test(value)) return 'off';
  const bare = URL.parse(`http://${value}`);
  const scheme = bare?.port || THIS_MACHINE.test(bare?.hostname ?? '') ? 'http://' : 'https://';
  const whole = value.includes('://') ? value : scheme + value;
  const address = URL.parse(whole);
  if (!address || !/^https?:$/.test(address.protocol))
    throw new Refusal(`${key} must be an address such as http://localhost:11434/v1, not "${shorten(value, 80)}".`);
  if (address.username || address.password || address.search)
    throw new Refusal(`${key} must hold no name, password or "?", since it is shown. A key is stored apart.`);
  return whole;
}

export function readName(value: string, key: string): string {
  if (value.length > 200 || /\p{Cc}/u.test(value))
    throw new Refusal(`${key} must be one line of up to 200 characters.`);
  return OFF.test(value) ? 'off' : value;
}

export function readEffort(value: string, key: string): string {
  const effort = EFFORTS.find((each) => each === value.toLowerCase());
  if (effort) return effort;
  throw new Refusal(`${key} must be ${joinWords([...EFFORTS], 'or')}, not "${shorten(value, 80)}".`);
}

function wholeNumber(least: number, most: number, otherwise = ''): Reader {
  return (value, key) => {
    const number = /^\d[\d,_ ]*$/.test(value) ? Number(value.replace(/\D/g, '')) : Number.NaN;
    if (number >= least && number <= most) return String(number);
    const range = [least, most].map((each) => each.toLocaleString('en')).join(' to ');
    throw new Refusal(`${key} must be ${otherwise}a whole number from ${range}, not "${shorten(value, 80)}".`);
  };
}

const readWindow: Reader = (value, key) =>
  /^(auto|)$/i.test(value) ? 'auto' : wholeNumber(4000, 10_000_000, 'auto or ')(value, key);

function readProvider(value: string, key: string): string {
  const provider = PROVIDERS.find((each) => each === value.toLowerCase());
  if (provider) return provider;
  throw new Refusal(`${key} must be ${joinWords([...PROVIDERS], 'or')}, not "${shorten(value, 80)}".`);
}

const onOff: Reader = (value, key) => (readSwitch(value, key) ? 'on' : 'off');

const FIELDS = {
  url: ['off', readAddress],
  model: ['off', readName],
  effort: ['auto', readEffort],
  /** For all that is not a chat: flows, alerts, events and memory. */
  'background-model': ['off', readName],
  'background-effort': ['auto', readEffort],
  provider: ['auto', readProvider],
  /** Tokens a day. */
  budget: ['1000000', wholeNumber(1, 1e9)],
  /** Seconds with no word from the model. */
  patience: ['120', wholeNumber(1, 300)],
  /** Describes pictures for a model that cannot see them. */
  'vision-model': ['off', readName],
  'vision-effort': ['auto', readEffort],
  /** The model's context window, in tokens, in place of what its server says. */
  window: ['auto', readWindow],
  /** Calls to the model in one turn. */
  steps: ['20', wholeNumber(1, 100)],
  'explain-alerts': ['off', onOff],
  'sort-events': ['off', onOff],
  consolidate: ['off', onOff],
} satisfies Record<string, [absent: string, read: Reader]>;

type Field = keyof typeof FIELDS;

export function modelSetting(db: Db, field: Field): string {
  return getMeta(db, 'assistant')?.[field] ?? FIELDS[field][0];
}

function settingFor(field: Field): [string, Setting] {
  const key = `assistant.${field}`;
  const set: Setting['set'] = ({ db }, value) =>
    setMeta(db, 'assistant', { ...getMeta(db, 'assistant'), [field]: FIELDS[field][1](value.trim(), key) });
  return [key, { get: ({ db }) => modelSetting(db, field), set }];
}

export const MODEL_SETTINGS = Object.fromEntries((Object.keys(FIELDS) as Field[]).map(settingFor)) as Record<
  `assistant.${Field}`,
  Setting
>;

export function serverOf(db: Db): Server | undefined {
  const address = URL.parse(modelSetting(db, 'url'));
  return address ? serverAt(address, modelSetting(db, 'provider')) : undefined;
}

export interface Model extends Server {
  name: string;
}

export function modelOf(db: Db): Model | undefined {
  const [server, name] = [serverOf(db), modelSetting(db, 'model')];
  return server && name !== 'off' ? { ...server, name } : undefined;
}

/** Whether the user has switched on a thing that the assistant does by itself, and it has a model to do it with. */
export function isHandedOff(db: Db, task: 'explain-alerts' | 'sort-events' | 'consolidate'): boolean {
  return modelSetting(db, task) === 'on' && modelOf(db) !== undefined;
}
