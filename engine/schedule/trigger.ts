import { Cron } from 'croner';
import { didYouMean, listItems, unquote } from '../chore/words.ts';
import { messageOf, Refusal } from '../errors.ts';
import { MINUTE } from '../time.ts';
import { capitalise, span } from '../words.ts';
import { parseDuration } from './duration.ts';

const NAMED = {
  night: { pattern: '0 3 * * *', words: 'every night' },
  daily: { pattern: '0 12 * * *', words: 'every day at noon' },
  hourly: { pattern: '0 * * * *', words: 'every hour' },
  often: { pattern: '*/5 * * * *', words: 'every 5 minutes' },
};

const FORMS = 'night, daily, hourly, often, on-demand, event:NAME, after:ID, every:DURATION, at:TIME or cron:"FIELDS"';

export type Trigger =
  | { kind: keyof typeof NAMED | 'on-demand' }
  | { kind: 'event' | 'after'; name: string }
  | { kind: 'every'; period: number }
  | { kind: 'at'; local: string }
  | { kind: 'cron'; pattern: string };

function cronOf(pattern: string): Cron {
  const [, , day, , weekday] = pattern.split(' ');
  // cron wants both day fields to match when either starts with `*`, and otherwise one of them.
  const domAndDow = Boolean(day?.startsWith('*') || weekday?.startsWith('*'));
  return new Cron(pattern, { mode: '5-part', fixedTimeRule: 'no-wildcard', domAndDow });
}

function parseCron(value: string): Trigger {
  const pattern = value.split(/\s+/).join(' ');
  try {
    if (pattern.split(' ').length !== 5) throw new Error('it needs five fields, in quotes');
    cronOf(pattern);
  } catch (error) {
    throw new Refusal(`cron:"${value}" is not a schedule: ${messageOf(error).replace(/^CronPattern: /, '')}`);
  }
  return { kind: 'cron', pattern };
}

function parseAt(value: string): Trigger {
  const [, date, time] = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::00)?$/i.exec(value) ?? [];
  const local = `${date}T${time}`;
  const asWritten = new Date(`${local}Z`);
  if (Number.isNaN(asWritten.getTime()) || !asWritten.toISOString().startsWith(local)) {
    throw new Refusal(`at: needs a local time such as 2027-01-31T09:00, not "${value}"`);
  }
  return { kind: 'at', local };
}

function parseTrigger(text: string): Trigger {
  const [head = '', ...rest] = text.split(':');
  const kind = head.trim().toLowerCase();
  const value = unquote(rest.join(':').trim()).trim();
  if (rest.length === 0 && (kind === 'on-demand' || Object.hasOwn(NAMED, kind))) return { kind } as Trigger;
  if (kind === 'cron') return parseCron(value);
  if (kind === 'at') return parseAt(value);
  if (kind === 'event' || kind === 'after') {
    if (!/^\S+$/.test(value)) throw new Refusal(`${kind}: needs one name, not "${value}"`);
    return { kind, name: value };
  }
  if (kind === 'every') {
    const period = parseDuration(value) ?? 0;
    if (period < MINUTE) throw new Refusal(`every: needs a duration of a minute or more, such as 90m, not "${value}"`);
    return { kind, period };
  }
  throw new Refusal(
    `trigger must be ${FORMS}, not "${text}".${didYouMean(kind, [...Object.keys(NAMED), 'on-demand'])}`,
  );
}

export function parseTriggers(text: string): Trigger[] {
  const triggers = listItems(text, /,/).map(parseTrigger);
  if (triggers.length === 0) throw new Refusal(`trigger must be ${FORMS}, not empty`);
  return triggers;
}

/** The first time after `after` at which a trigger fires, or null if it has no such time. */
export function nextTime(trigger: Trigger, after: number): number | null {
  switch (trigger.kind) {
    case 'on-demand':
    case 'event':
    case 'after':
      return null;
    case 'every':
      return after + trigger.period;
    case 'at': {
      const time = new Date(trigger.local).getTime();
      return time > after ? time : null;
    }
    default: {
      const cron = cronOf(trigger.kind === 'cron' ? trigger.pattern : NAMED[trigger.kind].pattern);
      return cron.nextRun(new Date(after))?.getTime() ?? null;
    }
  }
}

function inWords(trigger: Trigger): string {
  switch (trigger.kind) {
    case 'on-demand':
      return 'when you ask';
    case 'event':
      return `on the event ${trigger.name}`;
    case 'after':
      return `after ${trigger.name}`;
    case 'every':
      return `every ${trigger.period % (60 * MINUTE) ? `${trigger.period / MINUTE} minutes` : span(trigger.period)}`;
    case 'at':
      return `once, on ${trigger.local.replace('T', ' at ')}`;
    case 'cron':
      return `on the schedule ${trigger.pattern}`;
    default:
      return NAMED[trigger.kind].words;
  }
}

export function triggersInWords(triggers: readonly Trigger[]): string {
  return capitalise(triggers.map(inWords).join(', or '));
}
