import { basename } from 'node:path';
import { oneLine } from '../jobs/text.ts';
import { shorten } from '../words.ts';

const NAME_LENGTH = 48;

/** A name for a job that has only a command: `cd /srv && /usr/bin/backup -q >log` is "backup -q". */
export function nameFor(command: string): string {
  const main = command.replace(/^(\s*(cd\s+\S+\s*(&&|;)|\w+=\S*\s))+/, '').replace(/\s*(\d?>|[|;&<]|\s#).*/s, '');
  const words = oneLine(main).split(' ');
  const name = words.map((word) => basename(word).replace(/["']/g, '')).join(' ');
  return shorten(name.trim() || oneLine(command) || 'Job', NAME_LENGTH);
}
