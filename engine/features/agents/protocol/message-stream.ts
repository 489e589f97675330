// An agent's output as the protocol's messages. Whatever it prints, this holds only so much of it.

import type { Socket } from 'node:net';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import { SECOND } from '../../../common/time.ts';
import { size } from '../../../common/words.ts';
import { readLines } from '../../../platform/socket-lines.ts';

const MESSAGE_BYTES = 20_000_000;
const FLOOD = { within: 10 * SECOND, messages: 20_000, characters: 100_000_000 };
/** Some agents print a greeting or a warning among their messages. */
const MOST_STRAY_LINES = 50;

function messageIn(line: string): AnyMessage | undefined {
  try {
    const value = JSON.parse(line);
    return value?.jsonrpc === '2.0' && ('id' in value || 'method' in value) ? value : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export class MessageStream implements Stream {
  readonly readable: ReadableStream<AnyMessage>;
  readonly writable: WritableStream<AnyMessage>;
  /** Why the agent must be ended, in words that follow its name. */
  fault: string | undefined;
  /** The first line that was no message. */
  stray: string | undefined;
  /** How many messages have come. */
  heard = 0;
  #strays = 0;
  #recent = { since: performance.now(), messages: 0, characters: 0 };

  constructor(socket: Socket) {
    const { readable, writable } = new TransformStream<AnyMessage, AnyMessage>();
    const writer = writable.getWriter();
    this.readable = readable;
    this.writable = new WritableStream({
      write: (message) => void (socket.writable && socket.write(`${JSON.stringify(message)}\n`)),
    });
    const stop = (fault: string): void => {
      this.fault ??= fault;
      socket.pause();
    };
    // A write fails only once the connection has closed, and how that came about is told by the exit.
    const hear = (line: string): void => {
      const message = this.fault ? undefined : this.#read(line, stop);
      if (message) void Promise.allSettled([writer.write(message)]);
    };
    const readRest = readLines(socket, MESSAGE_BYTES, hear, () =>
      stop(`sent a message of more than ${size(MESSAGE_BYTES)}`),
    );
    socket.on('close', () => {
      readRest();
      void Promise.allSettled([writer.close()]);
    });
  }

  #read(line: string, stop: (fault: string) => void): AnyMessage | undefined {
    if (performance.now() - this.#recent.since > FLOOD.within)
      this.#recent = { since: performance.now(), messages: 0, characters: 0 };
    this.#recent.characters += line.length;
    if (++this.#recent.messages > FLOOD.messages || this.#recent.characters > FLOOD.characters)
      stop('flooded Aromba with messages');
    if (line.trim() === '') return undefined;
    const message = messageIn(line);
    if (message) this.heard++;
    else {
      this.stray ??= line.slice(0, 2000);
      if (++this.#strays > MOST_STRAY_LINES) stop('printed text in place of the Agent Client Protocol');
    }
    return message;
  }
}
