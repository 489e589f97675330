import type { Purpose } from '../../common/contract/assistant-views.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { explain } from '../../store/explain-error.ts';
import { addMessage } from './conversations.ts';
import { describePictures } from './pictures.ts';
import { beginTurn } from './turns.ts';

export interface TurnOptions {
  /** Nobody asked, so the assistant only reads. */
  unattended?: boolean;
  /** What its tokens are counted under, if not a chat or an alert. */
  purpose?: Purpose;
  /** Called with the last answer, or with why there is none. */
  onEnd?(ending: { answer: string } | { failure: string }): void;
}

/** Has the assistant answer the conversation as it stands. However that ends, the conversation says so. */
export function startAnswer(deps: RunDeps, conversation: number, turnOptions: TurnOptions = {}): void {
  beginTurn(deps, conversation, async (turn) => {
    try {
      const { answer } = await import('./answer.ts');
      const { buildToolFacade } = await import('./facade/tool-facade.ts');
      const { buildTurnFacade } = await import('./facade/turn-facade.ts');
      await describePictures(deps, turn);
      const text = await answer(
        buildTurnFacade(deps, turn, turnOptions.unattended ?? false, { purpose: turnOptions.purpose }),
        buildToolFacade(deps, turn, !turnOptions.unattended),
      );
      turnOptions.onEnd?.({ answer: text });
    } catch (error) {
      const stopped = turn.signal.aborted;
      const failure = stopped ? 'Stopped.' : explain(deps, error);
      if (turn.writing.trim()) addMessage(deps, conversation, { role: 'assistant', text: turn.writing.trim() });
      turn.writing = '';
      addMessage(deps, conversation, { role: stopped ? 'note' : 'failure', text: failure });
      turnOptions.onEnd?.({ failure });
    }
  });
}
