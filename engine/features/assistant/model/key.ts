// A model's key: a secret of Aromba's own, or from the environment. It is never part of an answer.

import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { AssistantStatus } from '../../../common/contract/assistant-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { lstatIfExists } from '../../../platform/files/paths.ts';
import { KEY_VARIABLE, PROVIDER_VARIABLES } from '../../../platform/secrets/key-variables.ts';
import type { StoreDeps } from '../../../store/deps.ts';
import type { Server } from './server.ts';
import { serverOf } from './settings.ts';

type Deps = Pick<StoreDeps, 'host' | 'db' | 'secrets' | 'changed'>;

const PREFIX = 'model:';

/** A key is for one server, so that a new address does not get the last one's. */
const secretFor = ({ origin }: Server): string => PREFIX + origin;

/** The first release kept the key here, sealed by the tray app. */
const sealedFile = ({ host }: Deps): string => join(host.folders.data, 'model-key');

function readSealed(deps: Deps): { origin: string; sealed: Buffer } | undefined {
  if (!lstatIfExists(sealedFile(deps))) return undefined;
  const [origin = '', sealed = ''] = readFileSync(sealedFile(deps), 'utf8').split('\n');
  return { origin, sealed: Buffer.from(sealed, 'base64') };
}

function fromEnvironment({ host: { env } }: Deps, { origin }: Server): string | undefined {
  return (env[KEY_VARIABLE] || env[PROVIDER_VARIABLES[origin] ?? ''])?.trim() || undefined;
}

export function keySource(deps: Deps, server: Server | undefined): AssistantStatus['key'] {
  if (!server) return 'none';
  const isSealed = readSealed(deps)?.origin === server.origin;
  const stored = deps.secrets.placeOf(secretFor(server)) ?? (isSealed && deps.secrets.unseal && 'keychain');
  return stored || (fromEnvironment(deps, server) ? 'environment' : isSealed ? 'keychain' : 'none');
}

/** The sealed file goes once the secret has been stored. */
async function moveSealedKey(deps: Deps, server: Server, sealed: Buffer): Promise<string> {
  const { secrets } = deps;
  if (!secrets.unseal)
    throw new Refusal(
      'The key was sealed by the tray app, which alone can open it. Use the assistant there once, or run "aromba assistant key".',
    );
  let key: string;
  try {
    key = secrets.unseal(sealed);
  } catch (error) {
    throw new Refusal('The keychain did not give up the key. Unlock it, or enter the key again in Settings.', {
      cause: error,
    });
  }
  await secrets.set(secretFor(server), key);
  rmSync(sealedFile(deps), { force: true });
  deps.changed();
  return key;
}

export async function keyFor(deps: Deps, server: Server): Promise<string | undefined> {
  const stored = await deps.secrets.get(secretFor(server));
  if (stored !== undefined) return stored;
  const old = keySource(deps, server) === 'keychain' && readSealed(deps);
  return old ? moveSealedKey(deps, server, old.sealed) : fromEnvironment(deps, server);
}

/** It takes the place of any other server's key. Null removes the stored key. */
export async function storeKey(deps: Deps, given: string | null): Promise<void> {
  const [server, key] = [serverOf(deps.db), given?.trim()];
  let kept: string | undefined;
  if (key !== undefined) {
    if (!server) throw new Refusal("Enter the server's address first, since a key is kept for one server.");
    if (!/^[!-~]{1,2000}$/.test(key)) throw new Refusal('A key is one word of up to 2,000 plain characters.');
    kept = secretFor(server);
    await deps.secrets.set(kept, key);
  }
  for (const { name } of deps.secrets.list())
    if (name.startsWith(PREFIX) && name !== kept) await deps.secrets.remove(name);
  rmSync(sealedFile(deps), { force: true });
  deps.changed();
}

/** The keys and secrets that Aromba knows of, to be struck out of anything that is read from the machine. */
export function knownKeys({ host, secrets }: Deps): string[] {
  const variables = [KEY_VARIABLE, ...Object.values(PROVIDER_VARIABLES)].map((name) => host.env[name]?.trim());
  // A local server takes any word for a key, and striking out "ollama" would garble more than it hides.
  return [...secrets.known(), ...variables.flatMap((key) => (key && key.length >= 12 ? key : []))];
}
