// An MCP server that is a program. The library's own transport has no limit on a line, and leaves a server's children running.

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JSONRPCMessage, MCPTransport } from '@ai-sdk/mcp';
import { causeOf, messageOf, Refusal } from '../../../common/errors.ts';
import { SECOND } from '../../../common/time.ts';
import { size } from '../../../common/words.ts';
import type { Host } from '../../../platform/host/host.ts';
import { findProgram } from '../../../platform/host/host.ts';
import { lastLines, Output } from '../../../platform/process/output.ts';
import { signal } from '../../../platform/process/signal.ts';
import { readLines } from '../../../platform/socket-lines.ts';

const MESSAGE_BYTES = 10_000_000;
const TIME_TO_END = 2 * SECOND;

export class ProgramTransport implements MCPTransport {
  readonly supportsProtocolVersionDiscovery = true;
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why it has ended, in words that fit after a colon. */
  ending: string | undefined;
  readonly #start: () => ChildProcessWithoutNullStreams;
  /** What it has printed that is no message. */
  readonly #printed = new Output();
  #child: ChildProcessWithoutNullStreams | undefined;
  #exited: Promise<unknown> | undefined;

  /** Of Aromba's environment it gets only what any program needs. */
  constructor(host: Host, [name = '', ...words]: string[], secrets: Record<string, string>) {
    const program = name.startsWith('/') ? name : findProgram(name, host);
    if (!program) throw new Refusal(`this machine has no ${name}`);
    const env = {
      ...host.xdg,
      HOME: host.home,
      USER: host.user,
      LANG: host.env.LANG,
      PATH: host.path.folders.join(':'),
      ...secrets,
    };
    this.#start = () => spawn(program, words, { env, cwd: host.home, detached: true });
  }

  #end(why: string): void {
    if (this.ending) return;
    this.ending = why;
    this.onclose?.();
  }

  #hear(line: string): void {
    // Many servers print a greeting, or their log, among their messages.
    if (!/^\s*\{.*"jsonrpc"/s.test(line)) {
      this.#printed.add(Buffer.from(`${line}\n`));
      return;
    }
    try {
      this.onmessage?.(JSON.parse(line));
    } catch (error) {
      this.#end(`it sent a message that cannot be read (${messageOf(error)})`);
    }
  }

  async start(): Promise<void> {
    const child = this.#start();
    this.#child = child;
    this.#exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
    child.on('error', (error) => this.#end(`it did not start (${causeOf(error)})`));
    child.on('close', (code, killedBy) => {
      const last = lastLines(this.#printed.text(), 3).join(' ');
      this.#end(`it ended with ${killedBy ?? `code ${code}`}${last && `, after printing: ${last}`}`);
    });
    // How it ended is told by its exit.
    child.stdin.on('error', () => child.stdin.destroy());
    child.stderr.on('data', (chunk: Buffer) => this.#printed.add(chunk));
    readLines(
      child.stdout,
      MESSAGE_BYTES,
      (line) => this.#hear(line),
      () => {
        child.stdout.destroy();
        this.#end(`it sent a message of more than ${size(MESSAGE_BYTES)}`);
      },
    );
    await once(child, 'spawn');
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.ending) throw new Refusal(this.ending);
    this.#child?.stdin.write(`${JSON.stringify(message)}\n`);
  }

  async close(): Promise<void> {
    const pid = this.#child?.pid;
    this.#child?.stdin.end();
    this.#child = undefined;
    if (pid !== undefined) {
      signal(-pid, 'SIGTERM');
      await Promise.race([this.#exited, sleep(TIME_TO_END, undefined, { ref: false })]);
      signal(-pid, 'SIGKILL');
    }
    this.#end('it was closed');
  }
}
