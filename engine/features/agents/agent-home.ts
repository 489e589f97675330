// An agent's home for one task. It gets copies of the user's login and settings, so nothing that it writes there is ever
// read by the agent that the user runs outside the cage. Only renewed tokens go back.

import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { hash } from '../../catalog/trust/trust-record.ts';
import { isSystemError, Refusal } from '../../common/errors.ts';
import { size, tilde } from '../../common/words.ts';
import { ancestors, canonical, lstatIfAllowed, lstatIfExists, within } from '../../platform/files/paths.ts';
import { removeTree } from '../../platform/files/remove.ts';
import { rewrite } from '../../platform/files/rewrite.ts';
import { readStart, replaceText } from '../../platform/files/text.ts';
import type { Host } from '../../platform/host/host.ts';
import { mapTexts } from '../../platform/secrets/hide.ts';
import { adaptSettings } from './adapt-settings.ts';
import { knownAgentOf, realFolderOf } from './known-agents.ts';
import type { TaskRow } from './tasks.ts';

const FILE_BYTES = 20_000_000;
const SHORTEST_TOKEN = 20;

/** What an agent changes when it renews a login. The old refresh token is then dead, so the user's copy needs these. */
const RENEWED = /^((access|refresh|id)_?token|access|refresh|expires(_?at)?|expiry_date|last_refresh)$/i;

interface CopiedFile {
  real: string;
  /** From the agent's home. */
  path: string;
  isLogin: boolean;
}

export const agentsFolder = ({ folders }: Host): string => join(folders.data, 'agents');
export const taskFolder = (host: Host, id: number): string => join(agentsFolder(host), String(id));

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Undefined for a file that is absent, is no JSON, or is being written. */
function readJson(file: string): unknown {
  try {
    return lstatIfAllowed(file)?.isFile() ? JSON.parse(readStart(file, FILE_BYTES).bytes.toString()) : undefined;
  } catch (error) {
    if (error instanceof SyntaxError || isSystemError(error)) return undefined;
    throw error;
  }
}

/** `real` with the tokens that the agent has renewed since `base`, where the user's own agent has not done so too. */
function withRenewals(real: unknown, base: unknown, own: unknown): unknown {
  if (!isObject(real) || !isObject(base) || !isObject(own)) return real;
  const isRenewed = (key: string): boolean =>
    RENEWED.test(key) &&
    real[key] === base[key] &&
    typeof own[key] === typeof real[key] &&
    /^[\w.~+/=:-]{1,20000}$/.test(String(own[key]));
  return Object.fromEntries(
    Object.entries(real).map(([key, value]) => [
      key,
      isObject(value)
        ? withRenewals(value, base[key], own[key])
        : typeof value !== 'object' && isRenewed(key)
          ? own[key]
          : value,
    ]),
  );
}

export class AgentHome {
  readonly path: string;
  /** By its path, why a renewed login could not go back. Its copy then has the only tokens that work. */
  readonly unreturned = new Map<string, string>();
  readonly #host: Host;
  readonly #files: CopiedFile[];
  /** Holds each login as it was when both copies last agreed. The agent cannot reach it. */
  readonly #bases: string;

  constructor(host: Host, { id, setup }: Pick<TaskRow, 'id' | 'setup'>) {
    this.#host = host;
    this.path = join(taskFolder(host, id), 'home');
    this.#bases = join(taskFolder(host, id), 'logins');
    const known = (knownAgentOf(setup.command)?.folders ?? []).flatMap((folder) => {
      const { usual, logins = [], settings = [] } = folder;
      return [...logins, ...settings].map((name) => ({
        real: join(realFolderOf(host, folder), name),
        path: join(usual, name),
        isLogin: logins.includes(name),
      }));
    });
    this.#files = [...known, ...setup.logins.map((real) => ({ real, path: relative(host.home, real), isLogin: true }))];
  }

  /** The agent may have left a link on the way, to have Aromba write elsewhere. It must not be running. */
  #put(path: string, content: Buffer | string): void {
    const file = join(this.path, path);
    for (const folder of ancestors(file)
      .filter((each) => within(each, this.path))
      .toReversed()) {
      if (lstatIfExists(folder)?.isDirectory() === false) removeTree(folder);
      mkdirSync(folder, { recursive: true });
      chmodSync(folder, 0o700);
    }
    removeTree(file);
    writeFileSync(file, content, { flag: 'wx', mode: 0o600 });
  }

  #baseOf({ path }: CopiedFile): string {
    return join(this.#bases, hash(path));
  }

  /** Before each start. `gitConfig` stands in for the user's own, which can hold a token. */
  prepare(gitConfig: string): void {
    mkdirSync(this.#bases, { recursive: true, mode: 0o700 });
    this.returnRenewals();
    this.#put('.gitconfig', gitConfig);
    for (const file of this.#files.filter(({ path }) => !this.unreturned.has(path))) {
      const read = lstatIfAllowed(canonical(file.real))?.isFile() ? readStart(file.real, FILE_BYTES, true) : undefined;
      if (read && read.total > FILE_BYTES)
        throw new Refusal(`${tilde(file.real, this.#host.home)} is over ${size(FILE_BYTES)}.`);
      const content = adaptSettings(file.path, read?.bytes);
      if (content !== undefined) this.#put(file.path, content);
      if (read && file.isLogin) writeFileSync(this.#baseOf(file), read.bytes, { mode: 0o600 });
    }
  }

  returnRenewals(): void {
    this.unreturned.clear();
    for (const file of this.#files.filter(({ isLogin }) => isLogin)) {
      const copy = join(this.path, file.path);
      const [real, base] = [readJson(canonical(file.real)), readJson(this.#baseOf(file))];
      const own = canonical(copy) === copy ? readJson(copy) : undefined;
      const renewed = withRenewals(real, base, own);
      if (isDeepStrictEqual(renewed, real)) continue;
      try {
        rewrite(file.real, `${JSON.stringify(renewed, null, 2)}\n`);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.unreturned.set(file.path, error.message);
        continue;
      }
      // What the user's own agent has renewed stays out of the base, or the copy's older tokens would seem new.
      replaceText(this.#baseOf(file), JSON.stringify(withRenewals(base, base, own)));
    }
  }

  /** What is to be struck out of the agent's words. */
  listTokens(): string[] {
    const tokens: string[] = [];
    for (const file of this.#files.filter(({ isLogin }) => isLogin))
      mapTexts(readJson(this.#baseOf(file)), (text) => {
        if (text.length >= SHORTEST_TOKEN && !/\s|^https?:/.test(text)) tokens.push(text);
        return text;
      });
    return tokens;
  }
}
