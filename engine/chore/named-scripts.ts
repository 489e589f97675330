// Trust in a job covers the scripts that its command names. No shell is asked, so this goes by the words alone.
import { createHash } from 'node:crypto';
import { basename, resolve } from 'node:path';
import { causeOf } from '../errors.ts';
import { canonical, lookIfAllowed, within } from '../files/paths.ts';
import { readStart } from '../files/text.ts';
import type { Host } from '../host/host.ts';
import type { Params } from './params.ts';
import { unquote } from './words.ts';

const SCRIPT_BYTES = 1_000_000;
const INTERPRETER = /^(\.|source|(ba|da|z|k|fi)?sh|python[\d.]*|node|deno|bun|perl|ruby|php|lua|Rscript|osascript)$/;
const SCRIPT_NAME = /\.(sh|bash|zsh|py|[cm]?[jt]s|pl|rb|php|lua|scpt|command)$/;
/** The system's own programs change with every update, which is no reason to ask again. */
const SYSTEM = [
  '/usr/bin',
  '/usr/sbin',
  '/usr/lib',
  '/usr/libexec',
  '/usr/share',
  '/bin',
  '/sbin',
  '/snap',
  '/nix',
  '/System',
  '/opt/homebrew',
  '/usr/local/Cellar',
];
const TOKEN = /[;&|()\n`]+|[<>]+&?|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;&|()<>`])+/g;

export interface NamedScript {
  path: string;
  /** For a compiled program or a very long script, a line that changes when it does. */
  text: string;
}

const cache = new Map<string, { stamp: string; text: string }>();

function textOf(path: string, stamp: string, isNew: boolean): string {
  const known = cache.get(path);
  if (known?.stamp === stamp && !isNew) return known.text;
  let text: string;
  try {
    const { bytes, total } = readStart(path, SCRIPT_BYTES);
    const sum = (): string => createHash('sha256').update(bytes).digest('hex').slice(0, 16);
    text =
      total > SCRIPT_BYTES || bytes.includes(0)
        ? `[a program of ${total} bytes, ${sum()}, ${lookIfAllowed(path)?.mtime.toISOString()}]\n`
        : bytes.toString();
  } catch (error) {
    text = `[cannot be read: ${causeOf(error)}]\n`;
  }
  cache.set(path, { stamp, text });
  return text;
}

/** `runs` says that the word stands where a program is named. Any other word counts only if it looks like a script. */
function scriptAt(path: string, runs: boolean): NamedScript | undefined {
  const stats = lookIfAllowed(path);
  if (!stats?.isFile() || !(runs || SCRIPT_NAME.test(path) || stats.mode & 0o100)) return undefined;
  const text = textOf(path, `${stats.ino}:${stats.size}:${stats.ctimeMs}`, Date.now() - stats.ctimeMs < 2000);
  return runs || SCRIPT_NAME.test(path) || text.startsWith('#!') ? { path, text } : undefined;
}

type Place = 'program' | 'script' | 'argument' | 'data';

function placeAfter(name: string): Place {
  if (INTERPRETER.test(name)) return 'script';
  if (/^(env|nohup|exec|time|if|then|else|do|\{|!)$/.test(name)) return 'program';
  // What these name may look like a script, but is what the job itself writes.
  return /^(tee|cp|mv|rm|touch|rsync|curl|wget)$/.test(name) ? 'data' : 'argument';
}

export function namedScripts(params: Params, host: Host): NamedScript[] {
  const found = new Map<string, NamedScript>();
  const programFolders = params.env_PATH?.split(':') ?? host.path.folders;
  const variable = (name: string): string | undefined =>
    params[`env_${name}`] ?? (name === 'HOME' ? host.home : undefined);
  let folder = params.dir?.startsWith('/') ? params.dir : host.home;

  const isSystem = (path: string): boolean => SYSTEM.some((system) => within(path, system));
  const note = (word: string, place: Place): void => {
    const onPath = word.includes('/') ? [] : programFolders.map((each) => resolve(folder, each, word));
    // An argument may be the program of a wrapper, such as `timeout 1h backup`.
    const paths =
      place === 'program' && onPath.length > 0
        ? onPath
        : [resolve(folder, word), ...onPath.filter((path) => !isSystem(path))];
    const present = paths.find((path) => lookIfAllowed(path)?.isDirectory() === false);
    const path = present && canonical(present);
    const script = path && !isSystem(path) && scriptAt(path, place !== 'argument');
    if (script) found.set(script.path, script);
  };
  const scan = (command: string): void => {
    let previous = '';
    let next: Place = 'program';
    for (const token of command.match(TOKEN) ?? []) {
      const word = unquote(token)
        .replace(/^~(?=\/|$)/, '$HOME')
        .replace(/\$\{?(\w+)\}?/g, (all, name) => variable(name) ?? all);
      if (/^[;&|(\n`]/.test(token)) next = 'program';
      else if (previous === 'cd') folder = resolve(folder, word);
      else if (next !== 'data' && /^-(\w*c|-command)$/.test(previous) && /\s/.test(word) && word !== command)
        scan(word);
      else if (next !== 'data' && !/^[<>]/.test(previous) && !/^([<>)-]|\w+=)/.test(token)) {
        note(word, next);
        next = placeAfter(basename(word));
      }
      previous = token;
    }
  };
  scan(params.cmd ?? '');
  return [...found.values()];
}
