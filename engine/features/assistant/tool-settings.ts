// The settings that give the assistant more tools. Each is off at first.

import { Refusal } from '../../common/errors.ts';
import { meansOff } from '../../common/words.ts';
import type { Db } from '../../store/db.ts';
import type { StoreDeps } from '../../store/deps.ts';
import { getMeta, setMeta } from '../../store/meta.ts';
import { readSwitch, type Setting } from '../../store/setting.ts';

type Reader = (value: string, key: string) => string;

/** The secret that holds the key of Brave's search. */
export const BRAVE_KEY = 'search:brave';

const onOff: Reader = (value, key) => (readSwitch(value, key) ? 'on' : 'off');

const readSearch: Reader = (value, key) => {
  if (meansOff(value)) return 'off';
  if (value.toLowerCase() === 'brave') return 'brave';
  const address = URL.parse(value);
  if (address && /^https?:$/.test(address.protocol) && !address.username && !address.password && !address.search)
    return value;
  throw new Refusal(
    `${key} must be off, brave, or the address of a SearXNG server such as http://localhost:8888, with no password or "?".`,
  );
};

const readBrowser: Reader = (value, key) => {
  if (value.startsWith('/')) return value;
  if (/^(on|off|)$/i.test(value)) return value.toLowerCase() || 'off';
  throw new Refusal(`${key} must be on, off, or the full path of Chrome, Chromium, Edge or Brave.`);
};

const READERS = { search: readSearch, browser: readBrowser, 'change-files': onOff, pages: onOff };

type Field = keyof typeof READERS;

export const toolSetting = (db: Db, field: Field): string => getMeta(db, 'assistantTools')?.[field] ?? 'off';

function settingFor(field: Field): [string, Setting] {
  const key = `assistant.${field}`;
  const set: Setting['set'] = ({ db }, value) =>
    setMeta(db, 'assistantTools', { ...getMeta(db, 'assistantTools'), [field]: READERS[field](value.trim(), key) });
  return [key, { get: ({ db }) => toolSetting(db, field), set }];
}

export const TOOL_SETTINGS = Object.fromEntries((Object.keys(READERS) as Field[]).map(settingFor)) as Record<
  `assistant.${Field}`,
  Setting
>;

/** Null removes it. */
export async function storeSearchKey(
  deps: Pick<StoreDeps, 'secrets' | 'changed'>,
  given: string | null,
): Promise<void> {
  const key = given?.trim();
  if (key === undefined) await deps.secrets.remove(BRAVE_KEY);
  else if (/^[!-~]{8,500}$/.test(key)) await deps.secrets.set(BRAVE_KEY, key);
  else throw new Refusal('A key is one word of 8 to 500 plain characters.');
  deps.changed();
}
