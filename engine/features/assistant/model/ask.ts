// Every call to a model is made here, and is checked against the day's budget.

import type { ModelMessage, ToolSet } from 'ai';
import type { z } from 'zod';
import { Refusal } from '../../../common/errors.ts';
import { SECOND } from '../../../common/time.ts';
import { mapTexts } from '../../../platform/secrets/hide.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { recordUse, refuseOverBudget } from './budget.ts';
import { keyFor } from './key.ts';
import type { Reasoning } from './reasoning.ts';
import { modelFor, type Work } from './roles.ts';
import { modelSetting, NO_MODEL } from './settings.ts';
import type { Connection } from './stream.ts';
import { askForWindow, contextWindow } from './window.ts';

type Deps = Pick<RunDeps, 'host' | 'db' | 'clock' | 'machine' | 'secrets' | 'changed' | 'active'>;

export type { Deps as ModelCallDeps };

export interface Question extends Work {
  instructions: string;
  messages: ModelMessage[];
  /** The model can only ask for these. Carrying them out is up to the caller. */
  tools?: ToolSet;
  /** What the tools take, for where the server counts no tokens. */
  toolTokens?: number;
  signal: AbortSignal;
  onText?(piece: string): void;
  /** The server has asked for a wait, after which the question is sent again. */
  onWait?(sentence: string): void;
  /** The server refused the reasoning in `messages`, and has answered without it. */
  onStaleReasoning?(): void;
}

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
}

export interface Reply {
  text: string;
  calls: ToolCall[];
  /** It reached the most that it may write at once. */
  isCut: boolean;
  /** As the server counted them, if it did. */
  inputTokens: number | undefined;
  /** What the server wants back with this answer. `replay` makes a message's content of it. */
  reasoning?: Reasoning | undefined;
}

/** The last thing before the model, so it covers whatever way a text has come by. */
async function strikeSecrets(
  { secrets }: Deps,
  { instructions, messages }: Question,
): Promise<Pick<Question, 'instructions' | 'messages'>> {
  await secrets.loadAll().catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(`The model was not asked, since your secrets could not be struck out first. ${error.message}`);
  });
  const hide = (text: string): string => secrets.hide(text);
  return {
    instructions: hide(instructions),
    messages: messages.map(
      (message) => ({ ...message, content: hideInContent(message.content, hide) }) as ModelMessage,
    ),
  };
}

/** The names, ids and signatures that hold a conversation together stay as they are. */
function hideInContent(content: ModelMessage['content'], hide: (text: string) => string): unknown {
  if (typeof content === 'string') return hide(content);
  return content.map((part) => ({
    ...part,
    ...('text' in part && { text: hide(part.text) }),
    ...('input' in part && { input: mapTexts(part.input, hide) }),
    ...('output' in part && { output: mapTexts(part.output, hide) }),
  }));
}

type Asker = Work & Pick<Question, 'signal'>;

async function connect(deps: Deps, { signal, ...work }: Asker): Promise<Omit<Connection, 'onUse' | 'onWait'>> {
  const model = modelFor(deps.db, work);
  if (!model) throw new Refusal(NO_MODEL);
  refuseOverBudget(deps);
  const line = { model, key: await keyFor(deps, model), patience: Number(modelSetting(deps.db, 'patience')) * SECOND };
  const local = await deps.active.inBackground((closing) =>
    askForWindow(deps, { ...line, signal: AbortSignal.any([signal, closing]) }),
  );
  return { ...line, local };
}

/** The context window in tokens, for which a local server is asked anew. */
export async function findWindow(deps: Deps, asker: Asker): Promise<number> {
  return contextWindow(deps.db, (await connect(deps, asker)).model).tokens;
}

const waits = new WeakMap<Deps['active'], string[]>();

/** A sentence for each call that is waiting because its server asked it to. */
export const currentWaits = ({ active }: Deps): string[] => [...(waits.get(active) ?? [])];

/** Returns the function that ends it. */
function showWait({ active, changed }: Deps, sentence: string): () => void {
  const shown = waits.get(active) ?? [];
  waits.set(active, shown);
  shown.push(sentence);
  changed();
  return () => {
    shown.splice(shown.indexOf(sentence), 1);
    changed();
  };
}

export async function askModel(deps: Deps, question: Question): Promise<Reply> {
  const connection: Connection = {
    ...(await connect(deps, question)),
    onUse: (tokens) => recordUse(deps, question.purpose, tokens),
    onWait(sentence) {
      question.onWait?.(sentence);
      return showWait(deps, sentence);
    },
  };
  const texts = await strikeSecrets(deps, question);
  return deps.active.inBackground(async (closing) => {
    const { send } = await import('./resend.ts');
    return send({ ...question, ...texts, signal: AbortSignal.any([question.signal, closing]) }, connection);
  });
}

export function emptyAnswer({ isCut }: Reply): Refusal {
  return new Refusal(
    isCut ? 'The model reached its limit on length before it began to answer.' : 'The model gave an empty answer.',
  );
}

/** One call with one message and no tools. */
export async function askForText(
  deps: Deps,
  { text, ...question }: Omit<Question, 'messages' | 'tools'> & { text: string },
): Promise<string> {
  const reply = await askModel(deps, { ...question, messages: [{ role: 'user', content: text }] });
  if (reply.text.trim() === '') throw emptyAnswer(reply);
  return reply.text.trim();
}

/** One call whose answer is a JSON object, which a model may wrap in words or a fence. */
export async function askForJson<Schema extends z.ZodType>(
  deps: Deps,
  question: Parameters<typeof askForText>[1],
  schema: Schema,
): Promise<z.output<Schema>> {
  const text = await askForText(deps, question);
  try {
    return schema.parse(JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)));
  } catch (error) {
    throw new Refusal('The model did not answer in the form that it was asked for.', { cause: error });
  }
}
