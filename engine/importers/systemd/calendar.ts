// Turns an OnCalendar expression into a trigger.
import { Refusal } from '../../errors.ts';
import { CRON_FIELDS, valuesIn } from '../../schedule/cron-fields.ts';
import { cronTrigger, parseTriggers, type Trigger } from '../../schedule/trigger.ts';

const SHORTHANDS = new Map([
  ['minutely', '*:*'],
  ['hourly', '*:0'],
  ['daily', '0:0'],
  ['weekly', 'Mon'],
  ['monthly', '*-1'],
  ['quarterly', '1,4,7,10-1'],
  ['semiannually', '1,7-1'],
  ['yearly', '1-1'],
  ['annually', '1-1'],
]);

const WEEKDAYS = '(?:mon|tue|wed|thu|fri|sat|sun)[a-z,.-]*';
const PART = String.raw`[\d*][\d*,./]*`;
const DATE = `(?:(?<year>${PART})-)?(?<month>${PART})-(?<day>${PART})`;
const TIME = `(?<hour>${PART}):(?<minute>${PART})(?::(?<second>${PART}))?`;
const EXPRESSION = new RegExp(`^(?:(?<weekday>${WEEKDAYS}) )?(?:${DATE} )?(?:${TIME} )?(?:(?<zone>[a-z]\\S*) )?$`, 'i');

/** `1..5` is cron's `1-5`, and `10/20` runs from 10 to the field's end. */
function cronField(text: string, { high }: { high: number }): string {
  return text.replaceAll('..', '-').replace(/(?<=^|,)(\d+)\//g, `$1-${high}/`);
}

/** systemd wants both to match. cron does so only if one starts with `*`, which always takes in the 1st, or Sunday. */
function dayFields(day: string, weekday: string): [day: string, weekday: string] {
  if (day.startsWith('*') || weekday === '*') return [day, weekday];
  if (valuesIn(CRON_FIELDS.day, day).includes(1)) return [`*/31,${day}`, weekday];
  if (valuesIn(CRON_FIELDS.weekday, weekday).includes(0)) return [day, `*/7,${weekday}`];
  throw new Refusal('a weekday within these days of the month has no cron form');
}

export function calendarTriggers(expression: string): Trigger[] {
  if (expression.includes('~')) throw new Refusal('days counted from the end of the month have no cron form');
  const spelled = expression.replace(/^\S+/, (word) => SHORTHANDS.get(word.toLowerCase()) ?? word);
  const parts = EXPRESSION.exec(`${spelled.replace(/\s+/g, ' ')} `)?.groups;
  if (!parts || !(parts.weekday || parts.day || parts.hour)) {
    throw new Refusal('expected weekdays, a date and a time, such as Mon..Fri *-*-* 08:00');
  }
  const { weekday = '*', year = '*', month = '*', day = '*', hour = '0', minute = '0', second = '0', zone } = parts;
  if (!/^[0-5]?\d(\.\d+)?$/.test(second)) throw new Refusal('a job can run at most once a minute');
  if (year !== '*') {
    const [mm, dd, hh, min] = [month, day, hour, minute].map((part) => part.padStart(2, '0'));
    const local = `${year}-${mm}-${dd}T${hh}:${min}`;
    if (/^\d{4}[\dT:-]+$/.test(local) && weekday === '*' && !zone) return parseTriggers(`at:${local}`);
    throw new Refusal('a year can be named only for one date and time, with no weekday or zone');
  }
  // systemd's week ends on Sunday.
  const weekdays = cronField(weekday.replace(/,$/, ''), CRON_FIELDS.weekday).replace(
    /(?<!sun(day)?)-sun(day)?/gi,
    '-7',
  );
  const [onDays, onWeekdays] = dayFields(cronField(day, CRON_FIELDS.day), weekdays);
  const time = [cronField(minute, CRON_FIELDS.minute), cronField(hour, CRON_FIELDS.hour)];
  return [cronTrigger([...time, onDays, cronField(month, CRON_FIELDS.month), onWeekdays].join(' '), zone)];
}
