import { accessSync, constants } from 'node:fs';
import { located } from '../chore/located.ts';
import type { Context } from '../context.ts';
import { causeOf, messageOf } from '../errors.ts';
import { lookIfAllowed } from '../files/paths.ts';
import { closedFolders } from '../host/access.ts';
import { findProgram } from '../host/host.ts';
import { closedBatches } from '../quarantine/lifetime.ts';
import { readKeepList } from '../warden/keep-list.ts';
import { count, joinWords, tilde } from '../words.ts';
import type { Check } from './views.ts';

type Finding = Omit<Check, 'name'>;

function folders({ host }: Context): Finding {
  for (const folder of Object.values(host.folders)) {
    try {
      accessSync(folder, constants.W_OK);
    } catch (error) {
      return {
        ok: false,
        detail: `${folder} cannot be written: ${causeOf(error)}`,
        fix: 'Make it writable, or set AROMBA_HOME.',
      };
    }
  }
  return { ok: true, detail: joinWords(Object.values(host.folders).map((folder) => tilde(folder, host.home))) };
}

function chores(context: Context): Finding {
  context.refreshChores();
  const files = context.catalog.all();
  const problems = files.flatMap((file) => located(file.path, file.problems));
  if (problems.length === 0) return { ok: true, detail: `${count(files.length, 'chore')}, all valid` };
  return {
    ok: false,
    detail: problems.join('; '),
    fix: 'Mend or remove those files. The other chores are not affected.',
  };
}

function keepList({ host }: Context): Finding {
  try {
    return { ok: true, detail: count(readKeepList(host.folders).length, 'path') };
  } catch (error) {
    return { ok: false, detail: messageOf(error), fix: 'Mend that file, or delete it to start with an empty list.' };
  }
}

function quarantine(context: Context): Finding {
  const away = closedBatches(context).find((batch) => !lookIfAllowed(batch.folder));
  if (!away) return { ok: true, detail: 'everything in it is in reach' };
  return { ok: false, detail: `${away.folder} is not there`, fix: 'Connect its drive to restore what it holds.' };
}

function shellPath({ host }: Context): Finding {
  const { problem, folders: found } = host.path;
  if (!problem) return { ok: true, detail: `${count(found.length, 'folder')}, from your login shell` };
  return {
    ok: false,
    detail: problem,
    fix: "Chores may miss programs that only your shell knows. Check the shell's start-up files.",
  };
}

function notifications({ host }: Context): Finding {
  if (host.os === 'mac') return { ok: true, detail: 'through Notification Center' };
  if (!host.env.DISPLAY && !host.env.WAYLAND_DISPLAY)
    return { ok: true, detail: 'no desktop here: see "aromba status" instead' };
  if (findProgram('notify-send', host)) return { ok: true, detail: 'through notify-send' };
  return {
    ok: false,
    detail: 'notify-send is not installed',
    fix: 'Install it, for example with: sudo apt install libnotify-bin',
  };
}

async function access({ host }: Context): Promise<Finding> {
  const closed = await closedFolders(host);
  if (closed.length === 0) return { ok: true, detail: 'your usual folders can be read' };
  const fix =
    'Allow Aromba in System Settings, Privacy & Security, under Files and Folders. The Trash needs Full Disk Access.';
  return { ok: false, detail: `${joinWords(closed)} cannot be read`, fix };
}

export async function doctor(context: Context): Promise<Check[]> {
  return [
    { name: 'Cage', ...(await context.cage.check()) },
    { name: 'Folders', ...folders(context) },
    ...(context.host.os === 'mac' ? [{ name: 'Folder access', ...(await access(context)) }] : []),
    { name: 'Chores', ...chores(context) },
    { name: 'Keep list', ...keepList(context) },
    { name: 'Quarantine', ...quarantine(context) },
    { name: 'PATH', ...shellPath(context) },
    { name: 'Notifications', ...notifications(context) },
  ];
}
