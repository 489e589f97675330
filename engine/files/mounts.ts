import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fromBytes } from './raw.ts';

export function parseMountinfo(text: string): string[] {
  return text
    .split('\n')
    .flatMap((line) => line.split(' ')[4] ?? [])
    .map((path) => path.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8))));
}

/** Lines of a Mac's `mount`: `/dev/disk4s1 on /Volumes/My Disk (apfs, local)`. */
export function parseMacMount(text: string): string[] {
  return [...text.matchAll(/^.+? on (\/.*) \([^(]*\)$/gm)].flatMap((match) => match[1] ?? []);
}

export function mountPoints(): string[] {
  return process.platform === 'darwin'
    ? parseMacMount(execFileSync('/sbin/mount', { encoding: 'utf8', timeout: 10_000 }))
    : parseMountinfo(fromBytes(readFileSync('/proc/self/mountinfo')));
}
