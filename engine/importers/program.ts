import { execa } from 'execa';
import { Refusal } from '../errors.ts';
import { findProgram, type Host } from '../host/host.ts';
import { MINUTE } from '../time.ts';
import { ORIGINAL_BYTES } from './original.ts';

interface Options {
  input?: Buffer;
  /** A complaint that only means there is nothing to show or do. */
  harmless?: RegExp;
}

/** Runs crontab, launchctl or systemctl, and returns what it printed. */
export async function runProgram(host: Host, name: string, words: string[], options: Options = {}): Promise<Buffer> {
  const program = findProgram(name, host);
  if (!program) throw new Refusal(`The program ${name} was not found on your PATH.`);
  const result = await execa(program, words, {
    env: { ...host.env, LC_ALL: 'C' },
    extendEnv: false,
    input: options.input ?? '',
    encoding: 'buffer',
    stripFinalNewline: false,
    maxBuffer: ORIGINAL_BYTES,
    timeout: MINUTE,
    reject: false,
  });
  if (!result.failed) return Buffer.from(result.stdout);
  const complaint = new TextDecoder().decode(result.stderr).trim();
  if (options.harmless?.test(complaint)) return Buffer.alloc(0);
  throw new Refusal(`${[name, ...words].join(' ')} failed: ${complaint || result.shortMessage}`);
}
