// The remote channels of an open engine. With none set up, it does nothing but look at an empty table.

import { setTimeout as sleep } from 'node:timers/promises';
import { forgetNotices, noticeOnce } from '../../../inbox/notices.ts';
import { takePress } from '../../../inbox/remote/answers.ts';
import { updateChannel } from '../../../inbox/remote/sender.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import type { ChannelRow } from '../../../store/channels.ts';
import { listChannelRows } from '../../../store/channels.ts';
import { explain } from '../../../store/explain-error.ts';
import type { Link, LinkContext, Surroundings } from './link.ts';
import { ANSWER_WITHIN } from './link.ts';
import { REMOTE_TYPES } from './types.ts';

interface Open {
  link: Promise<Link>;
  stop: AbortController;
  /** The update that is under way, and whether another must follow it. */
  updating: Promise<void> | undefined;
  isBehind: boolean;
  isListening: boolean;
  listeningProblem: string | undefined;
}

export class RemoteChannels {
  readonly #deps: () => RunDeps;
  readonly #around: () => Surroundings;
  readonly #open = new Map<string, Open>();
  /** An engine that is open for one command is silent until it has something to say, and listens only for a hook. */
  #does: 'nothing' | 'sends' | 'listens' | 'closed' = 'nothing';

  constructor(deps: () => RunDeps, around: () => Surroundings) {
    this.#deps = deps;
    this.#around = around;
  }

  wake(to: 'sends' | 'listens'): void {
    if (this.#does === 'nothing' || this.#does === 'sends') this.#does = to;
  }

  /** Resolves when every channel has been brought up to date, or has failed. None waits for another. */
  async flush(): Promise<void> {
    if (this.#does === 'nothing' || this.#does === 'closed') return;
    await Promise.all(listChannelRows(this.#deps().db).map((row) => this.#update(row)));
  }

  linkOf(row: ChannelRow): Promise<Link> {
    return this.#reach(row).link;
  }

  listeningProblem(name: string): string | undefined {
    return this.#open.get(name)?.listeningProblem;
  }

  /** Connects afresh. Resolves with why answers still cannot be heard, if that is soon known. */
  async listenAgain(row: ChannelRow): Promise<string | undefined> {
    this.drop(row.name);
    await this.#update(row);
    for (let waited = 0; waited < ANSWER_WITHIN && this.listeningProblem(row.name) === ''; waited += 50)
      await sleep(50);
    return this.listeningProblem(row.name);
  }

  /** It is opened afresh when it is next needed. */
  drop(name: string): void {
    this.#open.get(name)?.stop.abort();
    this.#open.delete(name);
  }

  close(): void {
    this.#does = 'closed';
    for (const name of this.#open.keys()) this.drop(name);
  }

  #reach({ name, type, settings }: ChannelRow): Open {
    const known = this.#open.get(name);
    if (known) return known;
    const [deps, { kinds, ...around }, stop] = [this.#deps(), this.#around(), new AbortController()];
    const context: LinkContext = {
      ...around,
      deps,
      name,
      settings,
      signal: stop.signal,
      takePress: (press) => takePress(deps, kinds, name, press),
      reportListening(problem, isLasting) {
        if (stop.signal.aborted || problem === open.listeningProblem) return;
        open.listeningProblem = problem;
        const about = { topic: 'channel', chore: `channel:${name}` } as const;
        if (problem && isLasting)
          noticeOnce(deps, { ...about, title: `The channel ${name} cannot hear you`, body: problem });
        if (!problem) forgetNotices(deps, about.chore, about.topic);
        deps.changed();
      },
    };
    const link = REMOTE_TYPES[type].load().then((openLink) => openLink(context));
    const open: Open = { link, stop, updating: undefined, isBehind: false, isListening: false, listeningProblem: '' };
    this.#open.set(name, open);
    return open;
  }

  #update(row: ChannelRow): Promise<void> {
    const [deps, open] = [this.#deps(), this.#reach(row)];
    const { signal } = open.stop;
    const catchUp = async (): Promise<void> => {
      const link = await open.link;
      await deps.secrets.preload();
      while (open.isBehind && !signal.aborted) {
        open.isBehind = false;
        if (this.#does === 'listens' && !open.isListening) {
          open.isListening = true;
          link.listen?.().catch((error) => signal.aborted || explain(deps, error));
        }
        if (link.isReady?.() !== false)
          await updateChannel(deps, row.name, link, { kinds: this.#around().kinds, signal });
        if (this.#does === 'listens') link.refresh?.();
      }
    };
    open.isBehind = true;
    open.updating ??= catchUp().finally(() => {
      open.updating = undefined;
    });
    return open.updating;
  }
}
