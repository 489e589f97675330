// Turns a service's commands into one shell line, with its variables and folder.
import { quote } from 'shlex';
import { Refusal } from '../../errors.ts';
import { lookIfAllowed } from '../../files/paths.ts';
import { readText } from '../../files/text.ts';
import type { Host } from '../../host/host.ts';
import { attempt, checkVariable, naming, ORIGINAL_BYTES, type Original, type Problems } from '../original.ts';
import { type Setting, settingsOf, type Unit } from './unit.ts';
import { plainWord, rawWords, specifiersOf } from './words.ts';

type Fill = (text: string) => string;
type Variable = [name: string, value: string];

interface Step {
  line: string;
  mayFail: boolean;
}

/** `$NAME` counts only as a word of its own, where it is split at blanks. `${NAME}` counts anywhere, and is not. */
function shellWord(word: string): string {
  if (/^\$[A-Za-z_]\w*$/.test(word)) return word;
  const pieces = word.split(/(\$\$|\$\{[A-Za-z_]\w*\})/).map((piece, at) => {
    if (at % 2 === 0) return piece && quote(piece);
    return piece === '$$' ? "'$'" : `"${piece}"`;
  });
  return pieces.join('') || "''";
}

function stepsOf(value: string, fill: Fill): Step[] {
  const commands: string[][] = [[]];
  for (const word of rawWords(value)) {
    if (word === ';') commands.push([]);
    else commands.at(-1)?.push(fill(plainWord(word)));
  }
  return commands
    .filter((words) => words.length > 0)
    .map(([first = '', ...rest]) => {
      const [, flags = '', program = ''] = /^([-@:+!]*)(.*)$/s.exec(first) ?? [];
      const words = rest.slice(flags.includes('@') ? 1 : 0).map(flags.includes(':') ? quote : shellWord);
      return { line: [quote(program), ...words].join(' '), mayFail: flags.includes('-') };
    });
}

function variableOf(pair: string): Variable {
  const [, name, value] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
  if (name === undefined || value === undefined) throw new Refusal(`a variable must be NAME=value, not "${pair}"`);
  return [checkVariable(name), value];
}

function variablesIn(file: string): Variable[] {
  const text = naming(file, () => readText(file, ORIGINAL_BYTES));
  const lines = text.matchAll(
    /^[ \t]*([A-Za-z_]\w*)[ \t]*=[ \t]*(?:'([^']*)'|"((?:\\[\s\S]|[^"\\])*)"|((?:\\\n|.)*))/gm,
  );
  return [...lines].map(([, name = '', single, double, bare = '']): Variable => {
    const value = single ?? double?.replace(/\\(?:\n|(["\\`$]))/g, '$1') ?? bare.trim().replace(/\\(?:\n|(.))/g, '$1');
    return [name, value];
  });
}

function redirections(unit: Unit, fill: Fill): string {
  const [output, errors] = ['StandardOutput', 'StandardError'].map((key) => {
    const value = settingsOf(unit, 'Service', key).at(-1)?.value ?? 'inherit';
    const [, mode, path] = /^(append|file|truncate):(.*)$/s.exec(value) ?? [];
    if (path !== undefined) return `${mode === 'append' ? '>>' : '>'} ${quote(fill(path))}`;
    return key === 'StandardError' && value === 'inherit' ? '>&1' : undefined;
  });
  return (output ? ` ${output}` : '') + (errors && (output || errors !== '>&1') ? ` 2${errors}` : '');
}

/** Undefined if a part that the job depends on cannot be read; `problems` then says which. */
export function readService(
  unit: Unit,
  host: Host,
  problems: Problems,
): Pick<Original, 'command' | 'env' | 'folder'> | undefined {
  const fill = specifiersOf(unit.name, host);
  let whole = true;
  const each = <Value>(key: string, read: (setting: Setting) => Value[]): Value[] =>
    settingsOf(unit, 'Service', key).flatMap((setting) => {
      const values = attempt(problems, setting, () => read(setting));
      whole &&= values !== undefined;
      return values ?? [];
    });
  if (settingsOf(unit, 'Service', 'ExecStart').length === 0) throw new Refusal(`${unit.name} has no ExecStart`);

  const keys = ['ExecStartPre', 'ExecStart', 'ExecStartPost'];
  const steps = keys.flatMap((key) => each(key, ({ value }) => stepsOf(value, fill)));
  const set = each('Environment', (setting) =>
    rawWords(setting.value).flatMap((word) => {
      // systemd passes over a bad pair and keeps the others.
      const variable = attempt(problems, setting, () => variableOf(fill(plainWord(word))));
      return variable ? [variable] : [];
    }),
  );
  const read = each('EnvironmentFile', ({ origin, line, value }) => {
    const file = fill(value.replace(/^-/, ''));
    const variables = value.startsWith('-') && !lookIfAllowed(file) ? [] : variablesIn(file);
    problems.push({ origin, line, message: `the copy gets what ${file} holds now, and not later changes to it` });
    return variables;
  });
  const folder = each('WorkingDirectory', ({ value }) => [fill(value.replace(/^-/, ''))]).at(-1) ?? '~';
  if (!whole) return undefined;

  const suffix = redirections(unit, fill);
  const lines = steps.map(({ line, mayFail }) => {
    if (!mayFail) return line + suffix;
    return steps.length === 1 ? `${line}${suffix} || true` : `{ ${line}${suffix} || true; }`;
  });
  return { command: lines.join(' && '), env: Object.fromEntries([...set, ...read]), folder };
}
