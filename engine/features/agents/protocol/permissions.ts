// Puts an agent's permission requests to the user. No answer widens its cage.

import type { RequestPermissionRequest, RequestPermissionResponse } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { shorten, tilde } from '../../../common/words.ts';
import { forgetAsk } from '../../../inbox/asks.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { ANSWERS, answerTo, askForTask, withdrawAsks } from '../asks.ts';
import { taskRow, updateTask } from '../tasks.ts';

const MOST_WAITING = 10;
const DETAIL_LENGTH = 400;

type Waiting = { options: RequestPermissionRequest['options']; resolve(response: RequestPermissionResponse): void };

const CANCELLED: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };

/** Agents differ in the ids and the order of their options. */
function choose(options: Waiting['options'], isAllowed: boolean): RequestPermissionResponse {
  const kinds = isAllowed ? ['allow_once', 'allow_always'] : ['reject_once', 'reject_always'];
  const [option] = kinds.flatMap((kind) => options.filter((each) => each.kind === kind));
  return option ? { outcome: { outcome: 'selected', optionId: option.optionId } } : CANCELLED;
}

const command = z.object({ command: z.union([z.string(), z.array(z.string()).transform((words) => words.join(' '))]) });

export class PermissionRequests {
  /** Whether the agent has been refused anything. */
  wasRefused = false;
  readonly #deps: RunDeps;
  readonly #task: number;
  readonly #hide: (text: string) => string;
  /** By the id of their asks. */
  readonly #waiting = new Map<number, Waiting>();

  constructor(deps: RunDeps, task: number, hide: (text: string) => string) {
    this.#deps = deps;
    this.#task = task;
    this.#hide = hide;
  }

  get isWaiting(): boolean {
    return this.#waiting.size > 0;
  }

  request(
    { toolCall, options }: RequestPermissionRequest,
    knownTitle: string | undefined,
  ): Promise<RequestPermissionResponse> {
    const task = taskRow(this.#deps.db, this.#task);
    if (task.isUnasked || this.#waiting.size >= MOST_WAITING)
      return Promise.resolve(choose(options, task.isUnasked === 1));
    const title = toolCall.title ?? knownTitle ?? 'Something that it does not name';
    const line = command.safeParse(toolCall.rawInput).data?.command ?? '';
    const what = this.#hide(title.includes(line) ? title : `${title}\n${line}`);
    const where = tilde(task.folder, this.#deps.host.home);
    const ask = askForTask(
      this.#deps,
      task,
      `${shorten(what, DETAIL_LENGTH)}\nIt stays in its cage, on its draft of ${where}.`,
    );
    this.#deps.attention.listen();
    return new Promise((resolve) => this.#waiting.set(ask, { options, resolve }));
  }

  /** Passes on the answers that have come. */
  poll(): void {
    for (const [ask, { options, resolve }] of this.#waiting) {
      const given = answerTo(this.#deps, ask);
      if (given === ANSWERS.always) updateTask(this.#deps, this.#task, { isUnasked: 1 });
      const answer = given ?? (taskRow(this.#deps.db, this.#task).isUnasked ? ANSWERS.allow : undefined);
      if (answer === undefined) continue;
      if (given === undefined) forgetAsk(this.#deps, ask);
      this.#waiting.delete(ask);
      this.wasRefused ||= answer === ANSWERS.refuse;
      resolve(choose(options, answer !== ANSWERS.refuse));
      this.#deps.changed();
    }
  }

  cancelAll(): void {
    for (const { resolve } of this.#waiting.values()) resolve(CANCELLED);
    this.#waiting.clear();
    withdrawAsks(this.#deps, this.#task);
  }
}
