// Puts what came of a task into its conversation, and has the assistant say what it makes of that.

import { agentStateInWords, isUnderWay } from '../../common/agent-words.ts';
import type { AgentTask } from '../../common/contract/agent-views.ts';
import { shorten, tilde } from '../../common/words.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { explain } from '../../store/explain-error.ts';
import { GENERAL } from '../assistant/areas.ts';
import { addMessage, beginConversation } from '../assistant/conversations.ts';
import { quoteResult } from '../assistant/facade/secrets.ts';
import { modelOf } from '../assistant/model/settings.ts';
import { startAnswer } from '../assistant/start.ts';
import { isBusy, turnEnded } from '../assistant/turns.ts';
import { nameOfTask, taskRow, updateTask } from './tasks.ts';
import { showTask } from './views.ts';

const LISTED = { tools: 5, changes: 20, words: 2000 };

const TASK = `A coding agent has handed back its work. None of its changes is applied, and only the user can apply them. Say what came
of the task, and whether the difference bears out the agent's own account.`;

function plainResult(task: AgentTask, home: string): string {
  const { id, agent, folder, remark, summary, tools, text, review } = task;
  const changes = review?.changes ?? [];
  const more = changes.length > LISTED.changes ? [`And more: ${changes.length - LISTED.changes} lines.`] : [];
  return [
    `Task ${id} of ${agent} in ${tilde(folder, home)}: ${agentStateInWords(task).toLowerCase()}.`,
    remark,
    summary,
    ...changes.slice(0, LISTED.changes),
    ...more,
    ...(review?.cautions ?? []),
    tools.length > 0 &&
      `Its last tools: ${tools
        .slice(-LISTED.tools)
        .map(({ title }) => title)
        .join('; ')}`,
    text && `It says: ${shorten(text, LISTED.words)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** The user may have deleted the one that it had. */
function conversationFor(deps: RunDeps, id: number): number {
  const task = taskRow(deps.db, id);
  const conversation =
    task.conversation ?? beginConversation(deps, { area: GENERAL, title: nameOfTask(task), origin: 'user' });
  updateTask(deps, id, { conversation });
  return conversation;
}

async function askAssistant(deps: RunDeps, { id, trial }: AgentTask, conversation: number): Promise<void> {
  await turnEnded(deps, conversation);
  if (isBusy(deps, conversation)) return;
  startAnswer(deps, conversation, {
    unattended: true,
    purpose: 'agents',
    onEnd(ending) {
      const now = showTask(deps, id);
      if ('answer' in ending && ending.answer && now.trial === trial && !isUnderWay(now.state))
        updateTask(deps, id, { finding: shorten(ending.answer, LISTED.words) });
    },
  });
}

/** The plain result comes first, so it stands whatever becomes of the model. */
export async function handBack(deps: RunDeps, id: number): Promise<void> {
  const task = showTask(deps, id);
  const conversation = conversationFor(deps, id);
  const text = plainResult(task, deps.host.home);
  const account = [`The task: ${shorten(task.task, 1000)}`, text, ...(task.review?.difference ?? [])].join('\n');
  await deps.secrets.preload();
  addMessage(deps, conversation, {
    role: 'note',
    text,
    attached: `${TASK}\n${quoteResult(deps, conversation, 'the agent', account)}`,
  });
  deps.attention.speak();
  if (!modelOf(deps.db) || deps.active.closing) return;
  deps.active.inBackground(() => askAssistant(deps, task, conversation)).catch((error) => explain(deps, error));
}
