// What the assistant does for flows: it answers their prompts, and weighs their findings.

import { DAY } from '../../../common/time.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import type { FlowModel } from '../../../runs/flow/model.ts';
import { forgetConversation } from '../conversations.ts';
import { noteLooseEvent } from '../events/queue.ts';
import { isHandedOff, modelOf, NO_MODEL } from '../model/settings.ts';
import type * as prompts from './answer-prompt.ts';

const loadPrompts = (): Promise<typeof prompts> => import('./answer-prompt.ts');

function whyUnavailable({ db }: RunDeps, hasNetwork: boolean): string | undefined {
  const model = modelOf(db);
  if (!model) return NO_MODEL;
  if (model.isLocal || hasNetwork) return undefined;
  return `The model at ${model.host} is on another machine, so a prompt needs "allow: network" in the header.`;
}

export function flowModel(deps: () => RunDeps): FlowModel {
  return {
    whyUnavailable: (hasNetwork) => whyUnavailable(deps(), hasNetwork),
    whyUnequipped: async (task) =>
      task.area || task.tools?.length ? (await loadPrompts()).whyUnequipped(deps(), task) : undefined,
    answer: async (prompt) => (await loadPrompts()).answerPrompt(deps(), prompt),
    canWeigh: () => isHandedOff(deps().db, 'sort-events'),
    weigh(finding) {
      if (noteLooseEvent(deps(), finding)) deps().nudge();
    },
  };
}

/** The conversation of a prompt is kept for its cards and pages. One that lets the flow read a host stays. */
export function pruneFlowConversations(deps: RunDeps): void {
  const old = `SELECT id FROM conversations WHERE origin = 'flow' AND at < ? AND id NOT IN (SELECT conversation FROM cards
    WHERE state = 'pending' OR (state = 'accepted' AND proposal ->> 'kind' = 'visit'))`;
  for (const { id } of deps.db.all<{ id: number }>(old, deps.clock.now() - 7 * DAY)) forgetConversation(deps, id);
}
