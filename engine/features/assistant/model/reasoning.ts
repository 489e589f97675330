// What a server wants back with an answer of its own: reasoning, signatures, and the ids that they are bound to.

import type { AssistantContent, ModelMessage, ProviderMetadata, ToolCallPart } from 'ai';

/** `providerOptions` is opaque, and goes back as it came. */
export type AnswerPart = { providerOptions?: ProviderMetadata | undefined } & (
  | { type: 'reasoning' | 'text'; text: string }
  | { type: 'tool-call'; toolCallId?: string | undefined }
);

export interface Reasoning {
  /** The `identityOf` the model that made it. No other may be sent it. */
  by: string;
  /** The whole answer, in the order in which it came. */
  parts: AnswerPart[];
}

type Content = Exclude<AssistantContent, string>;

/** An answer as its server gave it. `calls` are those that were carried out, in order, and may be fewer than it made. */
export function replay({ parts }: Reasoning, calls: ToolCallPart[]): Content {
  const left = [...calls];
  return parts.flatMap((part): Content => {
    // Anthropic refuses a text that is blank.
    if (part.type === 'text' && part.text.trim() === '' && !part.providerOptions) return [];
    if (part.type !== 'tool-call') return [part];
    const call = left.shift();
    if (!call) return [];
    return [{ ...call, toolCallId: part.toolCallId ?? call.toolCallId, providerOptions: part.providerOptions }];
  });
}

const isReasoned = (part: Content[number]): boolean =>
  part.type === 'reasoning' || ('providerOptions' in part && part.providerOptions !== undefined);

export const hasReasoning = (messages: ModelMessage[]): boolean =>
  messages.some(({ role, content }) => role === 'assistant' && Array.isArray(content) && content.some(isReasoned));

export function withoutReasoning(messages: ModelMessage[]): ModelMessage[] {
  return messages.map((message) => {
    if (message.role !== 'assistant' || typeof message.content === 'string') return message;
    const said = message.content.filter(({ type }) => type !== 'reasoning');
    return { ...message, content: said.map((part) => ({ ...part, providerOptions: undefined })) };
  });
}
