// Follows one turn of the assistant in a terminal. Its words go to stdout as they come, and its tool calls to stderr.

import type {
  Begun,
  CardView,
  ConversationView,
  DraftPreview,
  MessageView,
} from '../common/contract/assistant-views.ts';
import type { Change } from '../common/contract/views.ts';
import { messageOf } from '../common/errors.ts';
import { printableLines } from '../common/words.ts';
import { EXIT, type Session } from './session.ts';
import { taskTree } from './task-tree.ts';

function previewLines({ lines, warnings, changes, moreChanges, tasks = [] }: DraftPreview): string[] {
  return [
    '  Preview: nothing has been changed',
    ...[...warnings.map((line) => `Beware: ${line}`), ...lines, ...changes].map((line) => `    ${line}`),
    ...(moreChanges > 0 ? [`    And ${moreChanges.toLocaleString('en')} more.`] : []),
    ...taskTree(tasks, false),
  ];
}

export function cardLines(card: CardView): string[] {
  const head = [
    '',
    `Card ${card.id}: ${card.title}`,
    ...[...(card.difference ?? []), ...card.lines, ...(card.cautions ?? []).map((line) => `Beware: ${line}`)].map(
      (line) => `  ${line}`,
    ),
  ];
  if (card.kind === 'instance' && card.preview) head.push(...previewLines(card.preview));
  if (card.kind !== 'draft') return [...head, `To accept it: aromba chat "/accept ${card.id}"`];
  return [
    ...head,
    // The margin keeps a line of the script from passing for Aromba's own words.
    ...card.text
      .trimEnd()
      .replaceAll('\t', '    ')
      .split('\n')
      .map((line) => `  | ${line}`),
    ...previewLines(card.preview),
    `To keep it: aromba chore keep ${card.chore}`,
  ];
}

class Printer {
  readonly #session: Session;
  #written = '';
  #last: number;

  constructor(session: Session, after: number) {
    this.#session = session;
    this.#last = after;
  }

  /** A message is stored trimmed, so blanks at the end wait for what follows them. */
  write(sofar: string): void {
    const text = sofar.trim();
    const isMore = text.startsWith(this.#written);
    process.stdout.write(printableLines(isMore ? text.slice(this.#written.length) : `\n${text}`));
    this.#written = text;
  }

  say({ id, role, text, calls }: MessageView): void {
    if (id <= this.#last) return;
    this.#last = id;
    if (role === 'user') return;
    if (role === 'assistant') this.write(text);
    if (this.#written) process.stdout.write('\n');
    this.#written = '';
    if (role === 'note') this.#session.print(undefined, text.split('\n'));
    if (role === 'failure') this.#session.tell(text.split('\n'));
    this.#session.tell(
      calls.map(
        ({ title, failed, page }) => `· ${title}${failed ? ' (failed)' : page ? ' (see it in the window)' : ''}`,
      ),
    );
  }
}

/** Returns the conversation's id. Ctrl-C stops the turn. */
export async function followTurn(session: Session, begin: () => Promise<Begun>): Promise<number> {
  const early: Change[] = [];
  let hear = (change: Change): void => void early.push(change);
  const unsubscribe = await session.subscribe((change) => hear(change));
  const { conversation: id, after } = await begin().catch((error) => {
    unsubscribe();
    throw error;
  });
  const printer = session.json ? undefined : new Printer(session, after);
  hear = (change) => {
    if (change.kind === 'writing' && change.conversation === id) printer?.write(change.text);
    if (change.kind === 'said' && change.conversation === id) printer?.say(change.message);
  };
  early.forEach(hear);
  let wasStopped = false;
  const stop = (): void => {
    wasStopped = true;
    session.call('chat.stop', { id }).catch((error) => session.tell([messageOf(error)]));
  };
  process.on('SIGINT', stop);
  let shown: ConversationView;
  try {
    shown = await session.call('chat.wait', { id });
  } finally {
    process.off('SIGINT', stop);
    unsubscribe();
  }
  const messages = shown.messages.filter((message) => message.id > after);
  for (const message of messages) printer?.say(message);
  const made = messages.flatMap(({ calls }) => calls.map(({ card }) => card));
  const cards = shown.cards.filter((card) => card.state === 'pending' && made.includes(card.id));
  const error = messages.find(({ role }) => role === 'failure')?.text;
  const text =
    messages.findLast((each) => each.text && (each.role === 'assistant' || each.role === 'note'))?.text ?? '';
  session.print({ conversation: id, text, messages, cards, ...(error && { error }) }, cards.flatMap(cardLines));
  session.exitCode = error || wasStopped ? EXIT.failed : EXIT.fine;
  return id;
}
