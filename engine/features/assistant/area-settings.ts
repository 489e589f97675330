// What the user has set for one area.

import { isAbsolute, resolve } from 'node:path';
import type { AreaSettings } from '../../common/contract/assistant-views.ts';
import { Refusal } from '../../common/errors.ts';
import { shorten, tilde } from '../../common/words.ts';
import { canonical, lstatIfAllowed } from '../../platform/files/paths.ts';
import { expandHome } from '../../platform/host/host.ts';
import type { Db } from '../../store/db.ts';
import type { StoreDeps } from '../../store/deps.ts';
import { getMeta, setMeta } from '../../store/meta.ts';
import { areaNamed } from './areas.ts';
import { readEffort, readName } from './model/settings.ts';

type Deps = Pick<StoreDeps, 'host' | 'db' | 'changed'>;

export const areaSettings = (db: Db, area: string): AreaSettings => getMeta(db, 'areas')?.[area] ?? {};

const isFolder = (path: string): boolean => lstatIfAllowed(canonical(path))?.isDirectory() === true;

/** Where an area's tools start. A folder that has gone is refused, since a command must not run elsewhere in its place. */
export function startFolder({ db, host }: Pick<Deps, 'db' | 'host'>, area: string): string {
  const { folder = host.home } = areaSettings(db, area);
  if (isFolder(folder)) return folder;
  throw new Refusal(`The folder of the area "${area}", ${tilde(folder, host.home)}, cannot be reached.`);
}

function readFolder({ host }: Deps, given: string): string {
  const path = expandHome(given, host);
  if (isAbsolute(path) && isFolder(path)) return resolve(path);
  throw new Refusal(`An area's folder must be one that exists, starting with ~/ or /, not "${shorten(given, 80)}".`);
}

/** An empty value removes that setting. */
export function configureArea(
  deps: Deps,
  { area: given, ...changes }: { area: string } & { [Key in keyof AreaSettings]?: string | undefined },
): AreaSettings {
  const area = areaNamed(deps.host, given);
  const readers = { folder: (value: string) => readFolder(deps, value), model: readName, effort: readEffort };
  const settings = areaSettings(deps.db, area);
  for (const key of ['folder', 'model', 'effort'] as const) {
    const value = changes[key]?.trim();
    if (value === undefined) continue;
    if (/^(off|)$/i.test(value)) delete settings[key];
    else settings[key] = readers[key](value, `An area's ${key}`);
  }
  setMeta(deps.db, 'areas', { ...getMeta(deps.db, 'areas'), [area]: settings });
  deps.changed();
  return settings;
}
