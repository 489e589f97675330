// How much a model can read at once: what the user has set, or else what its server last said.

import type { ContextWindow } from '../../../common/contract/assistant-views.ts';
import type { Db } from '../../../store/db.ts';
import type { StoreDeps } from '../../../store/deps.ts';
import { getMeta, setMeta } from '../../../store/meta.ts';
import { identifyServer, type Line, type LocalServer } from './local-servers.ts';
import { identityOf } from './roles.ts';
import { type Model, modelSetting } from './settings.ts';

const ASSUMED = 32_000;
/** For a model that LM Studio has yet to load. */
const ASSUMED_SMALL = 4096;

export function contextWindow(db: Db, model: Model | undefined): ContextWindow {
  const set = modelSetting(db, 'window');
  if (set !== 'auto') return { tokens: Number(set), from: 'setting' };
  return (model && getMeta(db, 'modelWindows')?.[identityOf(model)]) ?? { tokens: ASSUMED, from: 'default' };
}

function windowFrom(server: LocalServer | undefined, last: ContextWindow | undefined): ContextWindow | undefined {
  if (server?.window) return { tokens: server.window, from: 'server' };
  return server?.kind === 'LM Studio' ? (last ?? { tokens: ASSUMED_SMALL, from: 'default' }) : undefined;
}

/** Asks a server that the user may be running, which is one on this machine or over plain http, and stores its answer. */
export async function askForWindow(
  { db, changed }: Pick<StoreDeps, 'db' | 'changed'>,
  line: Line,
): Promise<LocalServer | undefined> {
  const { model } = line;
  if (!model.isLocal && !model.origin.startsWith('http:')) return undefined;
  const answer = await identifyServer(line);
  if (answer === 'silent') return undefined;
  const server = answer === 'other' ? undefined : answer;
  const { [identityOf(model)]: last, ...others } = getMeta(db, 'modelWindows') ?? {};
  const now = windowFrom(server, last);
  if (now?.tokens !== last?.tokens || now?.from !== last?.from) {
    setMeta(db, 'modelWindows', now ? { ...others, [identityOf(model)]: now } : others);
    changed();
  }
  return server;
}
