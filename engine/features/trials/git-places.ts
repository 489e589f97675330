// The hooks and the configuration that a repository keeps outside the usual places.

import { dirname, join, resolve } from 'node:path';
import { isSystemError } from '../../common/errors.ts';
import { ancestors, canonical, lstatIfAllowed, namesIfAny } from '../../platform/files/paths.ts';
import { readStart } from '../../platform/files/text.ts';
import { expandHome, type Host } from '../../platform/host/host.ts';

const CONFIG_BYTES = 100_000;

export interface GitPlaces {
  hooks: string[];
  configuration: string[];
}

/** What the user cannot read, their git cannot either. */
function ifReadable(read: () => string[]): string[] {
  try {
    return read();
  } catch (error) {
    if (isSystemError(error)) return [];
    throw error;
  }
}

/** The paths that a file of git's configuration gives a key. One that is relative starts at `base`. */
function pathsIn(host: Host, file: string, key: string, base: string): string[] {
  if (!lstatIfAllowed(canonical(file))?.isFile()) return [];
  return ifReadable(() => {
    const text = readStart(file, CONFIG_BYTES, true).bytes.toString();
    const found = text.matchAll(new RegExp(`^\\s*${key}\\s*=\\s*"?([^"\\n#;]*[^"\\s#;])`, 'gim'));
    return [...found].map(([, path = '']) => canonical(resolve(base, expandHome(path, host))));
  });
}

/** Of the repositories that hold these paths. */
export function gitPlacesAround(host: Host, paths: string[]): GitPlaces {
  const folders = new Set(
    [...new Set(paths.map((path) => dirname(path)))].flatMap((each) => [each, ...ancestors(each)]),
  );
  const places: GitPlaces = { hooks: [], configuration: [] };
  for (const top of [...folders].filter((folder) => lstatIfAllowed(join(folder, '.git'))?.isDirectory())) {
    const own = [join(top, '.git/config'), join(host.home, '.gitconfig'), join(host.home, '.config/git/config')];
    const files = [...own.map(canonical), ...own.flatMap((file) => pathsIn(host, file, 'path', dirname(file)))];
    const hooks = [
      canonical(join(top, '.git/hooks')),
      ...files.flatMap((file) => pathsIn(host, file, 'hooksPath', top)),
    ];
    const linked = hooks.flatMap((folder) =>
      ifReadable(() => namesIfAny(folder).map((name) => canonical(join(folder, name)))),
    );
    places.hooks.push(...hooks, ...linked);
    places.configuration.push(...files);
  }
  return places;
}
