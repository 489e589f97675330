import { execa } from 'execa';
import { Refusal } from '../errors.ts';
import { findProgram, type Host } from '../host/host.ts';
import { SECOND } from '../time.ts';
import { shorten, span } from '../words.ts';

const TIME_LIMIT = 15 * SECOND;

/** Tells a file of Aromba's from one that the user wrote under the same name. */
export const MARK = 'Written by Aromba. To take it out: aromba service remove';

export interface Launch {
  program: string;
  words: string[];
  env: Record<string, string>;
}

/** The system's keeper of services. */
export interface Manager {
  file: string;
  describe(launch: Launch): Promise<string>;
  /** Has the file's service run now and at each login. One that is running already is left to run. */
  enable(): Promise<void>;
  /** Stops the service and deletes its file. The service may be this very engine, so stopping it comes last. */
  remove(): Promise<void>;
}

/** Returns the exit status, which is 0 or one of `alsoFine`. */
export async function control(host: Host, name: string, words: string[], alsoFine: number[] = []): Promise<number> {
  const program = findProgram(name, host);
  if (!program) throw new Refusal(`this machine has no ${name}`);
  const { exitCode, timedOut, stderr, shortMessage } = await execa(program, words, {
    env: host.env,
    extendEnv: false,
    stdin: 'ignore',
    timeout: TIME_LIMIT,
    reject: false,
  });
  if (exitCode !== undefined && [0, ...alsoFine].includes(exitCode)) return exitCode;
  const said =
    stderr?.trim() || (exitCode === undefined ? shortMessage : `exit status ${exitCode}`) || 'no cause given';
  const cause = timedOut ? `no answer within ${span(TIME_LIMIT)}` : shorten(said.replace(/\.$/, ''), 500);
  throw new Refusal(`"${name} ${words.join(' ')}" failed: ${cause}`);
}
