// Notices a request that a server cuts without a word.

import { z } from 'zod';
import { callServer, type Line } from './local-servers.ts';
import { parsed } from './mend.ts';

/** `guessed` is Aromba's own count of the request, and `counted` the server's count of what it read. */
export function wasCut(guessed: number, counted: number, window: number | undefined): boolean {
  if (window !== undefined) return counted >= window || (guessed > window && counted < guessed / 2);
  // Windows are mostly powers of two, and a count that falls on one, well short of the guess, is hardly chance.
  return counted >= 2048 && Number.isInteger(Math.log2(counted)) && guessed > counted * 1.25;
}

const part = z.object({ text: z.string().optional(), image_url: z.object({ url: z.string() }).optional() });
const call = z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) });
const message = z.looseObject({
  content: z.union([z.string(), z.array(part)]).nullish(),
  tool_calls: z.array(call).optional(),
});
const chatCompletion = z.object({ model: z.string(), messages: z.array(message), tools: z.unknown().optional() });

function inOllamaForm({ content, tool_calls, ...rest }: z.output<typeof message>): object[] {
  const calls = tool_calls?.map(({ id, function: { name, arguments: input } }) => ({
    id,
    function: { name, arguments: parsed(input) },
  }));
  if (!Array.isArray(content)) return [{ ...rest, content: content ?? '', tool_calls: calls }];
  return content.map(({ text = '', image_url }) => ({
    ...rest,
    content: text,
    images: image_url && [image_url.url.replace(/^data:[^,]*,/, '')],
  }));
}

/**
 * Under `/v1`, Ollama leaves out the oldest messages of a long request, and its count does not show it. Its own API can
 * refuse instead, so a request that may be too long is first tried there, for one token. Returns that refusal, if any.
 */
export async function tryInOllama(line: Line, body: string, window: number): Promise<Response | undefined> {
  // A token is at least a byte.
  if (Buffer.byteLength(body) < window) return undefined;
  const { model, messages, tools } = chatCompletion.parse(JSON.parse(body));
  const response = await callServer(line, '/api/chat', {
    model,
    messages: messages.flatMap(inOllamaForm),
    tools,
    stream: false,
    truncate: false,
    options: { num_predict: 1 },
  });
  const said = await response.text();
  return !response.ok && /context length/.test(said) ? new Response(said, { status: 400 }) : undefined;
}
