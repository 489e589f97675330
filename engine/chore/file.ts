import { basename } from 'node:path';
import { Refusal } from '../errors.ts';
import { readText } from '../files/text.ts';
import { type Parsed, parseHeader } from './header.ts';
import type { Problem } from './lines.ts';

const CHORE_BYTES = 1_000_000;

/** Where a file was found. This, not its `author` line, decides how far it is trusted. */
export type Source = 'core' | 'community' | 'mine' | 'skill';

export interface ChoreFile extends Parsed {
  id: string;
  path: string;
  source: Source;
  /** The text as it is shown, approved and run. */
  text: string;
}

export function readChoreFile(path: string, source: Source): ChoreFile {
  const place = { id: basename(path).replace(/\.[^.]*$/, ''), path, source };
  try {
    const text = readText(path, CHORE_BYTES);
    return { ...place, text, ...parseHeader(text, source === 'core') };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const problems = [{ line: 1, message: error.message }];
    return { ...place, text: '', header: undefined, name: undefined, hasScript: false, problems, warnings: [] };
  }
}

/** `tidy.sh:6: safety must be…` */
export function located(path: string, problems: readonly Problem[]): string[] {
  return problems.map(({ line, message }) => `${basename(path)}:${line}: ${message}`);
}
