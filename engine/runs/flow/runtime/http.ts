import { Refusal } from '../../../common/errors.ts';
import { shorten } from '../../../common/words.ts';
import { networkCause, readBody } from '../../../platform/files/download.ts';
import { decodeBody } from '../../../platform/files/text.ts';
import { OUTPUT_BYTES } from '../limits.ts';
import { Failure, tooLarge } from './attempt.ts';
import type { Turn } from './graph.ts';

const BODY_START = 200;

interface Wanted {
  url: string;
  method: string | undefined;
  headers: Record<string, string>;
  body: string | undefined;
}

async function bodyOf(response: Response): Promise<string> {
  const { bytes, isCut } = await readBody(response.body, OUTPUT_BYTES);
  if (isCut && response.ok) throw tooLarge();
  return decodeBody(bytes, response.headers.get('content-type'));
}

/** Node's own complaints would quote a password or a header's value into the receipt. */
function prepared(address: URL, { method, headers, body }: Wanted): Request {
  if (address.username || address.password)
    throw new Refusal('Its url must hold no name or password. Send them in an Authorization header.');
  const checked = new Headers();
  for (const [name, value] of Object.entries(headers)) {
    try {
      checked.append(name, value);
    } catch (error) {
      throw new Refusal(`The header "${shorten(name, 80)}" must be one line of plain characters.`, { cause: error });
    }
  }
  return new Request(address, {
    method: method?.toUpperCase() ?? (body === undefined ? 'GET' : 'POST'),
    headers: checked,
    body,
  });
}

/** It ends between two words, since only a whole secret is struck out. */
function startOf(body: string): string {
  const text = body.trim();
  const start = text.length > BODY_START ? `${text.slice(0, BODY_START + 1).replace(/[^\s",<>]*$/, '')}…` : text;
  return start.replace(/\s+/g, ' ');
}

function failureOf({ host }: URL, { status, statusText }: Response, body: string): Failure {
  const start = startOf(body);
  const isFinal = status >= 400 && status < 500 && status !== 408 && status !== 429;
  return new Failure(
    `${host} answered ${`${status} ${statusText}`.trim()}${start ? `: ${start}` : '.'}`,
    body,
    isFinal,
  );
}

export async function request(wanted: Wanted, { signal }: Turn): Promise<string> {
  const { url } = wanted;
  const address = URL.parse(url);
  if (!address || !/^https?:$/.test(address.protocol)) {
    throw new Refusal(`Its url must start with http:// or https://, not "${shorten(url, 80)}".`);
  }
  const ready = prepared(address, wanted);
  try {
    const response = await fetch(ready, { signal });
    const text = await bodyOf(response);
    if (response.ok) return text;
    throw failureOf(address, response, text);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`${address.host} gave no answer: ${networkCause(error)}.`, { cause: error });
  }
}
