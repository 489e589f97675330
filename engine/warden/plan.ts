// Reads what `aromba-plan` wrote. A script can write these files by other means, so nothing in them is trusted.

import { join } from 'node:path';
import type { Op } from '../api/views.ts';
import { messageOf, Refusal } from '../errors.ts';
import { namesIn } from '../files/paths.ts';
import { splitNames } from '../files/raw.ts';
import { readStart } from '../files/text.ts';

export const PLAN_BYTES = 200_000_000;

/** One call of `aromba-plan`. */
export interface Order {
  op: Op;
  /** The folder to move to. */
  into: string;
  idleDays: number;
  /** A folder in which any recent change keeps these items. */
  project: string;
  /** Programs that must not be running. The first is the name that the user knows. */
  unlessRunning: string[];
  /** Every second path goes only if the one before it does. */
  pairs: boolean;
  paths: string[];
}

const OPS: Record<string, Op> = { quarantine: 'quarantine', delete: 'delete', 'move-to': 'move' };

export function planFiles(folder: string): string[] {
  const names = namesIn(folder).filter((name) => name.startsWith('plan.'));
  return names.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).map((name) => join(folder, name));
}

function planBytes(file: string): Buffer {
  const { bytes, total } = readStart(file, PLAN_BYTES);
  if (total > PLAN_BYTES) throw new Error('it is too long');
  return bytes;
}

function readOrder(file: string): Order {
  const bytes = planBytes(file);
  // A list cut in the middle of a name could name another file.
  if (bytes.at(-1) !== 0) throw new Error('each path must end with a NUL byte, as `find -print0` writes them');
  const fields = splitNames(bytes);
  const [verb = '', into = '', idleDays = '', project = '', running = '', pairs = '', cwd = ''] = fields.splice(0, 7);
  const op = Object.hasOwn(OPS, verb) ? OPS[verb] : undefined;
  if (!op || !/^\d+$/.test(idleDays) || !cwd.startsWith('/') || (op === 'move') !== (into !== '')) {
    throw new Error('it was not written by aromba-plan');
  }
  if (pairs && (fields.length % 2 === 1 || fields.includes('')))
    throw new Error('with --pairs, the paths must come two by two');
  const absolute = (path: string): string => (path === '' || path[0] === '/' ? path : `${cwd}/${path}`);
  return {
    op,
    into: absolute(into),
    idleDays: Number(idleDays),
    project: absolute(project),
    unlessRunning: running
      .split(',')
      .map((name) => name.trim())
      .filter(Boolean),
    pairs: pairs !== '',
    paths: fields.filter(Boolean).map(absolute),
  };
}

function refusing<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new Refusal(`The plan was refused: ${messageOf(error)}.`, { cause: error });
  }
}

export const readPlan = (folder: string): Order[] => refusing(() => planFiles(folder).map(readOrder));

/** Whether two plans ask for the same things, in whatever order. */
export function samePlan(folder: string, twin: string): boolean {
  const [ours, theirs] = [planFiles(folder), planFiles(twin)];
  const isTwin = (file: string, at: number): boolean => planBytes(file).equals(planBytes(theirs[at] ?? file));
  if (refusing(() => ours.length === theirs.length && ours.every(isTwin))) return true;
  const flat = (plan: Order[]): string[] =>
    plan
      .flatMap(({ op, into, idleDays, project, paths }) =>
        paths.map((path) => [op, into, idleDays, project, path].join('\0')),
      )
      .sort();
  const [first, second] = [flat(readPlan(folder)), flat(readPlan(twin))];
  return first.length === second.length && first.every((line, at) => line === second[at]);
}
