// Fetches a page for the assistant. The address that is judged is the one that is connected to, at every redirect.

import { get as getPlain, type IncomingMessage } from 'node:http';
import { get as getSecure } from 'node:https';
import { Refusal } from '../../common/errors.ts';
import { SECOND } from '../../common/time.ts';
import { shorten, size, span } from '../../common/words.ts';
import { followRedirects, networkCause, readBody } from '../../platform/files/download.ts';
import { decodeBody } from '../../platform/files/text.ts';
import { judgedLookup, refuseLiteral, webAddress } from './address-check.ts';

const PAGE_BYTES = 1_000_000;
const TIME_LIMIT = 20 * SECOND;
const TEXT = /^(text\/|application\/([\w.-]+\+)?(json|xml)\b)/i;

interface FetchOptions {
  signal: AbortSignal;
  /** Judges an IP address. */
  mayReach(address: string): boolean;
  /** Judges a host, before even its name is looked up. */
  mayVisit(host: string): boolean;
  readHtml(html: string): Promise<string>;
}

function request(address: URL, { signal, mayReach }: FetchOptions): Promise<IncomingMessage> {
  const headers = { accept: 'text/html, text/*, application/json', 'user-agent': 'Aromba' };
  const get = address.protocol === 'https:' ? getSecure : getPlain;
  // With no agent, no connection that was made for another purpose is used again.
  return new Promise((resolve, reject) =>
    get(address, { agent: false, lookup: judgedLookup(mayReach), headers, signal }, resolve).on('error', reject),
  );
}

async function textOf(response: IncomingMessage, { readHtml }: FetchOptions): Promise<string> {
  const type = response.headers['content-type'] ?? 'text/plain';
  if (!TEXT.test(type)) throw new Refusal(`It is not a page of text, but ${shorten(type, 60)}.`);
  if (/gzip|deflate|br|zstd/.test(response.headers['content-encoding'] ?? ''))
    throw new Refusal('The server sent it compressed, unasked.');
  const { bytes, isCut } = await readBody(response, PAGE_BYTES);
  const cut = isCut ? `[Only the first ${size(PAGE_BYTES)} was read.]\n` : '';
  const text = decodeBody(bytes, type);
  return cut + (/html/i.test(type) ? await readHtml(text) : text);
}

/** `unasked` is the address, the first or a redirect's, whose host may not be visited. Nothing was sent there. */
type FetchedPage = { text: string } | { unasked: URL };

async function visitAddress(address: URL, options: FetchOptions): Promise<FetchedPage | URL> {
  refuseLiteral(address.hostname, options.mayReach);
  if (!options.mayVisit(address.hostname)) return { unasked: address };
  const response = await request(address, options);
  try {
    const { statusCode: status = 0, headers } = response;
    if (status >= 200 && status < 300) return { text: await textOf(response, options) };
    if (status >= 400 || !headers.location) throw new Refusal(`${address.host} answered with status ${status}.`);
    return webAddress(headers.location, address);
  } finally {
    response.destroy();
  }
}

export async function fetchPage(url: string, options: FetchOptions): Promise<FetchedPage> {
  const deadline = AbortSignal.timeout(TIME_LIMIT);
  const signal = AbortSignal.any([options.signal, deadline]);
  try {
    return await followRedirects(webAddress(url), (address) => visitAddress(address, { ...options, signal }));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = deadline.aborted ? `it did not arrive within ${span(TIME_LIMIT)}` : networkCause(error);
    throw new Refusal(`The page could not be fetched: ${cause}.`, { cause: error });
  }
}
