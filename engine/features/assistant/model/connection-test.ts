// Tries each model that is set. It sends a few fixed words, and nothing of the user's.

import type { ModelMessage, ToolCallPart } from 'ai';
import { z } from 'zod';
import { type ConnectionTest, WINDOW_SOURCES } from '../../../common/contract/assistant-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { briefSpan } from '../../../common/flow-words.ts';
import type { Db } from '../../../store/db.ts';
import { getMeta } from '../../../store/meta.ts';
import { listAreas } from '../areas.ts';
import { askModel, type ModelCallDeps as Deps, type Question, type Reply } from './ask.ts';
import { replay } from './reasoning.ts';
import { type ChosenModel, identityOf, modelFor, type Work } from './roles.ts';
import { modelSetting, NO_MODEL } from './settings.ts';
import { contextWindow } from './window.ts';

const TOOL = 'report';
const toolInput = z.object({ word: z.string() });
const TOOLS = { [TOOL]: { description: 'Reports one word.', inputSchema: toolInput } };
const CALL_IT: ModelMessage = { role: 'user', content: `Call the tool ${TOOL} with the word "ready".` };

const figure = (tokens: number): string => tokens.toLocaleString('en');

/** The call and its result, since some servers refuse only when a call comes back to them. */
function roundTrip({ calls, reasoning }: Reply): ModelMessage[] | undefined {
  const [call] = calls;
  if (call?.name !== TOOL || !toolInput.safeParse(call.input).success) return undefined;
  const asked: ToolCallPart = { type: 'tool-call', toolCallId: 'calltest1', toolName: TOOL, input: call.input };
  const content = reasoning ? replay(reasoning, [asked]) : [asked];
  const { toolCallId } = content.find((part) => part.type === 'tool-call') ?? asked;
  const output = { type: 'text', value: 'Reported. Now answer with one word.' } as const;
  return [
    { role: 'assistant', content },
    { role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName: TOOL, output }] },
  ];
}

function reportWindow(db: Db, model: ChosenModel, { lines, warnings }: ConnectionTest): void {
  const { tokens, from } = contextWindow(db, model);
  const said = getMeta(db, 'modelWindows')?.[identityOf(model)];
  lines.push(`Its context window is ${figure(tokens)} tokens, ${WINDOW_SOURCES[from]}.`);
  if (said?.from === 'server' && said.tokens < tokens)
    warnings.push(`The server gives ${model.name} only ${figure(said.tokens)} tokens. Set assistant.window to auto.`);
}

async function tryModel(deps: Deps, work: Work, model: ChosenModel, result: ConnectionTest): Promise<void> {
  const { name } = model;
  const began = performance.now();
  const answered = (): string => `${name} answered in ${briefSpan(performance.now() - began)}`;
  const question: Omit<Question, 'messages'> = {
    ...work,
    instructions: 'This is a test of the connection.',
    signal: new AbortController().signal,
    onWait: (sentence) => result.warnings.push(sentence),
  };
  if (work.describesPicture) {
    await askModel(deps, { ...question, messages: [{ role: 'user', content: 'Answer with one word.' }] });
    result.lines.push(`${answered()}.`);
    return;
  }
  const trip = roundTrip(await askModel(deps, { ...question, tools: TOOLS, messages: [CALL_IT] }));
  if (trip) await askModel(deps, { ...question, tools: TOOLS, messages: [CALL_IT, ...trip] });
  else
    result.warnings.push(`${name} did not call the tool that it was asked to. The assistant needs a model that can.`);
  result.lines.push(trip ? `${answered()}, and called a tool.` : `${answered()}.`);
  reportWindow(deps.db, model, result);
}

export async function testModels(deps: Deps): Promise<ConnectionTest> {
  const { db, host } = deps;
  const works: Work[] = [
    { purpose: 'chat' },
    { purpose: 'alerts' },
    ...listAreas(host).map((area): Work => ({ purpose: 'chat', area })),
  ];
  if (modelSetting(db, 'vision-model') !== 'off') works.push({ purpose: 'chat', describesPicture: true });
  const result: ConnectionTest = { lines: [], warnings: [] };
  const tried = new Set<string>();
  for (const work of works) {
    const model = modelFor(db, work);
    if (!model) throw new Refusal(NO_MODEL);
    const choice = `${model.effort} ${model.name}`;
    if (!tried.has(choice)) await tryModel(deps, work, model, result);
    tried.add(choice);
  }
  return result;
}
