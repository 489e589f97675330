// How the copies of an agent's files differ from the user's own. An agent's own sandbox cannot start inside the cage, so
// it is switched off there. And what a file holds about other projects and services stays behind.

import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { Refusal } from '../../common/errors.ts';
import { decodeText } from '../../platform/files/text.ts';

const onlyKeys =
  (...keys: string[]) =>
  (text: string): string =>
    JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(text)).filter(([key]) => keys.includes(key))));

const ADAPTERS: Record<string, (text: string) => string> = {
  '.codex/config.toml': (text) => stringifyToml({ ...parseToml(text), sandbox_mode: 'danger-full-access' }),
  '.claude/settings.json': (text) => JSON.stringify({ ...JSON.parse(text), sandbox: { enabled: false } }),
  '.claude/.credentials.json': onlyKeys('claudeAiOauth'),
  '.claude.json': onlyKeys(
    'oauthAccount',
    'primaryApiKey',
    'userID',
    'hasCompletedOnboarding',
    'customApiKeyResponses',
  ),
};

/** It must be there, even if the user has none. */
const ALWAYS = '.codex/config.toml';

/** `path` is from the agent's home, and `bytes` is undefined for a file that the user lacks. */
export function adaptSettings(path: string, bytes: Buffer | undefined): Buffer | string | undefined {
  const adapt = ADAPTERS[path];
  const text = bytes ? decodeText(bytes) : '';
  if (!adapt || (text.trim() === '' && path !== ALWAYS)) return bytes;
  try {
    return adapt(text);
  } catch (error) {
    // A parser's own message would quote the file, which may hold a key.
    throw new Refusal(`The agent's ${path} cannot be read, since it is not valid.`, { cause: error });
  }
}
