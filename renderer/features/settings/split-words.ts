import { split } from 'shlex';
import { messageOf } from '../../../engine/common/errors.ts';
import { shorten } from '../../../engine/common/words.ts';

/** A typed line as a shell would part it. It throws a sentence for the user. */
export function splitWords(line: string): string[] {
  try {
    return split(line);
  } catch (error) {
    throw new Error(`"${shorten(line, 60)}" cannot be read: ${messageOf(error)}.`, { cause: error });
  }
}
