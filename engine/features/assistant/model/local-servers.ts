// Asks llama.cpp, Ollama and LM Studio, each in its own way, how much a model can read at once.

import { z } from 'zod';
import { Refusal } from '../../../common/errors.ts';
import { SECOND } from '../../../common/time.ts';
import { span } from '../../../common/words.ts';
import { parsed } from './mend.ts';
import { headersFor } from './server.ts';
import type { Model } from './settings.ts';

const LOOK_TIME = 3 * SECOND;

export interface Line {
  model: Model;
  key: string | undefined;
  patience: number;
  signal: AbortSignal;
}

export interface LocalServer {
  kind: 'llama.cpp' | 'Ollama' | 'LM Studio';
  /** In tokens. Undefined if the model is not loaded. */
  window: number | undefined;
}

/** These servers have their own paths beside `/v1`. */
export function callServer({ model, key, signal }: Line, path: string, body?: object): Promise<Response> {
  return fetch(model.base.replace(/\/v1$/, '') + path, {
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
    headers: { ...headersFor(model, key), ...(body && { 'content-type': 'application/json' }) },
    redirect: 'manual',
    signal,
  });
}

const within = (line: Line, time: number): Line => ({
  ...line,
  signal: AbortSignal.any([line.signal, AbortSignal.timeout(time)]),
});

/** Undefined if the answer has another form, as it has from another kind of server. */
async function look<Shape extends z.ZodType>(
  line: Line,
  path: string,
  shape: Shape,
): Promise<z.output<Shape> | undefined> {
  const response = await callServer(within(line, LOOK_TIME), path);
  return shape.safeParse(parsed(await response.text())).data;
}

const tokens = z.int().positive();

async function askLlamaCpp(line: Line): Promise<LocalServer | undefined> {
  const shape = z.object({ default_generation_settings: z.object({ n_ctx: tokens }) });
  const props = await look(line, `/props?model=${encodeURIComponent(line.model.name)}`, shape);
  return props && { kind: 'llama.cpp', window: props.default_generation_settings.n_ctx };
}

async function loadInOllama(line: Line): Promise<void> {
  const { model, patience } = line;
  const loading = within(line, patience);
  try {
    // A request with no prompt only loads. If it is refused, so is the question that follows, which names the cause.
    await (await callServer(loading, '/api/generate', { model: model.name })).text();
  } catch (error) {
    if (line.signal.aborted || !loading.signal.aborted) throw error;
    const late = `Ollama did not load ${model.name} in ${span(patience)}. Try again, or raise assistant.patience.`;
    throw new Refusal(late, { cause: error });
  }
}

/** Ollama settles a model's window when it loads it. */
async function askOllama(line: Line): Promise<LocalServer | undefined> {
  const shape = z.object({ models: z.array(z.object({ name: z.string(), context_length: tokens.optional() })) });
  const tagged = (name: string): string => name.toLowerCase().replace(/:latest$/, '');
  const isAsked = ({ name }: { name: string }): boolean => tagged(name) === tagged(line.model.name);
  let running = await look(line, '/api/ps', shape);
  if (!running) return undefined;
  if (!running.models.some(isAsked)) {
    await loadInOllama(line);
    running = await look(line, '/api/ps', shape);
  }
  return { kind: 'Ollama', window: running?.models.find(isAsked)?.context_length };
}

async function askLmStudio(line: Line): Promise<LocalServer | undefined> {
  const instance = z.object({ id: z.string(), config: z.object({ context_length: tokens }) });
  const shape = z.object({ models: z.array(z.object({ key: z.string(), loaded_instances: z.array(instance) })) });
  const models = (await look(line, '/api/v1/models', shape))?.models;
  if (!models) return undefined;
  const { name } = line.model;
  const loaded =
    models.flatMap((model) => model.loaded_instances).find(({ id }) => id === name) ??
    models.find(({ key }) => key === name)?.loaded_instances[0];
  return { kind: 'LM Studio', window: loaded?.config.context_length };
}

/** `other` is a server of no known kind. If it is `silent`, the question that follows names the cause. */
export async function identifyServer(line: Line): Promise<LocalServer | 'other' | 'silent'> {
  try {
    return (await askLlamaCpp(line)) ?? (await askOllama(line)) ?? (await askLmStudio(line)) ?? 'other';
  } catch (error) {
    if (line.signal.aborted) throw new Refusal('Stopped.', { cause: error });
    if (error instanceof TypeError || error instanceof DOMException) return 'silent';
    throw error;
  }
}
