// Reads what `aromba-plan` wrote. A script can write these files by other means, so nothing in them is trusted.

import { closeSync, readSync } from 'node:fs';
import { join } from 'node:path';
import type { Op } from '../api/views.ts';
import { messageOf, Refusal } from '../errors.ts';
import { namesIn } from '../files/paths.ts';
import { splitNames } from '../files/raw.ts';
import { openOrdinary } from '../files/text.ts';

export const PLAN_BYTES = 200_000_000;
const PIECE_BYTES = 64 * 1024;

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

/**
 * A plan's bytes, in pieces that end with a whole path and share one buffer. A buffer for all of a long plan would stay
 * with the process after it was freed.
 */
function* piecesOf(file: string): Generator<Buffer, undefined> {
  const { descriptor, total } = openOrdinary(file);
  try {
    if (total > PLAN_BYTES) throw new Error('it is too long');
    const buffer = Buffer.allocUnsafe(PIECE_BYTES);
    let at = 0;
    do {
      const read = buffer.subarray(0, readSync(descriptor, buffer, 0, Math.min(PIECE_BYTES, total - at), at));
      const length = read.lastIndexOf(0) + 1;
      // A list cut in the middle of a name could name another file.
      if (length === 0) throw new Error('each path must end with a NUL byte, as `find -print0` writes them');
      yield read.subarray(0, length);
      at += length;
    } while (at < total);
  } finally {
    closeSync(descriptor);
  }
}

function hasSameBytes(file: string, other: string): boolean {
  const theirs = piecesOf(other);
  try {
    return piecesOf(file).every((piece) => theirs.next().value?.equals(piece)) && theirs.next().done === true;
  } finally {
    theirs.return(undefined);
  }
}

function readOrder(file: string): Order {
  const fields = ([] as string[]).concat(...piecesOf(file).map(splitNames));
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
  const isTwin = (file: string, at: number): boolean => hasSameBytes(file, theirs[at] ?? file);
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
