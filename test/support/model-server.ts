// A model server on loopback that follows a script, in the streaming format that a request's path asks for.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readAll } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { eventsFor } from './model-formats.ts';

/** What both providers refuse: a tool call with no result, or a result with no call. */
function unpaired({ messages = [] }) {
  const parts = messages.flatMap((message) => (Array.isArray(message.content) ? message.content : []));
  const calls = [
    ...messages.flatMap((each) => each.tool_calls ?? []),
    ...parts.filter(({ type }) => type === 'tool_use'),
  ];
  const results = [...messages.map((each) => each.tool_call_id), ...parts.map((each) => each.tool_use_id)].filter(
    Boolean,
  );
  return (
    calls
      .map(({ id }) => id)
      .sort()
      .join() !== results.sort().join()
  );
}

/**
 * Each request takes the next of `steps`, or else `otherwise`. A step is a text, a function of the request that gives a
 * step, or `{text, calls: [{name, input | raw}], thought, tokens, finish}`. Its faults are `{status, message, error, headers}`,
 * `{stall: true}` and `{drop: true}`, the last two just before the answer's end. `{body, type, code}` is sent as it is.
 *
 * Any request but one for an answer is listed in `looks`, and gets the JSON that the function for its path in `pages`
 * returns. `rules` are a provider's, from `provider-rules.ts`.
 */
export async function scriptedServer(steps) {
  const model = {
    steps,
    requests: [],
    otherwise: { status: 500, message: 'The script has no more steps' },
    looks: [],
    pages: { '/v1/models': () => ({ data: [{ id: 'scripted' }] }) },
    rules: undefined,
  };
  let ids = 0;
  const server = createServer(async (incoming, response) => {
    const raw = await readAll(incoming);
    const [path] = incoming.url.split('?');
    if (incoming.method === 'GET' || path.startsWith('/api/')) {
      const look = { path, headers: incoming.headers, body: raw && JSON.parse(raw) };
      model.looks.push(look);
      const { status = 200, ...page } = model.pages[path]?.(look) ?? { status: 404 };
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(page));
      return;
    }
    const request = { path: incoming.url, headers: incoming.headers, raw, body: JSON.parse(raw), closed: false };
    model.requests.push(request);
    response.on('close', () => Object.assign(request, { closed: true }));
    request.broken = unpaired(request.body) ? 'A tool call lacks its result' : model.rules?.check(request);
    const next = request.broken
      ? { status: 400, message: request.broken }
      : (model.aside?.(request) ?? steps.shift() ?? model.otherwise);
    const given = typeof next === 'function' ? await next(request) : next;
    const step = { tokens: Math.ceil(raw.length / 4), ...(typeof given === 'string' ? { text: given } : given) };
    if (step.status) {
      response.writeHead(step.status, { 'content-type': 'application/json', ...step.headers });
      const error = { type: 'api_error', message: step.message ?? 'Refused', ...step.error };
      response.end(JSON.stringify({ type: 'error', error }));
      return;
    }
    if (step.body !== undefined) {
      response.writeHead(step.code ?? 200, { 'content-type': step.type ?? 'text/event-stream' }).end(step.body);
      return;
    }
    const calls = step.calls?.map((call) => ({ id: `call_${++ids}`, ...call }));
    const seal = model.rules?.sign(request, { ...step, calls }) ?? 'unchecked';
    const events = eventsFor(path, { ...step, calls, seal });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of step.stall || step.drop ? events.slice(0, -1) : events) response.write(event);
    if (!step.stall) response.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  model.close = () => {
    server.close();
    server.closeAllConnections();
  };
  model.url = `http://127.0.0.1:${server.address().port}/v1`;
  model.settings = (provider = 'openai') => ({
    'assistant.url': model.url,
    'assistant.model': 'scripted',
    'assistant.provider': provider,
  });
  return model;
}

/** For one test. */
export async function modelServer(...steps) {
  const model = await scriptedServer(steps);
  onTestFinished(model.close);
  return model;
}

export async function configure(world, settings) {
  for (const [key, value] of Object.entries(settings)) await world.call('config.set', { key, value: String(value) });
}
