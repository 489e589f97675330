import type { Approval, Notice } from '../api/views.ts';
import type { Context } from '../context.ts';
import { messageOf } from '../errors.ts';
import { explain } from '../explain.ts';
import { approve, deny, listApprovals } from '../gate/approvals.ts';
import { ANNOUNCE } from '../gate/pending.ts';
import { requestRun } from '../run/request.ts';
import { inFirstWeek, setFirstWeek } from '../settings.ts';
import { MINUTE } from '../time.ts';
import { BUTTONS, noticeNote, questionNote } from './notes.ts';
import { addNotice, markDelivered, openNotices } from './notices.ts';
import type { Note, Notifier, Shown } from './notifier.ts';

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
    const toAnnounce = (how: number): Approval[] => {
      const sql = 'SELECT 1 FROM approvals WHERE id = ? AND announce = ? AND announcedAt IS NULL';
      return approvals.filter(({ id }) => !up.has(`approval ${id}`) && context.db.get(sql, id, how));
    };
    // Chores that are still previewing may be about to ask too.
    const more = context.active.find((live) => live.dry) !== undefined;
    const groups = [
      ...toAnnounce(ANNOUNCE.alone).map((approval) => [approval]),
      more ? [] : toAnnounce(ANNOUNCE.together),
    ];
    const notices = openNotices(context, 'undelivered').filter(({ id }) => !up.has(`notice ${id}`));
    await Promise.all([
      ...groups.filter((group) => group.length > 0).map((group) => this.#ask(group)),
      notices.length > 0 && this.#tell(notices),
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
    const keys = approvals.map(({ id }) => `approval ${id}`);
    return this.#show(note, keys, record, (button) => this.#answer(button, approvals));
  }

  #tell(notices: Notice[]): Promise<void> {
    const context = this.#context;
    const record = (): void => {
      for (const { id } of notices) markDelivered(context, id);
    };
    const runNow = (): void => {
      for (const { chore } of notices) if (chore) this.#attempt(chore, () => requestRun(context, chore, {}));
    };
    return this.#show(
      noticeNote(notices),
      notices.map(({ id }) => `notice ${id}`),
      record,
      runNow,
    );
  }

  async #show(note: Note, keys: string[], record: () => void, onButton: (button: string) => void): Promise<void> {
    // Only a button acts. A click anywhere else opens the window.
    const shown = this.#notifier?.show(note, (answer) => {
      if (this.#closed) return;
      if (answer === 'body' || answer.button === BUTTONS.review) this.#context.emit({ kind: 'open' });
      else onButton(answer.button);
    });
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

  #attempt(name: string, action: () => void): void {
    try {
      action();
    } catch (error) {
      addNotice(this.#context, { title: `${name} did not start`, body: explain(this.#context, error) });
    }
  }

  #answer(button: string, approvals: Approval[]): void {
    const context = this.#context;
    for (const { id, name } of approvals) {
      this.#attempt(name, () => {
        if (button === BUTTONS.endFirstWeek) setFirstWeek(context, false);
        if (!listApprovals(context).some((approval) => approval.id === id)) return;
        if (button === BUTTONS.deny) deny(context, id);
        if (button === BUTTONS.approve || button === BUTTONS.endFirstWeek) approve(context, id);
      });
    }
  }
}
