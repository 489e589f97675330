// Gathers, from a streamed answer, what its server wants back.

import type { TextStreamPart, ToolSet } from 'ai';
import { z } from 'zod';
import type { AnswerPart, Reasoning } from './reasoning.ts';
import { identityOf } from './roles.ts';
import type { Model } from './settings.ts';

const reasoningChunk = z.object({
  choices: z.tuple([z.object({ delta: z.object({ reasoning_content: z.string().min(1) }) })]),
});

export class ReasoningCollector {
  readonly #model: Model;
  readonly #parts: AnswerPart[] = [];
  readonly #open = new Map<string, Extract<AnswerPart, { text: string }>>();
  /** With chat completions, only a server that sends `reasoning_content` is known to accept that field. */
  #wantsThoughts: boolean;

  constructor(model: Model) {
    this.#model = model;
    this.#wantsThoughts = model.api !== 'chat-completions';
  }

  hear(part: TextStreamPart<ToolSet>): void {
    switch (part.type) {
      case 'raw':
        this.#wantsThoughts ||= reasoningChunk.safeParse(part.rawValue).success;
        break;
      case 'tool-call': {
        // A server for chat completions may repeat an id or leave it out, and binds nothing to it.
        const toolCallId = this.#model.api === 'chat-completions' ? undefined : part.toolCallId;
        this.#parts.push({ type: 'tool-call', toolCallId, providerOptions: part.providerMetadata });
        break;
      }
      case 'text-start':
      case 'reasoning-start': {
        const type = part.type === 'text-start' ? 'text' : 'reasoning';
        const begun = { type, text: '', providerOptions: part.providerMetadata } satisfies AnswerPart;
        this.#parts.push(begun);
        this.#open.set(`${type} ${part.id}`, begun);
        break;
      }
      case 'text-delta':
      case 'text-end':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const open = this.#open.get(`${part.type.split('-')[0]} ${part.id}`);
        if (!open) break;
        if ('text' in part) open.text += part.text;
        open.providerOptions = part.providerMetadata ?? open.providerOptions;
      }
    }
  }

  /** Undefined if the answer is no more than its text and its calls. */
  result(): Reasoning | undefined {
    const parts = this.#parts.filter(({ type }) => type !== 'reasoning' || this.#wantsThoughts);
    const isWanted = parts.some(({ type, providerOptions }) => type === 'reasoning' || providerOptions);
    return isWanted ? { by: identityOf(this.#model), parts } : undefined;
  }
}
