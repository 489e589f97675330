import type { Approval } from '../api/views.ts';
import type { Context } from '../context.ts';
import { messageOf } from '../errors.ts';
import { explain } from '../explain.ts';
import { approve, deny, listApprovals } from '../gate/approvals.ts';
import { inFirstWeek, setSetting } from '../settings.ts';
import { MINUTE } from '../time.ts';
import { addNotice, markDelivered, openNotices } from './notices.ts';
import type { Answer, Note, Notifier, Shown } from './notifier.ts';
import { BUTTONS, questionNote } from './question.ts';

const RETRY_AFTER = 10 * MINUTE;

/** The only road to a notification. What has not been delivered stays marked so in the database, and is tried again. */
export class Attention {
  readonly #context: Context;
  readonly #notifier: Notifier | undefined;
  /** The notifications that are up, each with the keys of what it is about. */
  readonly #shown = new Map<Shown, string[]>();
  #failedAt = Number.NEGATIVE_INFINITY;
  #closed = false;

  constructor(context: Context, notifier: Notifier | undefined) {
    this.#context = context;
    this.#notifier = notifier;
  }

  /** Takes down what has lapsed and shows what is new. */
  async flush(): Promise<void> {
    const context = this.#context;
    if (this.#closed) return;
    const approvals = listApprovals(context);
    const open = new Set([
      ...approvals.map(({ id }) => `approval ${id}`),
      ...openNotices(context).map(({ id }) => `notice ${id}`),
    ]);
    for (const [shown, keys] of this.#shown) if (!keys.some((key) => open.has(key))) this.#takeDown(shown);
    if (Math.abs(context.clock.now() - this.#failedAt) < RETRY_AFTER) return;

    const up = new Set([...this.#shown.values()].flat());
    const unannounced = 'SELECT 1 FROM approvals WHERE id = ? AND announce AND announcedAt IS NULL';
    const fresh = approvals.filter(({ id }) => !up.has(`approval ${id}`) && context.db.get(unannounced, id));
    // Chores that are still previewing may be about to ask too, and all but red ones ask together.
    const more = context.active.find((live) => live.dry) !== undefined;
    const together = more ? [] : fresh.filter(({ cause }) => cause !== 'red');
    const groups = [...fresh.filter(({ cause }) => cause === 'red').map((approval) => [approval]), together];
    const notices = openNotices(context, 'undelivered').filter(({ id }) => !up.has(`notice ${id}`));
    await Promise.all([
      ...groups.filter((group) => group.length > 0).map((group) => this.#ask(group)),
      ...notices.map(({ id, title, body }) =>
        this.#show({ title, body: [body], buttons: [] }, [`notice ${id}`], () => markDelivered(context, id), []),
      ),
    ]);
  }

  close(): void {
    this.#closed = true;
    for (const shown of this.#shown.keys()) this.#takeDown(shown);
  }

  #takeDown(shown: Shown): void {
    this.#shown.delete(shown);
    shown.close();
  }

  #ask(approvals: Approval[]): Promise<void> {
    const { db, clock, host } = this.#context;
    const note = questionNote(approvals, host.home, inFirstWeek(this.#context));
    const record = (): void => {
      for (const { id } of approvals) db.run('UPDATE approvals SET announcedAt = ? WHERE id = ?', clock.now(), id);
    };
    return this.#show(
      note,
      approvals.map(({ id }) => `approval ${id}`),
      record,
      approvals,
    );
  }

  async #show(note: Note, keys: string[], record: () => void, approvals: Approval[]): Promise<void> {
    const shown = this.#notifier?.show(note, (answer) => this.#answer(answer, approvals));
    if (!shown) return;
    this.#shown.set(shown, keys);
    try {
      await shown.delivered;
      if (!this.#closed) record();
    } catch (error) {
      if (!this.#shown.delete(shown)) return;
      this.#failedAt = this.#context.clock.now();
      this.#context.log(`A notification could not be shown, and waits in the tray and the window: ${messageOf(error)}`);
    }
  }

  /** Only a button approves. A click anywhere else opens the window. */
  #answer(answer: Answer, approvals: Approval[]): void {
    const context = this.#context;
    if (this.#closed) return;
    if (answer === 'body' || answer.button === BUTTONS.review) {
      context.emit({ kind: 'open' });
      return;
    }
    for (const { id, name } of approvals) {
      try {
        if (answer.button === BUTTONS.endFirstWeek) setSetting(context, 'first-week', 'off');
        if (!listApprovals(context).some((approval) => approval.id === id)) continue;
        if (answer.button === BUTTONS.deny) deny(context, id);
        if (answer.button === BUTTONS.approve || answer.button === BUTTONS.endFirstWeek) approve(context, id);
      } catch (error) {
        addNotice(context, { title: `${name} did not start`, body: explain(context, error) });
      }
    }
  }
}
