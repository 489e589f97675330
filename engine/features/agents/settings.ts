import { Refusal } from '../../common/errors.ts';
import { DAY, SECOND } from '../../common/time.ts';
import { parseDuration } from '../../common/trigger/duration.ts';
import { shorten } from '../../common/words.ts';
import type { Db } from '../../store/db.ts';
import { getMeta, setMeta } from '../../store/meta.ts';
import type { Setting } from '../../store/setting.ts';

const USUAL = {
  /** Of one turn, without the time that it waits for the user. */
  'time-limit': '1h',
  /** With no word from the agent. */
  'stall-time': '5m',
  /** After this a permission request counts as refused. */
  'answer-time': '15m',
};

type Field = keyof typeof USUAL;

const settingText = (db: Db, field: Field): string => getMeta(db, 'agentSettings')?.[field] ?? USUAL[field];

export const agentDuration = (db: Db, field: Field): number => parseDuration(settingText(db, field)) ?? 0;

function settingFor(field: Field): [string, Setting] {
  const key = `agent.${field}`;
  const set: Setting['set'] = ({ db }, value) => {
    const duration = parseDuration(value.trim()) ?? 0;
    if (duration < SECOND || duration > DAY)
      throw new Refusal(
        `${key} must be a duration from a second to a day, such as ${USUAL[field]}, not "${shorten(value, 80)}".`,
      );
    setMeta(db, 'agentSettings', { ...getMeta(db, 'agentSettings'), [field]: value.trim() });
  };
  return [key, { get: ({ db }) => settingText(db, field), set }];
}

export const AGENT_SETTINGS = Object.fromEntries((Object.keys(USUAL) as Field[]).map(settingFor)) as Record<
  `agent.${Field}`,
  Setting
>;
