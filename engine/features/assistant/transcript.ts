// A stored conversation as the messages that a model is sent.

import type { FilePart, ModelMessage, TextPart, ToolCallPart } from 'ai';
import type { CallView } from '../../common/contract/assistant-views.ts';
import { shorten } from '../../common/words.ts';
import type { Db } from '../../store/db.ts';
import type { MessageRow } from './conversations.ts';
import { estimateTokens } from './model/budget.ts';
import { type Reasoning, replay } from './model/reasoning.ts';
import { identityOf } from './model/roles.ts';
import type { Model } from './model/settings.ts';
import { asPart, picturesOf } from './pictures.ts';

const PICTURE_TOKENS = 1500;
const SHORT = 200;

const textPart = (text: string): TextPart => ({ type: 'text', text });

function fromUser(db: Db, { id, role, text, attached }: MessageRow, isPruned: boolean): (TextPart | FilePart)[] {
  if (role !== 'user') return attached ? [textPart(`[Aromba] ${attached}`)] : [];
  const pictures = picturesOf(db, id).map((picture) => {
    if (picture.words !== null) return textPart(picture.words);
    return isPruned ? textPart('[A picture was here.]') : asPart(picture);
  });
  return [...[text, attached].filter(Boolean).map(textPart), ...pictures];
}

function resultOf({ result }: CallView, isPruned: boolean): string {
  if (result === null) return 'Aromba stopped before this call had ended.';
  return isPruned && result.length > SHORT
    ? '[This output was removed to save room. Call again if you need it.]'
    : result;
}

/** Servers want an object here, whatever the model once wrote. */
function inputOf({ input }: CallView, isPruned: boolean): object {
  const entries = typeof input === 'object' && input !== null && !Array.isArray(input) ? Object.entries(input) : [];
  return Object.fromEntries(
    entries.map(([key, value]) => [key, isPruned && typeof value === 'string' ? shorten(value, 10 * SHORT) : value]),
  );
}

/** A local model's thoughts would fill a small window. Those that a provider signs, or wants whole, are never shortened. */
function reasoningFor(model: Model | undefined, { reasoning }: MessageRow, isPruned: boolean): Reasoning | undefined {
  if (!model || reasoning?.by !== identityOf(model)) return undefined;
  if (!isPruned || model.api !== 'chat-completions') return reasoning;
  const parts = reasoning.parts.map((part) =>
    part.type === 'reasoning' ? { ...part, text: shorten(part.text, SHORT) } : part,
  );
  return { ...reasoning, parts };
}

function fromAssistant(row: MessageRow, isPruned: boolean, model: Model | undefined): ModelMessage[] {
  const { id, text, calls } = row;
  const asked = calls.map(
    (call, at): ToolCallPart => ({
      type: 'tool-call',
      // Servers repeat ids, leave them out, or want nine letters and digits, so a call that is bound to none gets a new one.
      toolCallId: (id * 100 + at).toString(36).padStart(9, 'c'),
      toolName: call.name.replace(/[^\w-]/g, '_') || '_',
      input: inputOf(call, isPruned),
    }),
  );
  const reasoning = reasoningFor(model, row, isPruned);
  const content = reasoning ? replay(reasoning, asked) : [...(text ? [textPart(text)] : []), ...asked];
  const results = content
    .filter((part) => part.type === 'tool-call')
    .map(({ toolCallId, toolName }, at) => {
      const call = calls[at] as CallView;
      const output = { type: call.failed ? 'error-text' : 'text', value: resultOf(call, isPruned) } as const;
      return { type: 'tool-result', toolCallId, toolName, output } as const;
    });
  const answer: ModelMessage = { role: 'assistant', content };
  return calls.length > 0 ? [answer, { role: 'tool', content: results }] : [answer];
}

/** Up to the message `pruned`, tool output and pictures are left out. `model` is sent its own reasoning, and no other's. */
export function transcript(db: Db, rows: MessageRow[], pruned: number, model: Model | undefined): ModelMessage[] {
  const messages: ModelMessage[] = [];
  for (const row of rows) {
    if (row.role === 'assistant') {
      messages.push(...fromAssistant(row, row.id <= pruned, model));
      continue;
    }
    const [parts, last] = [fromUser(db, row, row.id <= pruned), messages.at(-1)];
    // Some models take the user and the assistant only by turns.
    if (last?.role === 'user' && Array.isArray(last.content)) last.content.push(...parts);
    else if (parts.length > 0) messages.push({ role: 'user', content: parts });
  }
  return messages;
}

const partsOf = (messages: ModelMessage[]): { type: string }[] =>
  messages.flatMap<{ type: string }>(({ content }) => (typeof content === 'string' ? [textPart(content)] : content));

export const hasPictures = (messages: ModelMessage[]): boolean => partsOf(messages).some(({ type }) => type === 'file');

export function tokensIn(messages: ModelMessage[]): number {
  return partsOf(messages).reduce(
    (sum, part) =>
      sum +
      (part.type === 'file' ? PICTURE_TOKENS : estimateTokens(JSON.stringify({ ...part, providerOptions: undefined }))),
    0,
  );
}
