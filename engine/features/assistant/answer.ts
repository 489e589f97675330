// One turn: ask the model, carry out the tools that it calls, and ask again, until it has no more calls.

import { Refusal } from '../../common/errors.ts';
import { count } from '../../common/words.ts';
import type { ToolFacade, TurnFacade } from './facade/types.ts';
import { listGroups, onlyTools, READ_ONLY } from './tools/groups.ts';
import { Toolbox } from './tools/toolbox.ts';

const MOST_CALLS = 10;
const MOST_BOTCHED = 3;
const UNATTENDED_STEPS = 8;

/** Returns the last thing that the model said. With `listed`, it has only those tools. */
export async function answer(turn: TurnFacade, facade: ToolFacade, listed?: readonly string[]): Promise<string> {
  const { signal, unattended } = turn;
  const groups = listGroups(facade);
  const names = listed ?? (unattended ? READ_ONLY : undefined);
  const toolbox = new Toolbox(facade, signal, names ? onlyTools(groups, names) : groups);
  const steps = names === READ_ONLY ? Math.min(turn.steps, UNATTENDED_STEPS) : turn.steps;
  let botched = 0;
  for (let step = 0; step < steps; step++) {
    const reply = await turn.askModel((window) => toolbox.declare(window));
    const [text, calls] = [reply.text.trim(), reply.calls.slice(0, MOST_CALLS)];
    if (text === '' && calls.length === 0) {
      // After a tool call, such as a draft, there may be nothing left to say.
      if (step > 0 && !reply.isCut && botched === 0) return '';
      throw turn.explainEmptyReply(reply);
    }
    await turn.addReply(
      text,
      calls.map((call) => ({ announced: toolbox.announce(call), use: () => toolbox.use(call) })),
      reply.reasoning,
    );
    if (calls.length === 0) {
      if (reply.isCut) turn.addNote("The answer was cut off at the model's limit.");
      return text;
    }
    signal.throwIfAborted();
    botched = calls.every((call) => toolbox.isMalformed(call)) ? botched + 1 : 0;
    if (botched === MOST_BOTCHED)
      throw new Refusal(
        `The model made a malformed tool call ${MOST_BOTCHED} times in a row. It may not be able to use tools: try another model.`,
      );
  }
  throw new Refusal(
    `It stopped at its limit of ${count(steps, 'step')}.${unattended ? '' : ' Tell it to go on, or raise assistant.steps.'}`,
  );
}
