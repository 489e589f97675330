// What each type of remote channel provides, and what it is given.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from '../../../common/contract/views.ts';
import { MINUTE, SECOND } from '../../../common/time.ts';
import type { InboxKind } from '../../../inbox/kind.ts';
import type { Press } from '../../../inbox/remote/answers.ts';
import type { RemoteChannel } from '../../../inbox/remote/remote-channel.ts';
import type { RunDeps } from '../../../runs/deps.ts';

/** The parts of the engine that lie above this layer. */
export interface Surroundings {
  kinds: InboxKind[];
  status(): Promise<Status>;
}

export interface LinkContext extends Omit<Surroundings, 'kinds'> {
  deps: RunDeps;
  name: string;
  settings: unknown;
  /** Aborts when the channel is changed or removed, or the engine closes. Nothing may be stored after that. */
  signal: AbortSignal;
  takePress(press: Press): Promise<string | undefined>;
  /** Says why answers cannot be heard now, or that they can. `isLasting`: only the user can mend it. */
  reportListening(problem: string | undefined, isLasting?: boolean): void;
}

export interface Link extends RemoteChannel {
  /** Hears answers until the signal aborts, and connects again by itself. */
  listen?(): Promise<void>;
  /** Brings up to date what it shows besides the inbox. It is called after each change. */
  refresh?(): void;
  /** False while it has nobody to send to. */
  isReady?(): boolean;
}

export const secretOfChannel = (name: string): string => `channel:${name}`;

export const ANSWER_WITHIN = 20 * SECOND;

/** Waits longer after each failure in a row, or until the signal aborts. */
export async function backOff(failures: number, signal: AbortSignal): Promise<void> {
  await Promise.allSettled([sleep(Math.min(2 * MINUTE, SECOND * 2 ** failures), undefined, { signal })]);
}
