// Writes or edits one file, inside the cage and on a stage: edit.cjs ORDER

import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { causeOf } from '../../../common/errors.ts';
import type { Edit } from '../facade/types.ts';

const isAscii = (text: string): boolean => Buffer.byteLength(text) === text.length;

/** It works on bytes, so that all else in the file stays just as it is. */
function replaced(bytes: Buffer, old: string, text: string): Buffer {
  if (bytes.includes(0) || (!isUtf8(bytes) && !isAscii(text)))
    throw new Error('it is not in UTF-8, so the edit would garble it');
  const withEnds = (part: string): Buffer =>
    Buffer.from(
      bytes.includes('\r\n') && !(old.includes('\n') && bytes.includes(old)) ? part.replace(/\r?\n/g, '\r\n') : part,
    );
  const wanted = withEnds(old);
  const at = bytes.indexOf(wanted);
  if (at < 0) throw new Error('the old text is not in it. Read the file, and copy that text exactly');
  if (bytes.includes(wanted, at + 1)) throw new Error('the old text is in it more than once. Give more of it');
  return Buffer.concat([bytes.subarray(0, at), withEnds(text), bytes.subarray(at + wanted.length)]);
}

try {
  const { path, old, text }: Edit = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));
  if (!existsSync(path)) mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, old ? replaced(readFileSync(path), old, text) : text);
} catch (error) {
  console.error(`The file cannot be changed: ${causeOf(error)}.`);
  process.exitCode = 1;
}
