import { join } from 'node:path';
import { canonical, lstatIfAllowed } from '../../../platform/files/paths.ts';
import type { Host } from '../../../platform/host/host.ts';
import { findProgram } from '../../../platform/host/host.ts';

const PROGRAMS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge',
  'brave-browser',
];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge', 'Brave Browser'];

/** `setting` is the value of `assistant.browser`. Undefined if there is no such program. */
export function findBrowser(host: Host, setting: string): string | undefined {
  const exists = (path: string): boolean => lstatIfAllowed(canonical(path))?.isFile() === true;
  if (setting.startsWith('/')) return exists(setting) ? setting : undefined;
  const apps = ['/Applications', join(host.home, 'Applications')].flatMap((folder) =>
    MAC_APPS.map((name) => join(folder, `${name}.app/Contents/MacOS`, name)),
  );
  return (
    (host.os === 'mac' ? apps.find(exists) : undefined) ?? PROGRAMS.map((name) => findProgram(name, host)).find(Boolean)
  );
}
