import { readFileSync, writeFileSync } from 'node:fs';
import { causeOf, Refusal } from '../errors.ts';
import { decodeText, readText } from '../files/text.ts';
import type { Host } from '../host/host.ts';
import { parseCrontab, RETIRED } from './crontab-lines.ts';
import { naming, ORIGINAL_BYTES, type Original, type Reading } from './original.ts';
import { runProgram } from './program.ts';

async function load(host: Host, file: string | undefined): Promise<{ bytes: Buffer; text: string }> {
  if (file !== undefined)
    return { text: naming(file, () => readText(file, ORIGINAL_BYTES)), bytes: readFileSync(file) };
  const bytes = await runProgram(host, 'crontab', ['-l'], { harmless: /no crontab for/i });
  return { bytes, text: decodeText(bytes) };
}

/** Every other byte stays as it is, except that UTF-16, which no cron reads, becomes UTF-8. */
function commentedOut(bytes: Buffer, jobs: Original[]): Buffer {
  const retired = new Set(jobs.map(({ line }) => line));
  const source = bytes.includes(0) ? Buffer.from(decodeText(bytes)) : bytes;
  const lines = source.toString('latin1').match(/[^\r\n]*(\r*\n|\r|$)/g) ?? [];
  const changed = lines.map((line, at) => (retired.has(at + 1) ? line.replace(/^(ï»¿)?/, `$&${RETIRED}`) : line));
  return Buffer.from(changed.join(''), 'latin1');
}

async function save(host: Host, file: string | undefined, bytes: Buffer): Promise<void> {
  if (file === undefined) await runProgram(host, 'crontab', ['-'], { input: bytes });
  else {
    try {
      // Written in place, so that a link, its owner and its mode stay.
      writeFileSync(file, bytes, { flush: true });
    } catch (error) {
      throw new Refusal(`${file} cannot be changed: ${causeOf(error)}.`, { cause: error });
    }
  }
}

export async function readCrontab(host: Host, file: string | undefined): Promise<Reading> {
  const origin = file ?? 'your crontab';
  const { bytes, text } = await load(host, file);
  return {
    ...parseCrontab(text, origin),
    files: () => new Map([['crontab', bytes]]),
    async switchOff(jobs) {
      if (!(await load(host, file)).bytes.equals(bytes)) {
        throw new Refusal(`Nothing was switched off, since ${origin} has just been changed. Try again.`);
      }
      await save(host, file, commentedOut(bytes, jobs));
    },
  };
}
