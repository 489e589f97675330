// The one place where the tools get their reach. A new member must keep the contract in types.ts.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadChore, loadFile } from '../../../catalog/load.ts';
import { listDecisions } from '../../../inbox/decisions.ts';
import { appRoot } from '../../../platform/host/app.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { searchRuns } from '../../../runs/history/history.ts';
import { previewOf } from '../../../runs/preview.ts';
import { showRun } from '../../../runs/receipts.ts';
import { explain } from '../../../store/explain-error.ts';
import { listChores } from '../../library/manage.ts';
import { chosenTriggers } from '../../schedule/describe.ts';
import { listAlerts } from '../../watchers/alerts.ts';
import { listWatchers } from '../../watchers/watchers.ts';
import { runAccount } from '../accounts.ts';
import { startFolder } from '../area-settings.ts';
import { addCard } from '../cards.ts';
import { listConcerns } from '../concerns/concerns.ts';
import { conversationRow, findConversations, typedIn } from '../conversations.ts';
import { MEMORY_PAGES, readMemory, remember } from '../memory/memory.ts';
import { lineOf } from '../memory/render.ts';
import { PAGE_MEANINGS } from '../memory/review.ts';
import { readPage } from '../pages.ts';
import { draftSkill } from '../skills/draft-skill.ts';
import { runSkill } from '../skills/run-skill.ts';
import { readSkill, skillNamed } from '../skills/skills.ts';
import type { Turn } from '../turns.ts';
import { checkDraft, previewDraft, previewRule, summariseChore } from './drafts.ts';
import { previewInstance } from './instances.ts';
import { buildOptionalFacade } from './optional-facade.ts';
import { draftConcern, draftConcernStatus, draftInstructions, draftLabel, draftPolicy } from './proposals.ts';
import { quoteResult, refuseSecrets, resultRoom } from './secrets.ts';
import { runInCage } from './shell.ts';
import type { ToolFacade } from './types.ts';
import { fetchAllowedPage } from './web.ts';

const DECISIONS_LISTED = 25;

export const MEMORY_OFFER: ToolFacade['memoryPages'] = { names: MEMORY_PAGES, meanings: PAGE_MEANINGS };

export function buildToolFacade(deps: RunDeps, turn: Turn, mayReachOut: boolean): ToolFacade {
  const { conversation, signal } = turn;
  const { db, host } = deps;
  const { area } = conversationRow(deps, conversation);
  const said = (): string[] => typedIn(db, conversation);
  return {
    ...buildOptionalFacade(deps, turn, area),
    home: host.home,
    memoryPages: structuredClone(MEMORY_OFFER),

    listChores: () => structuredClone(listChores(deps)),
    readChoreFile(id) {
      const { path, text } = loadFile(deps, id);
      return { path, text };
    },
    summariseChore: (id) => summariseChore(loadChore(deps, id), host.home),
    parseTriggers: (text) => structuredClone(chosenTriggers(deps, text)),
    searchRuns: async (query) => structuredClone(await searchRuns(deps, query)),
    readRun: (id) => structuredClone(runAccount(deps, showRun(deps, id))),
    listAlerts: (limit, chore) => listAlerts(deps, { limit, chore }),
    listWatchers: () => structuredClone(listWatchers(deps)),
    searchDecisions: (search, only) => listDecisions(db, { search, only, limit: DECISIONS_LISTED }),
    readPolicy: () => readPage(host, { area, page: 'policy' }).text,
    listConcerns: () => listConcerns(deps),
    readManual: (page) => readFileSync(join(appRoot, `docs/${page}.md`), 'utf8'),
    readSkill: (name) => readSkill(skillNamed(host, area, name)),
    readMemory: () => readMemory(deps, area).map(lineOf),
    searchConversations: (search) =>
      findConversations(deps, { area, search, limit: 10 }).filter(({ id }) => id !== conversation),
    fetchPage: (url) => fetchAllowedPage(deps, conversation, url, signal),

    runShell: (command) => runInCage(deps, command, { signal, folder: startFolder(deps, area) }),
    runSkill: (name, command) => runSkill(deps, { area, name, command, signal, mayReachOut }),
    checkDraft: async (text) => (await checkDraft(deps, text)).warnings,
    previewChore: async (id) => runAccount(deps, await previewOf(deps, loadChore(deps, id), signal)),
    previewDraft: (id, text) => previewDraft(deps, id, text, signal),
    previewRule: (name, rule) => previewRule(deps, name, rule, signal),
    previewInstance: (wanted) => previewInstance(deps, wanted, signal),

    draftSkill: (name, files) => draftSkill(deps, area, name, files),
    draftInstructions: (text) => draftInstructions(deps, area, text),
    draftPolicy: (text) => draftPolicy(deps, { signal, said }, text),
    draftConcern: (id, fields) => draftConcern(deps, { signal, said }, id, { ...fields, area }),
    draftConcernStatus: (id, status) => draftConcernStatus(deps, id, status),
    draftLabel: (decision, label) => draftLabel(deps, decision, label),

    remember: (page, key, text) => remember(deps, { area, page }, { key, text, author: 'assistant' }),
    addCard: (proposal) => addCard(db, conversation, proposal),

    resultRoom: () => resultRoom(deps, conversation),
    quoteResult: (source, text) => quoteResult(deps, conversation, source, text),
    refuseSecrets: (data) => refuseSecrets(deps, data),
    explainError: (error) => explain(deps, error),
  };
}
