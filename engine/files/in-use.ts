import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { hasCode, Refusal } from '../errors.ts';
import { fromBytes } from './raw.ts';

/** A process may end while it is being read, and other users' processes are closed to us. */
function ifReadable<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EACCES', 'EPERM', 'EINVAL', 'ENAMETOOLONG')) return [];
    throw error;
  }
}

function usedBy(folder: string): string[] {
  const [maps] = ifReadable(() => [fromBytes(readFileSync(`${folder}/maps`))]);
  // A process with no memory to show is the kernel's, has ended or is closed to us, and each refusal takes time.
  if (!maps) return [];
  const mapped = maps.match(/(?<= )\/.*/g) ?? [];
  const links = ['cwd', 'exe', ...ifReadable(() => readdirSync(`${folder}/fd`)).map((fd) => `fd/${fd}`)];
  const open = links.flatMap((link) => ifReadable(() => [fromBytes(readlinkSync(`${folder}/${link}`, 'buffer'))]));
  return [...open, ...mapped];
}

const LSOF_ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', '\\': '\\' };

/** `lsof -F n` starts each name with `n`, and writes bytes that it cannot print as `\xNN`. */
export function parseLsof(output: Buffer): string[] {
  const names = output.toString('latin1').match(/(?<=^n)\/.*/gm) ?? [];
  return names.map((name) => {
    const bytes = name.replace(/\\(?:x([0-9a-f]{2})|([nrtbf\\]))/g, (_, hex: string | undefined, letter: string) =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (LSOF_ESCAPES[letter] ?? letter),
    );
    return fromBytes(Buffer.from(bytes, 'latin1'));
  });
}

function usedOnMac(): string[] {
  const lsof = spawnSync('/usr/sbin/lsof', ['-nPw', '-F', 'n'], { timeout: 60_000, maxBuffer: 256e6 });
  // lsof exits with 1 whenever any one process was closed to it, so only its output tells whether it worked.
  if (lsof.error || lsof.stdout.length === 0) {
    throw new Refusal(`Could not tell which files are in use: ${lsof.error?.message ?? lsof.stderr.toString()}`);
  }
  return parseLsof(lsof.stdout);
}

/** Every path that one of the user's programs has open, has mapped, or works in. */
export function pathsInUse(): Set<string> {
  if (process.platform === 'darwin') return new Set(usedOnMac());
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  return new Set(pids.flatMap((pid) => usedBy(`/proc/${pid}`)).filter((path) => path.startsWith('/')));
}
