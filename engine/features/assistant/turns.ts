// The turns that are under way: one at a time in each conversation.

import { Refusal } from '../../common/errors.ts';
import type { Active } from '../../runs/active.ts';
import type { RunDeps } from '../../runs/deps.ts';

type Deps = Pick<RunDeps, 'log' | 'changed' | 'active'>;

const MOST_AT_ONCE = 4;

export interface Turn {
  conversation: number;
  signal: AbortSignal;
  /** The part of an answer that is not yet a message. */
  writing: string;
}

const underWay = new WeakMap<Active, Map<number, { turn: Turn; stop: AbortController; ended: Promise<void> }>>();

/** Whether no turn can begin in this conversation now. */
export function isBusy({ active }: Deps, conversation: number): boolean {
  const turns = underWay.get(active);
  return active.closing || turns?.has(conversation) === true || (turns?.size ?? 0) >= MOST_AT_ONCE;
}

export function refuseIfBusy({ active }: Deps, conversation: number | undefined): void {
  active.refuseIfClosing();
  const turns = underWay.get(active);
  if (turns?.has(conversation ?? 0)) throw new Refusal('The assistant is still answering. Wait, or stop it.');
  if ((turns?.size ?? 0) >= MOST_AT_ONCE)
    throw new Refusal(`The assistant is already busy in ${MOST_AT_ONCE} conversations.`);
}

export function beginTurn(deps: Deps, conversation: number, work: (turn: Turn) => Promise<void>): void {
  const { active } = deps;
  refuseIfBusy(deps, conversation);
  const turns = underWay.get(active) ?? new Map();
  underWay.set(active, turns);
  void active.inBackground((closing) => {
    const stop = new AbortController();
    const turn = { conversation, signal: AbortSignal.any([stop.signal, closing]), writing: '' };
    const ended = Promise.resolve(turn)
      .then(work)
      .catch((error) => deps.log(`The end of a turn in conversation ${conversation} could not be recorded`, error))
      .finally(() => {
        turns.delete(conversation);
        deps.changed();
      });
    turns.set(conversation, { turn, stop, ended });
    return ended;
  });
  deps.changed();
}

export function writingIn({ active }: Deps, conversation: number): string | null {
  return underWay.get(active)?.get(conversation)?.turn.writing ?? null;
}

export async function turnEnded({ active }: Deps, conversation: number): Promise<void> {
  await underWay.get(active)?.get(conversation)?.ended;
}

export function stopTurn(deps: Deps, conversation: number): Promise<void> {
  underWay.get(deps.active)?.get(conversation)?.stop.abort();
  return turnEnded(deps, conversation);
}
