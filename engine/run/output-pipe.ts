import { closeSync, constants, openSync, unlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import { execa } from 'execa';
import type { Output } from './output.ts';

/** After each megabyte the reader rests, so endless output slows the script and not the engine. */
const BURST_BYTES = 1_000_000;
const REST = 20;

export interface OutputPipe {
  /** The end to give the script. */
  descriptor: number;
  /** Call once the script has its end. Resolves when the last process has closed it. */
  drain(output: Output): Promise<void>;
}

/** A real pipe: Node's own are sockets, on which a script's `>/dev/stderr` fails. */
export async function outputPipe(path: string): Promise<OutputPipe> {
  await execa('mkfifo', ['-m', '600', path], { env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
  const reading = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const descriptor = openSync(path, constants.O_WRONLY);
  unlinkSync(path);
  return {
    descriptor,
    drain: (output) =>
      new Promise((resolve) => {
        closeSync(descriptor);
        // What an uncaged job leaves running may hold the pipe for good, and must not keep the engine alive.
        const pipe = new Socket({ fd: reading, readable: true, writable: false }).unref();
        pipe.on('data', (chunk: Buffer) => {
          output.add(chunk);
          if (output.total % BURST_BYTES >= chunk.length) return;
          pipe.pause();
          setTimeout(() => pipe.resume(), REST);
        });
        pipe.on('error', (error) => output.add(Buffer.from(`\n[the output could not be read: ${error.message}]\n`)));
        pipe.on('close', () => resolve());
      }),
  };
}
