import { readlinkSync, symlinkSync } from 'node:fs';
import { look, lookIfAllowed } from '../files/paths.ts';
import { raw } from '../files/raw.ts';
import { tilde } from '../words.ts';

/**
 * No cage can hold a symbolic link in place, so kept ones are noted before a script runs.
 * The function that is returned makes again any that has gone, and gives the receipt's lines about it.
 */
export function guardKeptLinks(kept: string[], home: string): () => string[] {
  const links = kept
    .filter((path) => lookIfAllowed(path)?.isSymbolicLink())
    .map((path) => ({ path, target: readlinkSync(raw(path), 'buffer') }));
  return () =>
    links
      .filter(({ path }) => !look(path))
      .map(({ path, target }) => {
        symlinkSync(target, raw(path));
        return `Put the link ${tilde(path, home)} back: it is on the keep list.`;
      });
}
