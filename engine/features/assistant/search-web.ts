// Searches the web through the service that the user has chosen: Brave, or a SearXNG server.

import { z } from 'zod';
import { Refusal } from '../../common/errors.ts';
import { SECOND } from '../../common/time.ts';
import { shorten, size, span } from '../../common/words.ts';
import { networkCause, readBody } from '../../platform/files/download.ts';
import type { StoreDeps } from '../../store/deps.ts';
import { BRAVE_KEY, toolSetting } from './tool-settings.ts';

type Deps = Pick<StoreDeps, 'host' | 'db' | 'secrets'>;

const BRAVE = 'https://api.search.brave.com';
const RESULTS = 8;
const ANSWER_BYTES = 2_000_000;
const TIME_LIMIT = 20 * SECOND;
/** Brave takes no more. */
const QUERY = { characters: 400, words: 50 };

const text = z.string().nullish();
const results = z.array(z.object({ title: text, url: z.string(), description: text, content: text }));

interface Service {
  name: string;
  address: URL;
  headers: Record<string, string>;
  answer: z.ZodType<z.output<typeof results>>;
  /** Words for a status that means something particular there. */
  explain(status: number, body: string): string | undefined;
}

async function brave({ host, secrets }: Deps, query: string): Promise<Service> {
  const key = await secrets.get(BRAVE_KEY);
  if (!key) throw new Refusal('Brave needs a key. The user can enter one in Settings, under Web search.');
  const address = new URL('/res/v1/web/search', host.env.AROMBA_BRAVE_API ?? BRAVE);
  address.search = String(new URLSearchParams({ q: query, count: String(RESULTS), text_decorations: 'false' }));
  return {
    name: 'Brave',
    address,
    headers: { 'x-subscription-token': key },
    // With no results, `web` is absent.
    answer: z
      .object({ type: z.literal('search'), web: z.object({ results }).nullish() })
      .transform(({ web }) => web?.results ?? []),
    explain(status, body) {
      if (status === 401 || status === 403 || body.includes('SUBSCRIPTION_TOKEN_INVALID')) return 'refused the key';
      if (status === 402 || body.includes('QUOTA_LIMITED')) return "says that the key's quota is used up";
      return undefined;
    },
  };
}

function searxng(server: string, query: string): Service {
  const address = new URL(server);
  address.pathname = `${address.pathname.replace(/(\/search)?\/*$/, '')}/search`;
  address.search = String(new URLSearchParams({ q: query, format: 'json' }));
  const answer = z
    .object({ results, unresponsive_engines: z.array(z.unknown()).default([]) })
    .transform(({ results: found, unresponsive_engines: failed }) => {
      if (found.length > 0 || failed.length === 0) return found;
      throw new Refusal(`${address.host} could not search, since its engines failed: ${JSON.stringify(failed)}`);
    });
  return {
    name: address.host,
    address,
    headers: {},
    answer,
    explain: (status) =>
      status === 403 ? 'gives no JSON. Its owner must add "json" to search.formats in its settings.yml' : undefined,
  };
}

async function ask(service: Service, signal: AbortSignal): Promise<string> {
  const { name, address, headers } = service;
  const deadline = AbortSignal.timeout(TIME_LIMIT);
  try {
    // A redirect could take the key to a server that the user never chose.
    const response = await fetch(address, {
      headers: { accept: 'application/json', ...headers },
      redirect: 'manual',
      signal: AbortSignal.any([signal, deadline]),
    });
    const { status } = response;
    const { bytes, isCut } = await readBody(response.body, ANSWER_BYTES);
    if (isCut) throw new Refusal(`${name} sent more than ${size(ANSWER_BYTES)}.`);
    if (response.ok) return bytes.toString();
    const usual = status === 429 ? 'is at its rate limit. Try again later' : `answered with status ${status}`;
    throw new Refusal(`${name} ${service.explain(status, bytes.toString()) ?? usual}.`);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = deadline.aborted ? `it did not answer within ${span(TIME_LIMIT)}` : networkCause(error);
    throw new Refusal(`${name} could not be asked: ${cause}.`);
  }
}

export async function searchWeb(deps: Deps, given: string, signal: AbortSignal): Promise<string> {
  const [query, setting] = [given.trim(), toolSetting(deps.db, 'search')];
  if (setting === 'off') throw new Refusal('Web search is switched off.');
  if (query === '' || query.length > QUERY.characters || query.split(/\s+/).length > QUERY.words)
    throw new Refusal(`A search has 1 to ${QUERY.words} words, and at most ${QUERY.characters} characters.`);
  const service = setting === 'brave' ? await brave(deps, query) : searxng(setting, query);
  const body = await ask(service, signal);
  let found: z.output<typeof results>;
  try {
    found = service.answer.parse(JSON.parse(body));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`${service.name} sent something that is no list of results. Check its address.`, {
      cause: error,
    });
  }
  const lines = found
    .slice(0, RESULTS)
    .map(({ title, url, description, content }) =>
      [shorten(title ?? '', 200), shorten(url, 500), shorten(description ?? content ?? '', 500)].join('\n'),
    );
  return lines.join('\n\n') || 'Nothing was found.';
}
