// How the loop of a turn reaches the model and its own conversation.

import type { Purpose } from '../../../common/contract/assistant-views.ts';
import { Refusal } from '../../../common/errors.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { addMessage, conversationRow, forgetReasoning, saveCalls, updateConversation } from '../conversations.ts';
import { fit } from '../fit.ts';
import { instructionsFor } from '../instructions.ts';
import { askModel, emptyAnswer, findWindow, type Reply } from '../model/ask.ts';
import { estimateTokens } from '../model/budget.ts';
import { asData } from '../model/data.ts';
import { Overflow, Rejection } from '../model/faults.ts';
import { modelSetting } from '../model/settings.ts';
import { goOnWithoutPictures } from '../pictures.ts';
import { hasPictures } from '../transcript.ts';
import type { Turn } from '../turns.ts';
import type { DeclaredTools, TurnFacade } from './types.ts';

type Deps = Pick<RunDeps, 'host' | 'db' | 'clock' | 'machine' | 'secrets' | 'log' | 'emit' | 'changed' | 'active'>;

const MOST_OVERFLOWS = 3;
/** A short request that is refused does not lower the window past this. */
const LEAST_REFUSED = 4096;
/** Listeners hear of new words at most this often. */
const BEAT = 50;

/** What a turn is for, and what the model is told before it. */
interface Task {
  purpose: Purpose;
  instructions(window: number): Promise<string>;
}

interface Request extends Task {
  area: string;
  declareTools(window: number): DeclaredTools;
}

interface Tries {
  overflows: number;
  /** The guessed tokens of the smallest refused request. The window is taken to be no larger, whatever is set. */
  ceiling: number;
}

async function askOnce(deps: Deps, turn: Turn, request: Request, tries: Tries): Promise<Reply> {
  const { db } = deps;
  const { overflows, ceiling } = tries;
  const { conversation, signal } = turn;
  const { area, purpose } = request;
  const onWait = (text: string): void => void addMessage(deps, conversation, { role: 'note', text });
  const work = { purpose, area, onWait };
  const window = Math.min(ceiling, (await findWindow(deps, { ...work, signal })) / 2 ** overflows);
  const { tools, text } = request.declareTools(window);
  const toolTokens = estimateTokens(text);
  const rules = await request.instructions(window);
  const room = { window, fixed: estimateTokens(rules) + toolTokens, overflows, work };
  const { messages, summary, tokens } = await fit(deps, turn, room);
  const instructions = summary ? `${rules}\n\nThe conversation so far:\n${asData('a summary', summary)}` : rules;
  let beat: NodeJS.Timeout | undefined;
  const onText = (piece: string): void => {
    turn.writing += piece;
    beat ??= setTimeout(() => {
      beat = undefined;
      deps.emit({ kind: 'writing', conversation, text: turn.writing });
    }, BEAT);
  };
  try {
    const onStaleReasoning = (): void => forgetReasoning(db, conversation);
    const reply = await askModel(deps, {
      ...work,
      instructions,
      messages,
      tools,
      toolTokens,
      signal,
      onText,
      onStaleReasoning,
    });
    // A server that silently cuts a prompt reports too few tokens, so the guess is never lowered by much.
    if (reply.inputTokens)
      updateConversation(db, conversation, { ratio: Math.min(4, Math.max(0.75, reply.inputTokens / tokens)) });
    return reply;
  } catch (error) {
    if (error instanceof Overflow) tries.ceiling = Math.min(ceiling, Math.max(LEAST_REFUSED, tokens));
    if (!(error instanceof Rejection) || (error instanceof Overflow && overflows === 0) || !hasPictures(messages))
      throw error;
    goOnWithoutPictures(deps, turn, error.message);
    turn.writing = '';
    return await askOnce(deps, turn, request, tries);
  } finally {
    clearTimeout(beat);
  }
}

/** When the model finds the request too long, it is made shorter and sent again. */
async function askUntilItFits(deps: Deps, turn: Turn, request: Request): Promise<Reply> {
  for (const tries: Tries = { overflows: 0, ceiling: Infinity }; ; tries.overflows++) {
    try {
      return await askOnce(deps, turn, request, tries);
    } catch (error) {
      if (!(error instanceof Overflow)) throw error;
      // What was written in answer to a request that was cut is not kept.
      turn.writing = '';
      if (tries.overflows === MOST_OVERFLOWS)
        throw new Refusal(`${error.message} Send less, start a new conversation, or give the model a larger window.`);
    }
  }
}

export function buildTurnFacade(
  deps: Deps,
  turn: Turn,
  unattended: boolean,
  given: { [Key in keyof Task]?: Task[Key] | undefined } = {},
): TurnFacade {
  const { conversation, signal } = turn;
  const { area } = conversationRow(deps, conversation);
  const task: Task = {
    purpose: given.purpose ?? (unattended ? 'alerts' : 'chat'),
    instructions: given.instructions ?? ((window) => instructionsFor(deps, area, window, unattended)),
  };
  return {
    signal,
    unattended,
    steps: Number(modelSetting(deps.db, 'steps')),
    async askModel(declareTools) {
      const reply = await askUntilItFits(deps, turn, { ...task, area, declareTools });
      turn.writing = '';
      return reply;
    },
    explainEmptyReply: emptyAnswer,
    async addReply(text, calls, reasoning) {
      const row = addMessage(deps, conversation, {
        role: 'assistant',
        text,
        calls: calls.map((call) => call.announced),
        reasoning,
      });
      for (const [at, call] of calls.entries()) {
        row.calls[at] = await call.use();
        saveCalls(deps, conversation, row);
      }
    },
    addNote(text) {
      addMessage(deps, conversation, { role: 'note', text });
    },
  };
}
