import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { hasCode } from '../errors.ts';
import { namesIn } from '../files/paths.ts';

interface Process {
  pid: number;
  parent: number;
  group: number;
}

/** A negative pid is a group. One that has already gone is no error; a Mac says EPERM for a group of zombies. */
export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
  }
}

/** The fields of /proc/PID/stat after the name: state, parent, group and so on. Empty once the process is gone. */
function statOf(pid: number | string): string[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EACCES', 'EPERM')) return [];
    throw error;
  }
}

async function allProcesses(): Promise<Process[]> {
  const rows =
    process.platform === 'darwin'
      ? (await execa('/bin/ps', ['-axo', 'pid=,ppid=,pgid='], { lines: true })).stdout.map((line) =>
          line.trim().split(/\s+/),
        )
      : namesIn('/proc').flatMap((pid) => (/^\d+$/.test(pid) ? [[pid, ...statOf(pid).slice(1, 3)]] : []));
  return rows.map(([pid, parent, group]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group) }));
}

/** Ends a process group and all that descends from it. They are stopped first, so that none can fork away. */
export async function killTree(leader: number): Promise<void> {
  const found = new Set<number>();
  try {
    for (let known = -1; known < found.size; ) {
      known = found.size;
      for (const { pid, parent, group } of await allProcesses()) {
        if (found.has(pid) || (group !== leader && !found.has(parent) && !found.has(group))) continue;
        found.add(pid);
        signal(pid, 'SIGSTOP');
      }
    }
  } finally {
    for (const pid of [-leader, ...found]) signal(pid, 'SIGKILL');
  }
}

/** Waits for the first process of a Linux cage to end, which it does only after every other process in there. */
export async function cageEmptied(first: number): Promise<void> {
  for (let tries = 0; tries < 2000; tries++) {
    if (['Z', 'X', undefined].includes(statOf(first)[0])) return;
    await sleep(Math.min(tries, 5));
  }
  throw new Error('a process in the cage could not be ended');
}
