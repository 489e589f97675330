// Sends a request again if the server asks for a wait, or will not take its own reasoning back.

import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../../common/errors.ts';
import { SECOND } from '../../../common/time.ts';
import { span } from '../../../common/words.ts';
import type { Question, Reply } from './ask.ts';
import { Busy, StaleReasoning } from './faults.ts';
import { hasReasoning, withoutReasoning } from './reasoning.ts';
import { type Connection, stream } from './stream.ts';

/** For a server that asks for a wait and names none. Their number is also the most retries. */
const WAITS = [1, 4, 15].map((seconds) => seconds * SECOND);

/** The waits together take no longer than the user's patience. */
async function streamWhenFree(question: Question, connection: Connection): Promise<Reply> {
  let left = connection.patience;
  for (const usual of WAITS) {
    try {
      return await stream(question, connection);
    } catch (error) {
      if (!(error instanceof Busy) || (error.wait ?? usual) > left) throw error;
      const wait = error.wait ?? usual;
      left -= wait;
      const ended = connection.onWait(`${error.why} Trying again in ${span(Math.max(SECOND, wait))}.`);
      await sleep(wait, undefined, { signal: question.signal })
        .catch((cause) => Promise.reject(new Refusal('Stopped.', { cause })))
        .finally(ended);
    }
  }
  return stream(question, connection);
}

/** Signed reasoning may be bound to the key, or to all that came before it, and Aromba shortens and strikes out that. */
export async function send(question: Question, connection: Connection): Promise<Reply> {
  try {
    return await streamWhenFree(question, connection);
  } catch (error) {
    if (!(error instanceof StaleReasoning) || !hasReasoning(question.messages)) throw error;
    const reply = await streamWhenFree({ ...question, messages: withoutReasoning(question.messages) }, connection);
    question.onStaleReasoning?.();
    return reply;
  }
}
