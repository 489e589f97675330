import { setTimeout as sleep } from 'node:timers/promises';
import type { Send } from '../common/contract/wire.ts';
import { Refusal } from '../common/errors.ts';
import { apiSocket, type Folders, foldersOf } from '../platform/host/folders.ts';
import { type Connection, connectTo } from './api/socket-client.ts';
import type { Engine, EngineOptions } from './engine.ts';
import { isOlder } from './restart/older.ts';

export const PATIENCE = 60_000;

export function noAnswer(folders: Folders): Refusal {
  return new Refusal(`Another Aromba has ${folders.data} open, and does not answer. Quit it and try again.`);
}

export type Reached = ({ where: 'here' } & Engine) | ({ where: 'elsewhere' } & Connection);

async function adaptToAge(connection: Connection): Promise<Send> {
  if (connection.build && !isOlder(connection)) return connection.send;
  const warning = (await import('./restart/before-tool-test.ts')).supplyWarnings(connection.send);
  const asking = (await import('./restart/before-question.ts')).supplyQuestion(warning);
  const send = (await import('./restart/before-inbox.ts')).supplyInbox(asking);
  return connection.build ? send : (await import('./restart/first-release.ts')).toFirstRelease(send);
}

/** The engine of a data folder: the one that is running, or else a new one in this process. */
export async function reachEngine(options: EngineOptions): Promise<Reached> {
  const folders = foldersOf(options.env);
  // Another engine may have the folder and not be listening yet, or not any more.
  for (const until = performance.now() + PATIENCE; performance.now() < until; await sleep(100)) {
    const connection = await connectTo(apiSocket(folders), options.resident);
    if (connection) return { where: 'elsewhere', ...connection, send: await adaptToAge(connection) };
    const engine = await (await import('./engine.ts')).openEngine(options);
    if (engine) return { where: 'here', ...engine };
  }
  throw noAnswer(folders);
}
