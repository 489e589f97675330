// The models that a server offers.

import { APICallError } from 'ai';
import { z } from 'zod';
import { Refusal } from '../../../common/errors.ts';
import { SECOND } from '../../../common/time.ts';
import { span } from '../../../common/words.ts';
import type { StoreDeps } from '../../../store/deps.ts';
import { faultOf } from './faults.ts';
import { keyFor } from './key.ts';
import { parsed } from './mend.ts';
import { headersFor, type Server } from './server.ts';
import { NO_MODEL, serverOf } from './settings.ts';

type Deps = Pick<StoreDeps, 'host' | 'db' | 'secrets' | 'changed'>;

const LIST_TIME = 15 * SECOND;
/** These two give a short page unless they are asked for more. */
const WHOLE_LIST: Partial<Record<Server['api'], string>> = { anthropic: '?limit=1000', gemini: '?pageSize=1000' };

const usual = z
  .object({ data: z.array(z.object({ id: z.string() })).nullable() })
  .transform(({ data }) => data?.map(({ id }) => id) ?? []);
const gemini = z
  .object({ models: z.array(z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()) })) })
  .transform(({ models }) =>
    models
      .filter((model) => model.supportedGenerationMethods.includes('generateContent'))
      .map(({ name }) => name.replace(/^models\//, '')),
  );

async function fetchNames(server: Server, key: string | undefined): Promise<string[]> {
  const url = `${server.base}/models${WHOLE_LIST[server.api] ?? ''}`;
  const signal = AbortSignal.timeout(LIST_TIME);
  const response = await fetch(url, { headers: headersFor(server, key), redirect: 'manual', signal });
  const { ok, status: statusCode, statusText: message } = response;
  const responseBody = await response.text();
  if (!ok && statusCode !== 404)
    throw new APICallError({ message, url, requestBodyValues: undefined, statusCode, responseBody });
  const names = (server.api === 'gemini' ? gemini : usual).safeParse(parsed(responseBody)).data;
  if (!names) throw new Refusal(`${server.host} gives no list of its models at that address.`);
  return names;
}

export async function listModels(deps: Deps): Promise<string[]> {
  const server = serverOf(deps.db);
  if (!server) throw new Refusal(NO_MODEL);
  const key = await keyFor(deps, server);
  try {
    return [...new Set(await fetchNames(server, key))].sort();
  } catch (error) {
    if (error instanceof DOMException) throw new Refusal(`${server.host} listed no models in ${span(LIST_TIME)}.`);
    throw faultOf(error, { model: { ...server, name: '' }, key });
  }
}
