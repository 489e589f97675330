// The two kinds of task that the engine does for a flow.

import type { Chore } from '../../catalog/chore.ts';
import type { TaskShape } from '../../common/contract/flow-views.ts';
import { Refusal } from '../../common/errors.ts';
import { addNotice } from '../../inbox/notices.ts';
import { getRun } from '../../store/runs.ts';
import type { RunDeps } from '../deps.ts';
import type { RunSpec } from '../script.ts';
import { hasNetwork, whyNoPrompt } from './launch.ts';
import type { Prompt } from './model.ts';
import type { FlowMessage } from './protocol.ts';

type Deps = Pick<RunDeps, 'db' | 'clock' | 'changed' | 'attention' | 'model'>;

export async function prompt(
  deps: Deps,
  chore: Chore,
  { name, area, tools }: TaskShape,
  asked: Pick<Prompt, 'instruction' | 'upstream' | 'signal' | 'onCall'>,
): Promise<string> {
  const why = whyNoPrompt(deps, chore);
  if (why) throw new Refusal(why);
  const title = `${chore.id}, task ${name}`;
  return deps.model.answer({ ...asked, area, tools, title, hasNetwork: hasNetwork(chore) });
}

/** A finding that cannot be weighed is told, since it may matter. */
export function notify(deps: Deps, { run, chore }: RunSpec, { weigh }: TaskShape, said: FlowMessage<'notify'>): string {
  const { name } = chore.header;
  const { body } = said;
  const title = said.title.trim() || name;
  if (weigh && deps.model.canWeigh()) deps.model.weigh({ source: name, name: title, text: body });
  else {
    const isAttended = getRun(deps.db, run)?.origin === 'user';
    addNotice(deps, { topic: 'message', title, body, origin: name, ...(isAttended ? {} : { chore: chore.id }) });
    deps.attention.speak();
  }
  return [said.title, body].filter(Boolean).join('\n');
}
