import type { Context } from './context.ts';
import { causeOf, messageOf, Refusal } from './errors.ts';
import { logFile } from './host/log.ts';
import { checkAtNextStart, isDamage } from './store/open.ts';
import { tilde } from './words.ts';

/** The sentence for any error that reaches the user. One that was not foreseen also goes to the log. */
export function explain({ host, log }: Pick<Context, 'host' | 'log'>, error: unknown): string {
  if (error instanceof Refusal) return error.message;
  log('Unexpected error', error);
  if (isDamage(error)) {
    checkAtNextStart(host.folders.data);
    return "Aromba's database is damaged. Quit Aromba and start it again: it will be set aside, and what is in quarantine stays.";
  }
  const path = error instanceof Error && 'path' in error ? error.path : undefined;
  const what = path === undefined ? messageOf(error) : `${tilde(String(path), host.home)}: ${causeOf(error)}`;
  return `${what}. The details are in ${tilde(logFile(host.folders), host.home)}.`;
}
