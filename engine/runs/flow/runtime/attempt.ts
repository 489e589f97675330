// One attempt at a task, within its time and its room for output.

import { inspect } from 'node:util';
import { messageOf, Refusal } from '../../../common/errors.ts';
import { briefSpan } from '../../../common/flow-words.ts';
import { shorten, size } from '../../../common/words.ts';
import { Output } from '../../../platform/process/output.ts';
import { Stopwatch } from '../../../platform/process/stopwatch.ts';
import type { Upstream } from '../api.d.ts';
import { ERROR_LENGTH, GRACE, OUTPUT_BYTES } from '../limits.ts';
import type { Runnable, Turn } from './graph.ts';
import { lineOf } from './load.ts';

const TICK = 250;

export interface Attempted extends Pick<Upstream, 'outcome' | 'output' | 'error'> {
  shown: string;
  /** Another attempt would end the same way. */
  isFinal?: boolean;
}

export class Failure extends Refusal {
  /** What the task had put out before it failed. */
  readonly output: string;
  readonly isFinal: boolean;

  constructor(message: string, output: string, isFinal = false) {
    super(message);
    this.output = output;
    this.isFinal = isFinal;
  }
}

export const tooLarge = (): Refusal =>
  new Refusal(`Its output is over the limit of ${size(OUTPUT_BYTES)}. Write large things to a file in TMPDIR.`);

/** Resolves after so long awake, or as soon as the signal is aborted. Says whether the time passed. */
export function pause(time: number, signal: AbortSignal): Promise<boolean> {
  const stopwatch = new Stopwatch();
  return new Promise((resolve) => {
    let timer: NodeJS.Timeout | undefined;
    const look = (): void => {
      clearTimeout(timer);
      const left = time - stopwatch.read();
      if (left > 0 && !signal.aborted) {
        timer = setTimeout(look, Math.min(left, TICK));
        return;
      }
      signal.removeEventListener('abort', look);
      resolve(!signal.aborted);
    };
    signal.addEventListener('abort', look);
    look();
  });
}

type Occasion = Omit<Turn, 'show'> & { onOutput(text: string): void };

async function outcomeOf(task: Runnable, turn: Turn): Promise<Omit<Attempted, 'shown'>> {
  try {
    const output = await task.work(turn);
    if (Buffer.byteLength(output) > OUTPUT_BYTES) throw tooLarge();
    return { outcome: 'done', output, error: '' };
  } catch (error) {
    if (!(error instanceof Refusal || turn.signal.aborted)) turn.show(Buffer.from(traceOf(error)));
    if (error instanceof Failure)
      return { outcome: 'failed', output: error.output, error: causeIn(error), isFinal: error.isFinal };
    const line = error instanceof Refusal ? undefined : lineOf(error, task.file);
    const place = line ? ` (line ${line})` : '';
    return { outcome: 'failed', output: '', error: shorten(causeIn(error), ERROR_LENGTH - place.length) + place };
  }
}

/** A flow can throw anything. */
export function causeIn(error: unknown): string {
  const isPlain = typeof error === 'object' && error !== null && !(error instanceof Error);
  return shorten(
    (isPlain ? inspect(error, { breakLength: ERROR_LENGTH }) : messageOf(error)) || 'It gave no cause.',
    ERROR_LENGTH,
  );
}

/** The stack, with only the flow's own frames. */
function traceOf(error: unknown): string {
  const lines = error instanceof Error ? (error.stack ?? '').split('\n') : [];
  const own = lines.filter((line) => !/^\s+at /.test(line) || /\.ts:\d/.test(line));
  return own.join('\n').replace(/file:\/\/\S*\//g, '');
}

export async function attemptOnce(task: Runnable, { onOutput, ...occasion }: Occasion): Promise<Attempted> {
  const { timeout } = task.shape;
  const [stop, over, shown] = [new AbortController(), new AbortController(), new Output()];
  const signal = AbortSignal.any([occasion.signal, stop.signal]);
  let reported = 0;
  const reporter = setInterval(() => {
    if (shown.total > reported) onOutput(shown.text());
    reported = shown.total;
  }, TICK);

  /** A function that pays no heed to its signal is left behind. */
  const abandon = async (): Promise<undefined> => {
    const either = AbortSignal.any([occasion.signal, over.signal]);
    if (await pause(timeout ?? Number.POSITIVE_INFINITY, either)) stop.abort();
    await pause(GRACE, over.signal);
  };
  const ended = await Promise.race([abandon(), outcomeOf(task, { ...occasion, signal, show: (it) => shown.add(it) })]);
  over.abort();
  clearInterval(reporter);

  const output = ended?.output ?? '';
  if (shown.total === 0) shown.add(Buffer.from(output));
  const said = { output, shown: shown.text().trimEnd() };
  if (stop.signal.aborted)
    return { ...said, outcome: 'timed-out', error: `It was stopped at its time limit of ${briefSpan(timeout ?? 0)}.` };
  if (!ended || (signal.aborted && ended.outcome !== 'done')) return { ...said, outcome: 'cancelled', error: '' };
  return { ...ended, ...said };
}
