// Every tool, by group. In a small window the first groups are offered first.

import type { ToolFacade } from '../facade/types.ts';
import { agentTools } from './agents.ts';
import { CHANGING_ATTENTION, SEARCHING_DECISIONS } from './attention.ts';
import { CHANGING_FILES, CHANGING_ITSELF } from './changing.ts';
import { DRAFT_INSTANCE } from './draft-instance.ts';
import { DRAFT_RULE } from './draft-rule.ts';
import { DRAFTING } from './drafting.ts';
import { mcpGroups } from './mcp.ts';
import { PROPOSING } from './proposing.ts';
import { READING } from './reading.ts';
import { RECALLING, rememberingTools } from './remembering.ts';
import { SHELL, SKILLS } from './shell.ts';
import { SHOWING } from './showing.ts';
import type { ToolGroup } from './tool.ts';
import { BROWSER, SEARCH, WEB } from './web.ts';

/** For a turn that nobody asked for. None of these makes a card, stores anything or leaves the machine. */
export const READ_ONLY: readonly string[] = Object.keys({
  ...READING,
  ...SHELL,
  ...RECALLING,
  ...SKILLS,
  ...SEARCHING_DECISIONS,
});

function choreGroups(): ToolGroup[] {
  const { list_chores, read_chore, read_manual, ...history } = READING;
  const { draft_chore, ...trying } = DRAFTING;
  const drafting = { draft_rule: DRAFT_RULE, draft_instance: DRAFT_INSTANCE, list_chores, ...SHELL };
  return [
    { name: 'drafting', about: 'a rule, a core chore, the shell', tools: drafting },
    { name: 'scripts', about: 'write one, read the manual', tools: { draft_chore, read_manual } },
    { name: 'chores', about: 'read, try, run or change a saved chore', tools: { read_chore, ...trying, ...PROPOSING } },
    { name: 'history', about: 'runs, alerts, measurements', tools: history },
  ];
}

/** Those that are set up. */
export function listGroups(facade: Pick<ToolFacade, 'setUp' | 'memoryPages'>): ToolGroup[] {
  const { search, browser, changes, pages, agents } = facade.setUp;
  return [
    ...choreGroups(),
    { name: 'memory', about: 'recall and remember', tools: { ...RECALLING, ...rememberingTools(facade.memoryPages) } },
    { name: 'attention', about: 'events, policy, concerns', tools: { ...SEARCHING_DECISIONS, ...CHANGING_ATTENTION } },
    { name: 'skills', about: 'use or write one, instructions', tools: { ...SKILLS, ...CHANGING_ITSELF } },
    { name: 'web', about: search ? 'search, pages' : 'pages', tools: { ...WEB, ...(search && SEARCH) } },
    ...(changes ? [{ name: 'files', about: 'change files once', tools: CHANGING_FILES }] : []),
    ...(browser ? [{ name: 'browser', about: 'click, fill, screenshot', tools: BROWSER }] : []),
    ...(pages ? [{ name: 'showing', about: 'a result as HTML', tools: SHOWING }] : []),
    ...(agents.length > 0 ? [{ name: 'agents', about: 'send a coding agent', tools: agentTools(agents) }] : []),
    ...mcpGroups(facade),
  ];
}

export function onlyTools(groups: ToolGroup[], names: readonly string[]): ToolGroup[] {
  return groups
    .map((group) => ({
      ...group,
      tools: Object.fromEntries(Object.entries(group.tools).filter(([name]) => names.includes(name))),
    }))
    .filter(({ tools }) => Object.keys(tools).length > 0);
}
