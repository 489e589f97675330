// Reads a crontab's text the way Debian's cron does.
import { Refusal } from '../errors.ts';
import { cronTrigger } from '../schedule/trigger.ts';
import { checkZone } from '../schedule/zone.ts';
import { nameFor } from './name.ts';
import { attempt, checkVariable, type Original, type Place, type Problems } from './original.ts';

export const RETIRED = '# Moved to Aromba: ';

const SETTING = /^("[^"]*"|'[^']*'|[^\s=]+)\s*=\s*(.*)$/s;
const JOB = /^(@\S+|(?:\S+\s+){4}\S+)\s+(\S.*)$/s;

const unquoted = (text: string): string => text.replace(/^(["'])(.*)\1$/s, '$2');

function settingOf(written: string, value: string): [name: string, value: string] {
  const name = checkVariable(unquoted(written));
  if (value === '') throw new Refusal(`an empty value needs quotes: ${name}=""`);
  if (/^["']/.test(value) && value.indexOf(value.charAt(0), 1) !== value.length - 1) {
    throw new Refusal(`a quoted value must end at its closing quote, with no comment after it, not ${value}`);
  }
  return [name, unquoted(value)];
}

/** The first bare `%` ends the command. What follows is its input, with a new line for each further one. */
function commandOf(text: string): Pick<Original, 'command' | 'stdin'> {
  const end = [...text.matchAll(/\\.|%/gs)].find(([found]) => found === '%')?.index ?? text.length;
  const input = text.slice(end + 1).replace(/\\%|%/g, (found) => (found === '%' ? '\n' : '%'));
  return {
    command: text.slice(0, end).replace(/\\([\\%])/g, '$1'),
    stdin: input === '' ? null : input.replace(/(?<!\n)$/, '\n'),
  };
}

function jobOf(text: string, env: Record<string, string>, place: Place, identity: string): Original {
  if (/^export\s/.test(text)) throw new Refusal('a crontab sets a variable as NAME=value, without "export"');
  const [, fields, rest] = JOB.exec(text) ?? [];
  if (fields === undefined || rest === undefined) {
    throw new Refusal(`a line must be NAME=value, or five time fields and a command, not "${text.slice(0, 80)}"`);
  }
  const triggers = [cronTrigger(fields, env.CRON_TZ || undefined)];
  const { command, stdin } = commandOf(rest);
  if (command.trim() === '') throw new Refusal('there is no command before the %');
  return {
    ...{ ...place, identity, name: nameFor(command), triggers, command, stdin, env: { ...env }, enabled: true },
    ...{ defaultPath: '/usr/bin:/bin', shell: env.SHELL || '/bin/sh', folder: env.HOME || '~' },
  };
}

export function parseCrontab(text: string, origin: string): { jobs: Original[]; problems: Problems } {
  const jobs: Original[] = [];
  const problems: Problems = [];
  const env: Record<string, string> = {};
  const seen = new Map<string, number>();
  // Equal lines are separate jobs. Retired ones are counted too, so that the others keep their numbers.
  const identify = (line: string): string => {
    const words = line.trim().split(/\s+/).join(' ');
    seen.set(words, (seen.get(words) ?? 0) + 1);
    return `${seen.get(words)} ${words}`;
  };
  text.split('\n').forEach((written, at) => {
    const line = written.trimStart();
    const place = { origin, line: at + 1 };
    if (line.startsWith(RETIRED)) identify(line.slice(RETIRED.length));
    if (line === '' || line.startsWith('#')) return;
    attempt(problems, place, () => {
      const [, left, right] = SETTING.exec(line.trimEnd()) ?? [];
      if (left === undefined || right === undefined) jobs.push(jobOf(line, env, place, identify(line)));
      else {
        const [name, value] = settingOf(left, right);
        env[name] = value;
        if (name === 'CRON_TZ' && value) checkZone(value);
      }
    });
  });
  return { jobs, problems };
}
