// Answers a flow's prompt. One with tools takes a turn in a conversation of its own, to which its cards belong.

import { Refusal } from '../../../common/errors.ts';
import { joinWords, shorten } from '../../../common/words.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { UPSTREAM_LENGTH } from '../../../runs/flow/limits.ts';
import type { Prompt } from '../../../runs/flow/model.ts';
import { answer } from '../answer.ts';
import { areaNamed, GENERAL } from '../areas.ts';
import { cardsOf } from '../cards.ts';
import { addMessage, beginConversation, forgetConversation } from '../conversations.ts';
import { toolsSetUp } from '../facade/optional-facade.ts';
import { buildToolFacade, MEMORY_OFFER } from '../facade/tool-facade.ts';
import { buildTurnFacade } from '../facade/turn-facade.ts';
import { readMemory } from '../memory/memory.ts';
import { memoryRoom, renderMemory } from '../memory/render.ts';
import { askForText, findWindow } from '../model/ask.ts';
import { asData, DATA_RULE } from '../model/data.ts';
import { readPage } from '../pages.ts';
import { resultPagesOf } from '../result-pages.ts';
import { listSkills } from '../skills/skills.ts';
import { listGroups } from '../tools/groups.ts';
import type { ToolGroup } from '../tools/tool.ts';

const ROLE = `You are one step of an automated task, and your answer goes to the next step as it is.
Give only the answer, in plain text unless you are told otherwise. ${DATA_RULE}`;

const WITH_TOOLS = `That holds for every tool's result. The user is not there. A card waits in their inbox, so do not wait for it,
and never say that its change has happened.`;

function toolsOf(deps: RunDeps): ToolGroup['tools'] {
  const groups = listGroups({ setUp: toolsSetUp(deps), memoryPages: MEMORY_OFFER });
  return Object.assign({}, ...groups.map(({ tools }) => tools));
}

export function whyUnequipped(
  deps: RunDeps,
  { area, tools = [], hasNetwork }: Pick<Prompt, 'area' | 'tools' | 'hasNetwork'>,
): string | undefined {
  try {
    if (area) areaNamed(deps.host, area);
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
  const offered = toolsOf(deps);
  const missing = tools.find((name) => !Object.hasOwn(offered, name));
  if (missing)
    return `The assistant has no tool "${missing}", or it is not set up. It has ${joinWords(Object.keys(offered))}.`;
  const reaching = hasNetwork ? undefined : tools.find((name) => offered[name]?.reachesOut);
  return reaching && `The tool ${reaching} needs "allow: network" in the header.`;
}

async function instructionsOf(deps: RunDeps, { area: given, tools = [] }: Prompt, window: number): Promise<string> {
  const area = areaNamed(deps.host, given ?? GENERAL);
  const room = memoryRoom(window);
  const own = given && readPage(deps.host, { area, page: 'instructions' }).text.trim();
  const memory = given && renderMemory(readMemory(deps, area), room);
  const skills = tools.includes('use_skill') ? await listSkills(deps.host, area) : [];
  return [
    tools.length > 0 ? `${ROLE} ${WITH_TOOLS}` : ROLE,
    own && `The user's instructions for the area "${area}":\n${shorten(own, room * 3)}`,
    memory && `Your memory:\n${asData('memory', memory)}`,
    skills.length > 0 &&
      asData('skills', skills.map(({ name, description }) => `${name}: ${description}`).join('\n'), room * 2),
  ]
    .filter(Boolean)
    .join('\n\n');
}

async function takeTurn(deps: RunDeps, prompt: Prompt, conversation: number): Promise<string> {
  const { tools = [], hasNetwork, signal, onCall } = prompt;
  const turn = { conversation, signal, writing: '' };
  const instructions = (window: number): Promise<string> => instructionsOf(deps, prompt, window);
  const facade = buildTurnFacade(deps, turn, true, { purpose: 'flows', instructions });
  const reported: typeof facade.addReply = (text, calls, reasoning) =>
    facade.addReply(
      text,
      calls.map(({ announced, use }) => ({
        announced,
        async use() {
          const call = await use();
          onCall({ title: call.title, failed: call.failed, card: call.card });
          return call;
        },
      })),
      reasoning,
    );
  const text = await answer({ ...facade, addReply: reported }, buildToolFacade(deps, turn, hasNetwork), tools);
  // After making a card, a model may have nothing left to say.
  const waiting = cardsOf(deps.db, conversation).filter(({ state }) => state === 'pending');
  const output = text || waiting.map(({ title }) => `Waits in your inbox: ${title}`).join('\n');
  if (output === '') throw new Refusal('The model gave an empty answer.');
  return output;
}

export async function answerPrompt(deps: RunDeps, prompt: Prompt): Promise<string> {
  const { db } = deps;
  const { instruction, upstream, title, tools = [], signal } = prompt;
  const why = whyUnequipped(deps, prompt);
  if (why) throw new Refusal(why);
  const area = areaNamed(deps.host, prompt.area ?? GENERAL);
  const data = upstream.map(({ name, outcome, output, error }) =>
    asData(
      outcome === 'done' ? `output of "${name}"` : `"${name}", which did not succeed`,
      [error, output].filter(Boolean).join('\n'),
      UPSTREAM_LENGTH,
    ),
  );
  if (tools.length === 0) {
    const work = { purpose: 'flows', area: prompt.area && area, signal } as const;
    const instructions = prompt.area ? await instructionsOf(deps, prompt, await findWindow(deps, work)) : ROLE;
    return askForText(deps, { ...work, instructions, text: [instruction, ...data].join('\n\n') });
  }
  return deps.active.inBackground(async () => {
    const conversation = beginConversation(deps, { area, title, origin: 'flow' });
    addMessage(deps, conversation, { role: 'user', text: instruction });
    // The hosts that these name are not the user's word.
    if (data.length > 0)
      addMessage(deps, conversation, {
        role: 'note',
        text: 'It was given the outputs of its parents.',
        attached: data.join('\n\n'),
      });
    try {
      return await takeTurn(deps, prompt, conversation);
    } finally {
      if (cardsOf(db, conversation).length + resultPagesOf(db, conversation).length === 0)
        forgetConversation(deps, conversation);
    }
  });
}
