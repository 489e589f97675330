// Each open task of an agent has one message in Discord, which is edited as the task goes on.

import { setTimeout as sleep } from 'node:timers/promises';
import { MessageFlags } from 'discord-api-types/v10';
import { hash } from '../../../../catalog/trust/trust-record.ts';
import { agentStateInWords, isAtRest, isUnderWay, stepLine } from '../../../../common/agent-words.ts';
import type { AgentTaskEntry } from '../../../../common/contract/agent-views.ts';
import { SECOND } from '../../../../common/time.ts';
import { printable, shorten, tilde } from '../../../../common/words.ts';
import { findChannelRow } from '../../../../store/channels.ts';
import { explain } from '../../../../store/explain-error.ts';
import { OPEN, tasksWhere } from '../../../agents/tasks.ts';
import { entryOf } from '../../../agents/views.ts';
import type { Bot } from './bot.ts';
import { plainText, recall, remember } from './bot.ts';
import { DiscordRefusal, PLAIN } from './rest.ts';
import { buttonRows, fitMessage } from './text.ts';

const BETWEEN_EDITS = 2 * SECOND;
const AFTER_FAILURE = 30 * SECOND;
const PLAN_LINES = 12;

function buttonsOf({ id, state }: AgentTaskEntry): { label: string; id: string }[] {
  const resting = {
    ...(state === 'parked' && { resume: 'Resume' }),
    review: 'Show the difference',
    discard: 'Discard',
  };
  const labels = isUnderWay(state) ? { stop: 'Stop', park: 'Park' } : isAtRest(state) ? resting : {};
  return Object.entries(labels).map(([action, label]) => ({ label, id: `agent:${id}:${action}` }));
}

function contentOf(bot: Bot, task: AgentTaskEntry): string {
  const { id, agent, folder, state, remark, plan, tools, text, summary, finding } = task;
  const doing = tools.at(-1);
  const isOpen = isUnderWay(state) || isAtRest(state);
  const lines = [
    remark,
    ...plan.slice(0, PLAN_LINES).map((step) => shorten(stepLine(step), 100)),
    state === 'working' && doing && `Now: ${stepLine(doing)}`,
    isAtRest(state) && summary,
    isAtRest(state) && (finding ? `The assistant says: ${finding}` : text && `It says: ${text}`),
  ].filter((line) => typeof line === 'string' && line !== '');
  const head = `Task ${id} of ${agent} in ${tilde(folder, bot.deps.host.home)}: ${agentStateInWords(task).toLowerCase()}`;
  const foot = isOpen ? `\n-# To say more: /agent ${id} WORDS` : '';
  return fitMessage(`**${plainText(bot, printable(head))}**\n${plainText(bot, lines.join('\n'))}`, foot.length) + foot;
}

async function show(bot: Bot, channel: string, task: AgentTaskEntry): Promise<void> {
  const known = recall(bot).agentTasks?.[task.id];
  const body = { content: contentOf(bot, task), components: buttonRows(buttonsOf(task)) };
  if (known?.digest === hash(body)) return;
  // One that the user has deleted stays so.
  const ifStillThere = (error: unknown): void => {
    if (!(error instanceof DiscordRefusal && error.status === 404)) throw error;
  };
  if (known) await bot.rest.edit(channel, known.message, body).catch(ifStillThere);
  const message =
    known?.message ??
    (await bot.rest.send(channel, { ...body, flags: PLAIN.flags | MessageFlags.SuppressNotifications }));
  const isOver = body.components.length === 0 && task.state !== 'applying';
  remember(bot, { agentTasks: { [task.id]: isOver ? null : { message, digest: hash(body) } } });
}

/** Returns whether there was anything to show. */
async function showAll(bot: Bot): Promise<boolean> {
  const { deps, name, signal } = bot;
  const { owner, agentTasks = {} } = recall(bot);
  if (!owner || !findChannelRow(deps.db, name)?.topics.includes('approval')) return false;
  const rows = tasksWhere(deps.db, `${OPEN} OR id IN (SELECT value FROM json_each(?))`, `[${Object.keys(agentTasks)}]`);
  for (const task of rows.map((row) => entryOf(deps, row))) if (!signal.aborted) await show(bot, owner.home, task);
  return rows.length > 0;
}

/** Returns the function to call after each change. However often that is, Discord is written to only now and then. */
export function followAgentTasks(bot: Bot): () => void {
  const { deps, signal } = bot;
  let [isBehind, isBusy] = [false, false];
  async function catchUp(): Promise<void> {
    while (isBehind && !signal.aborted) {
      isBehind = false;
      const pause = await showAll(bot).then(
        (hasShown) => (hasShown ? BETWEEN_EDITS : 0),
        (error) => {
          if (!signal.aborted) deps.log(`An agent's task could not be shown in Discord: ${explain(deps, error)}`);
          return AFTER_FAILURE;
        },
      );
      if (pause > 0) await Promise.allSettled([sleep(pause, undefined, { signal, ref: false })]);
    }
    isBusy = false;
  }
  return () => {
    isBehind = true;
    if (isBusy) return;
    isBusy = true;
    void catchUp();
  };
}
