// A picture of the browser's page. The user sees it, and the model gets it in words.

import type { RunDeps } from '../../../runs/deps.ts';
import { explain } from '../../../store/explain-error.ts';
import { lastMessage } from '../conversations.ts';
import type { Outcome } from '../facade/types.ts';
import { describePicture, storePictures } from '../pictures.ts';
import type { Turn } from '../turns.ts';
import { takeScreenshot } from './browse.ts';

export async function showScreenshot(deps: RunDeps, turn: Turn, question: string): Promise<Outcome> {
  const { db } = deps;
  const picture = { type: 'image/jpeg', bytes: await takeScreenshot(deps, turn) };
  storePictures(db, lastMessage(db, turn.conversation), [picture], 'A screenshot of the browser.');
  try {
    return { text: await describePicture(deps, turn, picture, question) };
  } catch (error) {
    if (turn.signal.aborted) throw error;
    return { text: `The user can see the screenshot, but you cannot. ${explain(deps, error)}` };
  }
}
