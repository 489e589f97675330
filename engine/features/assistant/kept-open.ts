// Programs that are slow to start and hold some state, such as a browser. Each stays open until it has been idle a while.

import { MINUTE } from '../../common/time.ts';
import type { Active } from '../../runs/active.ts';
import type { RunDeps } from '../../runs/deps.ts';

type Deps = Pick<RunDeps, 'log' | 'active'>;

export const IDLE_TIME = 10 * MINUTE;

interface Entry<Thing> {
  opened: Promise<Thing>;
  timer: NodeJS.Timeout;
  withdraw(): void;
}

export class KeptOpen<Thing extends { close(): Promise<void> }> {
  readonly #most: number;
  readonly #byEngine = new WeakMap<Active, Map<string, Entry<Thing>>>();

  constructor(most: number) {
    this.#most = most;
  }

  /** The one that was used last comes last. */
  #entries({ active }: Deps): Map<string, Entry<Thing>> {
    const entries = this.#byEngine.get(active) ?? new Map();
    this.#byEngine.set(active, entries);
    return entries;
  }

  find(deps: Deps, key: string): Promise<Thing> | undefined {
    const entries = this.#entries(deps);
    const entry = entries.get(key);
    if (!entry) return undefined;
    entry.timer.refresh();
    entries.delete(key);
    entries.set(key, entry);
    return entry.opened;
  }

  async use(deps: Deps, key: string, open: () => Promise<Thing>): Promise<Thing> {
    const found = this.find(deps, key);
    if (found) return found;
    deps.active.refuseIfClosing();
    const entries = this.#entries(deps);
    const close = (): Promise<void> => this.close(deps, key);
    const entry = { opened: open(), timer: setTimeout(close, IDLE_TIME).unref(), withdraw: deps.active.atClose(close) };
    entries.set(key, entry);
    const evicted = [...entries.keys()].slice(0, -this.#most).map((each) => this.close(deps, each));
    try {
      return await entry.opened;
    } catch (error) {
      if (entries.get(key) === entry) await close();
      throw error;
    } finally {
      await Promise.all(evicted);
    }
  }

  async close(deps: Deps, key: string): Promise<void> {
    const entry = this.#entries(deps).get(key);
    if (!entry) return;
    this.#entries(deps).delete(key);
    clearTimeout(entry.timer);
    // Whoever opened it has been told if that failed.
    const [opened] = await Promise.allSettled([entry.opened]);
    if (opened.status === 'fulfilled')
      await opened.value.close().catch((error) => deps.log(`${key} could not be closed`, error));
    entry.withdraw();
  }
}
