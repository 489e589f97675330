// One streamed call through the AI SDK, which is loaded only when a model is first asked.

import { streamText } from 'ai';
import { Refusal } from '../../../common/errors.ts';
import { size, span } from '../../../common/words.ts';
import type { Question, Reply } from './ask.ts';
import { estimateTokens } from './budget.ts';
import { ReasoningCollector } from './collect.ts';
import { tryInOllama, wasCut } from './cut.ts';
import { brokeOff, faultOf, Overflow } from './faults.ts';
import type { LocalServer } from './local-servers.ts';
import { mended } from './mend.ts';
import { CONNECTORS } from './providers.ts';
import type { ChosenModel } from './roles.ts';

const REPLY_LENGTH = 200_000;

// The SDK would print to the command line's output.
globalThis.AI_SDK_LOG_WARNINGS = false;

export interface Connection {
  model: ChosenModel;
  /** What a local server has just said of itself. */
  local: LocalServer | undefined;
  key: string | undefined;
  patience: number;
  /** Called once, also when the call fails after the model has begun to answer. */
  onUse(tokens: number): void;
  /** Called as a wait begins, and its result as that ends. */
  onWait(sentence: string): () => void;
}

function fetchFor(connection: Connection, signal: AbortSignal, onFault: (said: string) => void): typeof fetch {
  const { model, local } = connection;
  const isChatCompletions = model.api === 'chat-completions';
  return async (address, options) => {
    if (isChatCompletions && local?.kind === 'Ollama' && local.window) {
      const refusal = await tryInOllama({ ...connection, signal }, String(options?.body), local.window);
      if (refusal) return refusal;
    }
    // A redirect could take the key, and what is sent, to a server that the user never chose.
    return mended(await fetch(address, { ...options, redirect: 'manual' }), isChatCompletions, onFault);
  };
}

/** Pictures and signatures are left out, since their bytes say nothing of their tokens. */
function guessTokens({ instructions, messages, toolTokens = 0 }: Question): number {
  const sent = JSON.stringify(messages, (key, value) =>
    key === 'data' || key === 'providerOptions' ? undefined : value,
  );
  return estimateTokens(instructions + sent) + toolTokens;
}

function refuseIfCut(question: Question, { inputTokens }: Reply, { model, local }: Connection): void {
  // The providers refuse a long request, and a count of theirs is a power of two only by chance.
  if (!local && model.api !== 'chat-completions') return;
  if (!inputTokens || !wasCut(guessTokens(question), inputTokens, local?.window)) return;
  throw new Overflow(
    `That is too long for the model's context window: ${model.host} cut it to ${inputTokens.toLocaleString('en')} tokens.`,
  );
}

export async function stream(question: Question, connection: Connection): Promise<Reply> {
  const { instructions, messages, tools, signal } = question;
  const { model, key, patience } = connection;
  const reply: Reply = { text: '', calls: [], isCut: false, inputTokens: undefined };
  const stop = new AbortController();
  const stalled = `The model at ${model.host} sent nothing for ${span(patience)}. Try again, or raise assistant.patience.`;
  const timer = setTimeout(() => stop.abort(new Refusal(stalled)), patience);
  /** The server's own words for an error say more than the SDK's. */
  let complaint: Error | undefined;
  const onFault = (said: string): void => {
    complaint ??= new Error(said);
  };
  let written = '';
  let counted: number | undefined;
  const collector = new ReasoningCollector(model);
  const abortSignal = AbortSignal.any([signal, stop.signal]);
  try {
    const access = { baseURL: model.base, apiKey: key, fetch: fetchFor(connection, abortSignal, onFault) };
    const result = streamText({
      ...(await CONNECTORS[model.api](model, access)),
      instructions,
      messages,
      tools,
      reasoning: model.effort === 'auto' ? undefined : model.effort,
      maxRetries: 0,
      abortSignal,
      // Each error is also a part of the stream, and is thrown from there.
      onError: () => undefined,
    });
    for await (const part of result.stream) {
      timer.refresh();
      if (part.type === 'error') throw part.error;
      collector.hear(part);
      if (part.type === 'text-delta' || part.type === 'reasoning-delta') written += part.text;
      if (part.type === 'tool-input-delta') written += part.delta;
      if (written.length > REPLY_LENGTH)
        throw new Refusal(`The model's answer passed ${size(REPLY_LENGTH)} and was stopped.`);
      if (part.type === 'text-delta') {
        reply.text += part.text;
        question.onText?.(part.text);
      } else if (part.type === 'tool-call') {
        reply.calls.push({ id: part.toolCallId, name: part.toolName, input: part.input });
      } else if (part.type === 'finish-step') {
        reply.isCut = part.finishReason === 'length';
        reply.inputTokens = part.usage.inputTokens || undefined;
        counted = part.usage.totalTokens || undefined;
        // The Responses API names a reason only for an answer that is not whole, and counts tokens only at its end.
        const isWhole = part.rawFinishReason !== undefined || (model.api === 'openai-responses' && counted);
        if (!isWhole) throw brokeOff(model.host);
        if (part.finishReason === 'content-filter')
          throw new Refusal(`${model.host} stopped the answer with its content filter.`);
      }
    }
    signal.throwIfAborted();
    stop.signal.throwIfAborted();
    if (complaint) throw complaint;
    refuseIfCut(question, reply, connection);
    return { ...reply, reasoning: collector.result() };
  } catch (error) {
    if (signal.aborted) throw new Refusal('Stopped.');
    throw faultOf(complaint ?? stop.signal.reason ?? error, connection);
  } finally {
    clearTimeout(timer);
    stop.abort();
    const tokens = counted ?? (written && guessTokens(question) + estimateTokens(written));
    if (tokens) connection.onUse(tokens);
  }
}
