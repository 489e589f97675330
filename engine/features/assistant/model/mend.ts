// Servers that call themselves compatible differ in small ways, and the SDK takes only the usual form.

import { z } from 'zod';

const KEPT_LENGTH = 4000;

const message = z.union([z.string(), z.object({ message: z.string() }).transform((it) => it.message)]);
const failure = z.object({ error: message });

/** Undefined if the text is not JSON. */
export function parsed(text: string, reviver?: (key: string, value: unknown) => unknown): unknown {
  try {
    return JSON.parse(text, reviver);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** A call's arguments may come as an object, and the count of tokens with no `choices`. */
function mendedChunk(line: string): string {
  const chunk = parsed(line.slice('data:'.length), (key, value) => {
    const call =
      key === 'function' && z.looseObject({ name: z.string(), arguments: z.looseObject({}) }).safeParse(value).data;
    return call ? { ...call, arguments: JSON.stringify(call.arguments) } : value;
  });
  return chunk && typeof chunk === 'object' ? `data: ${JSON.stringify({ choices: [], ...chunk })}` : line;
}

/** What a server says in place of a stream. */
function complaintIn(body: string): string {
  const what = body.trimStart().startsWith('<') ? 'a web page' : 'no stream';
  const said = failure.safeParse(parsed(body)).data?.error ?? `it sent ${what}, so it may not be a model's server`;
  return `${said.replace(/\.$/, '')}. Check the address in Settings, which usually ends in /v1`;
}

/** `onFault` gets the errors that a server sends with status 200, in its own words. */
export function mended(response: Response, isChatCompletions: boolean, onFault: (said: string) => void): Response {
  if (!response.ok || !response.body) return response;
  let [unfinished, start, hasEvents] = ['', '', false];
  const mend = (line: string): string => {
    const [, field, value = ''] = /^(data|error):(.*)$/s.exec(line) ?? [];
    if (!field) return line;
    hasEvents = true;
    const said =
      field === 'error'
        ? (message.safeParse(parsed(value)).data ?? value.trim())
        : failure.safeParse(parsed(value)).data?.error;
    if (said) onFault(said);
    return isChatCompletions && field === 'data' ? mendedChunk(line) : line;
  };
  // An event-stream parser would drop an `error:` line that arrives in pieces, since the standard has no such field.
  const lines = new TransformStream<string, string>({
    transform(text, out) {
      if (start.length < KEPT_LENGTH) start += text;
      const [first = '', ...others] = text.split('\n');
      const whole = [unfinished + first, ...others];
      unfinished = whole.pop() ?? '';
      out.enqueue(whole.map((line) => `${mend(line)}\n`).join(''));
    },
    flush(out) {
      out.enqueue(`${mend(unfinished)}\n\n`);
      if (!hasEvents) onFault(complaintIn(start));
    },
  });
  const body = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(lines)
    .pipeThrough(new TextEncoderStream());
  return new Response(body, response);
}
