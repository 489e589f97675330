// Reads one timer, with the service that it starts.
import { Refusal } from '../../errors.ts';
import type { Host } from '../../host/host.ts';
import { parseDuration } from '../../schedule/duration.ts';
import { type Trigger, triggersText } from '../../schedule/trigger.ts';
import { SECOND } from '../../time.ts';
import { attempt, interval, LOST_TRIGGER, naming, type Original, type Problems } from '../original.ts';
import { calendarTriggers } from './calendar.ts';
import { readService } from './service.ts';
import { loadUnit, type Setting, settingsOf, TIMES, type Unit } from './unit.ts';
import { specifiersOf } from './words.ts';

const DEFAULT_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

/** By section, the keys that are carried over, or that change nothing about what a job does. */
const UNDERSTOOD = new Map([
  ['Unit', /^(Description|Documentation|After|Before|RefuseManual\w+|StartLimit\w+|DefaultDependencies)$/],
  ['Timer', new RegExp(`${TIMES.source}|^(Unit|Persistent|AccuracySec|RemainAfterElapse)$`)],
  [
    'Service',
    /^(Type|ExecStart(Pre|Post)?|Environment(File)?|WorkingDirectory|Standard(Output|Error)|Syslog\w+|Nice|(IO|CPU)Scheduling\w+|KillMode)$/,
  ],
  ['Install', /./],
]);

function periodOf(value: string): number {
  // To systemd a capital M is months, which differ in length.
  const period = /^\d+$/.test(value) ? Number(value) * SECOND : value.includes('M') ? undefined : parseDuration(value);
  if (period === undefined) throw new Refusal('expected a time in seconds, minutes, hours, days or weeks');
  return Math.round(period);
}

function triggersOf(
  { origin, line, key, value }: Setting,
  fill: (text: string) => string,
  problems: Problems,
): Trigger[] {
  return naming(`${key}=${value}`, () => {
    if (key === 'OnCalendar') return calendarTriggers(fill(value));
    if (key.startsWith('OnUnit')) return [interval(periodOf(value), value)];
    if (!/^0\D*$/.test(value)) {
      problems.push({ origin, line, message: `${key}=${value}: the copy runs after each boot, without this delay` });
    }
    return [{ kind: 'event', name: 'boot' }];
  });
}

function noteTheRest({ settings }: Unit, problems: Problems): void {
  for (const { origin, line, section, key } of settings) {
    if (UNDERSTOOD.get(section)?.test(key) || key.startsWith('X-') || section.startsWith('X-')) continue;
    problems.push({
      origin,
      line,
      message: `${key} ${section ? `in [${section}]` : 'outside a section'} is not carried over`,
    });
  }
}

export interface Timer {
  job: Omit<Original, 'enabled'>;
  files: string[];
}

export function readTimer(name: string, folders: string[], host: Host, problems: Problems): Timer | undefined {
  const timer = loadUnit(name, folders, problems);
  const fill = specifiersOf(name, host);
  const times = timer.settings.filter(({ section, key }) => section === 'Timer' && TIMES.test(key));
  const [first] = times;
  if (!first) throw new Refusal(`${name} has no OnCalendar or other time in a [Timer] section`);
  const read = times.map((setting) => attempt(problems, setting, () => triggersOf(setting, fill, problems)));
  const triggers = new Map(read.flatMap((each) => each ?? []).map((trigger) => [triggersText([trigger]), trigger]));
  if (triggers.size === 0) return undefined;

  const named = settingsOf(timer, 'Timer', 'Unit').at(-1)?.value;
  const service = loadUnit(named ? fill(named) : name.replace(/(\.timer)?$/, '.service'), folders, problems);
  const started = readService(service, host, problems);
  if (!started) return undefined;
  for (const unit of [timer, service]) noteTheRest(unit, problems);
  const [origin = name] = timer.files;
  const job = {
    ...{ origin, line: first.origin === origin ? first.line : 1, identity: name, name: name.replace(/\.timer$/, '') },
    ...{ ...started, triggers: [...triggers.values()], stdin: null, defaultPath: DEFAULT_PATH, shell: '/bin/sh' },
    staysBecause: read.includes(undefined) ? LOST_TRIGGER : undefined,
  };
  return { job, files: [...timer.files, ...service.files] };
}
