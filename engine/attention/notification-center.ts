// Notifications on a Mac, through the terminal-notifier that node-notifier ships.
import { setTimeout as sleep } from 'node:timers/promises';
import { printable } from '../words.ts';
import type { Answer, Note, Notifier, Shown } from './notifier.ts';

/** terminal-notifier says nothing while it waits for an answer, so one that has not failed by now counts as shown. */
const FAILS_WITHIN = 3000;

interface Center {
  notify(options: object, done: (error: unknown, response?: unknown, details?: Details) => void): unknown;
  clearAll(): void;
}

interface Details {
  activationType?: string | undefined;
  activationValue?: string | undefined;
}

async function newCenter(): Promise<Center> {
  const { NotificationCenter } = await import('node-notifier');
  return new NotificationCenter({ withFallback: false });
}

export function notificationCenter(open: () => Promise<Center> = newCenter): Notifier {
  function show(note: Note, onAnswer: (answer: Answer) => void): Shown {
    // One instance for each notification, since an instance can only stop all of its own.
    const center = open();
    const options = {
      title: printable(note.title),
      message: note.body.map(printable).join(' '),
      ...(note.buttons.length > 0 ? { actions: note.buttons, timeout: false } : {}),
    };
    const answered = center.then(
      (opened) =>
        new Promise<void>((resolve, reject) => {
          opened.notify(options, (error, _, details) => {
            if (error instanceof Error) return reject(error);
            if (details?.activationType === 'contentsClicked') onAnswer('body');
            if (details?.activationType === 'actionClicked') onAnswer({ button: details.activationValue ?? '' });
            return resolve();
          });
        }),
    );
    return {
      delivered: Promise.race([answered, sleep(FAILS_WITHIN, undefined, { ref: false })]),
      close: () => void Promise.allSettled([center.then((opened) => opened.clearAll())]),
    };
  }

  return { show };
}
