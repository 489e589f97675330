// Puts a failed call to a model into words.

import { APICallError, JSONParseError, TypeValidationError } from 'ai';
import { messageOf, Refusal } from '../../../common/errors.ts';
import { SECOND } from '../../../common/time.ts';
import { shorten, span } from '../../../common/words.ts';
import { networkCause } from '../../../platform/files/download.ts';
import type { Model } from './settings.ts';

/** The server would not take this request, but may take another. */
export class Rejection extends Refusal {}

/** The request was too long for the model. */
export class Overflow extends Rejection {}

/** The server would not take the reasoning that it was sent back. */
export class StaleReasoning extends Rejection {}

/** The server asks to be sent the same request later. */
export class Busy extends Refusal {
  /** The cause, as a sentence. */
  readonly why: string;
  /** In milliseconds, if the server named a time. */
  readonly wait: number | undefined;

  constructor(why: string, wait: number | undefined) {
    super(`${why} Try again ${wait ? `in ${span(Math.max(SECOND, wait))}` : 'later'}.`);
    this.why = why;
    this.wait = wait;
  }
}

const TOO_LONG =
  /context.{0,20}(length|window|size|overflow)|(prompt|input) is too long|too many (input )?tokens|maximum context|input token count.*exceeds|n_keep.*>= n_ctx/i;
/** Gemini says this with status 400. */
const WRONG_KEY = /API_KEY_INVALID|API key (not valid|expired)/;
/** In turn: OpenAI, Gemini's daily and absent quotas, and Anthropic. DeepSeek says it with status 402. */
const NO_QUOTA =
  /insufficient_quota|PerDay|\blimit: 0\b|credit balance is too low|specified (workspace )?API usage limit/;
const NO_ACCESS = /FAILED_PRECONDITION|organization must be verified/i;
const PASSES = /overload|loading model|try again|retry|rate.?limit|too many requests|busy/i;
const REASONING = /signature|encrypted.content|thinking.{0,2} block|reasoning_content|reasoning.{0,2} item/i;

function wordsOf(error: unknown): string {
  if (typeof error === 'object' && error && !(error instanceof Error) && 'message' in error)
    return String(error.message);
  const body = APICallError.isInstance(error) ? (error.responseBody ?? '') : '';
  return /"(?:message|error)"\s*:\s*"((?:[^"\\]|\\.)*)"/.exec(body)?.[1]?.replaceAll('\\"', '"') ?? messageOf(error);
}

/** In milliseconds. `Retry-After` holds seconds or a date, and Gemini has its delay in the body. */
function waitAsked({ responseHeaders: headers = {}, responseBody = '' }: APICallError): number | undefined {
  const after = headers['retry-after'] || /"retryDelay"\s*:\s*"([\d.]+)s"/.exec(responseBody)?.[1];
  const waits = [Number(headers['retry-after-ms']), Number(after) * SECOND, Date.parse(after ?? '') - Date.now()];
  const wait = waits.find(Number.isFinite);
  return wait && Math.max(0, wait);
}

export const brokeOff = (host: string): Refusal => new Refusal(`The answer from ${host} broke off before its end.`);

interface Failure {
  host: string;
  hasKey: boolean;
  /** Zero if the fault came in a stream, or no answer came. */
  status: number;
  said: string;
  /** The whole body, with its codes. */
  detail: string;
  wait: number | undefined;
}

/** What no other request would mend: a wrong key, no quota, or no access. */
function accountFault({ host, hasKey, status, said, detail, wait }: Failure): Refusal | undefined {
  if (status === 401 || WRONG_KEY.test(detail) || (status === 403 && !hasKey)) {
    const next = 'Enter one in Settings, or set AROMBA_API_KEY where Aromba starts.';
    return new Refusal(
      hasKey ? `${host} refused the key. ${next.replace('one', 'another')}` : `${host} wants a key. ${next}`,
    );
  }
  // Gemini has these words for a limit by the minute too, but then names a wait.
  if (status === 402 || NO_QUOTA.test(detail) || (/exceeded your current quota/.test(said) && wait === undefined))
    return new Refusal(`Your account at ${host} has no quota or credit left: ${said}. Check its plan and billing.`);
  if ((status === 403 && !TOO_LONG.test(said)) || NO_ACCESS.test(detail))
    return new Refusal(`${host} does not give this key access: ${said}. Check its rights, or choose another model.`);
  return undefined;
}

function loadFault({ host, status, said, wait }: Failure): Refusal | undefined {
  if (status !== 429 && status !== 503 && status !== 529) return undefined;
  // More than a whole minute's allowance never passes, however long one waits.
  if (/^Request too large/.test(said)) return new Overflow(`That is too long for the rate limit of ${host}: ${said}.`);
  const why = status === 429 ? `${host} is at its rate limit: ${said}.` : `${host} is busy (${status}): ${said}.`;
  if (wait !== undefined || PASSES.test(said)) return new Busy(why, wait);
  return status === 429 ? new Refusal(`${why} Try again later.`) : undefined;
}

function requestFault({ host, status, said }: Failure, name: string): Refusal | undefined {
  if (status === 413 || TOO_LONG.test(said))
    return new Overflow(`That is too long for the model's context window: ${said}.`);
  if (status >= 300 && status < 400)
    return new Refusal(`${host} redirects elsewhere. Put its real address in Settings.`);
  if (status < 400) return undefined;
  const answered = `${host} answered with status ${status}: ${said}.`;
  if (status < 500 && REASONING.test(said)) return new StaleReasoning(answered);
  if (status === 404)
    return new Refusal(`${host} has no model "${name}" at that address: ${said}. Check both in Settings.`);
  if (status < 500 && /support thinking|effort|thinking.(level|budget)/i.test(said))
    return new Refusal(`${answered} Choose another reasoning effort for ${name}, or auto.`);
  return new (status <= 500 ? Rejection : Refusal)(answered);
}

/** A server may quote the key that it refuses. The refusal has no `cause`, since that would carry the request. */
export function faultOf(error: unknown, { model, key }: { model: Model; key: string | undefined }): Refusal {
  if (error instanceof Refusal) return error;
  const { host, name } = model;
  if (JSONParseError.isInstance(error) || TypeValidationError.isInstance(error))
    return new Refusal(`${host} sent something that cannot be read as a model's answer. Check assistant.provider.`);
  const call = APICallError.isInstance(error) ? error : undefined;
  const said = shorten(key ? wordsOf(error).replaceAll(key, '[key]') : wordsOf(error), 300).replace(/\.$/, '');
  const failure = {
    host,
    hasKey: key !== undefined,
    status: call?.statusCode ?? 0,
    said,
    detail: call?.responseBody ?? said,
    wait: call && waitAsked(call),
  };
  const named = accountFault(failure) ?? loadFault(failure) ?? requestFault(failure, name);
  if (named) return named;
  if (/without a finish (reason|chunk)|^terminated$/.test(said)) return brokeOff(host);
  const cause = call?.cause ?? (error instanceof TypeError && error.cause ? error : undefined);
  return new Refusal(
    cause ? `The model at ${host} cannot be reached: ${networkCause(cause)}.` : `${host} failed: ${said}.`,
  );
}
