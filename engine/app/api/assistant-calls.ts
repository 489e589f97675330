// The assistant's part of the API's table. These are the user's calls: none of the assistant's tools leads here.

import { z } from 'zod';
import { MOST_PICTURES } from '../../common/chat-limits.ts';
import { acceptCard, declineCard, keepDraft } from '../../features/assistant/accept.ts';
import { areaSettings, configureArea } from '../../features/assistant/area-settings.ts';
import { addArea, areaNamed, GENERAL, listAreas } from '../../features/assistant/areas.ts';
import { waitingCards } from '../../features/assistant/cards.ts';
import { pressButton, send } from '../../features/assistant/chat.ts';
import { findConversations, forgetConversation, showConversation } from '../../features/assistant/conversations.ts';
import { explainAlert, explainRun } from '../../features/assistant/explain.ts';
import { listVersions, savePage } from '../../features/assistant/memory/memory.ts';
import { testModels } from '../../features/assistant/model/connection-test.ts';
import { storeKey } from '../../features/assistant/model/key.ts';
import { assistantStatus } from '../../features/assistant/model/status.ts';
import { PAGE_BYTES, readPage } from '../../features/assistant/pages.ts';
import { pictureAddress } from '../../features/assistant/pictures.ts';
import { readResultPage } from '../../features/assistant/result-pages.ts';
import { listSkillsWithGrants } from '../../features/assistant/skills/grants.ts';
import { stopTurn, turnEnded } from '../../features/assistant/turns.ts';
import { call, id, text } from './call.ts';

const area = text.default(GENERAL);
const page = { area, page: z.enum(['user', 'knowledge', 'state', 'instructions', 'policy']) };
const long = z.string().max(PAGE_BYTES);

export const assistantCalls = {
  'assistant.status': call({}, assistantStatus),
  /** Says how each model that is set answered, or refuses with the cause. */
  'assistant.test': call({}, testModels),
  /** Asks the server for the names of its models. */
  'assistant.models': call({}, async (deps) =>
    (await import('../../features/assistant/model/list.ts')).listModels(deps),
  ),
  /** Stores the key for the server that is set. Null forgets it. No call gives it back. */
  'assistant.key': call({ key: text.nullable() }, (deps, input) => storeKey(deps, input.key)),

  /** Resolves as soon as the turn has begun. With no `conversation`, it begins one in `area`. Pictures are in base64. */
  'chat.send': call(
    { conversation: id.optional(), area, text, pictures: z.array(z.string()).max(MOST_PICTURES).default([]) },
    send,
  ),
  'chat.explainRun': call({ id }, (deps, input) => explainRun(deps, input.id)),
  'chat.explainAlert': call({ id }, (deps, input) => explainAlert(deps, input.id, 'user')),
  'chat.show': call({ id }, (deps, input) => showConversation(deps, input.id)),
  'chat.wait': call({ id }, async (deps, input) => {
    await turnEnded(deps, input.id);
    return showConversation(deps, input.id);
  }),
  'chat.stop': call({ id }, (deps, input) => stopTurn(deps, input.id)),
  /** The latest first. */
  'chat.list': call(
    { area: text.optional(), search: text.max(500).default(''), limit: z.int().min(1).max(1000).default(200) },
    findConversations,
  ),
  'chat.forget': call({ id }, async (deps, input) => {
    await stopTurn(deps, input.id);
    forgetConversation(deps, input.id);
  }),
  /** A `data:` address. */
  'chat.picture': call({ id }, (deps, input) => pictureAddress(deps, input.id)),

  /** The HTML of a page that the assistant has shown. It is not to be trusted. */
  'chat.page': call({ id }, (deps, input) => readResultPage(deps.db, input.id).html),
  /** Sends the words of a button on that page. */
  'chat.press': call({ id, label: text.max(200) }, (deps, input) => pressButton(deps, input.id, input.label)),

  /** Those in the inbox. */
  'cards.waiting': call({}, (deps) => waitingCards(deps.db)),
  /** For a draft this is Keep. A run still passes the gate, and so may ask. */
  'cards.accept': call({ id }, (deps, input) => acceptCard(deps, input.id)),
  'cards.decline': call({ id }, (deps, input) => declineCard(deps, input.id)),
  /** Keeps the draft of this id or, with none, the only one that waits. */
  'cards.keep': call({ chore: text.optional() }, (deps, input) => keepDraft(deps, input)),

  'areas.list': call({}, (deps) => listAreas(deps.host)),
  'areas.add': call({ name: text }, (deps, input) => addArea(deps, input.name)),
  'areas.settings': call({ area }, (deps, input) => areaSettings(deps.db, areaNamed(deps.host, input.area))),
  /** An empty value removes that setting. */
  'areas.configure': call(
    { area, folder: text.optional(), model: text.optional(), effort: text.optional() },
    configureArea,
  ),
  'areas.skills': call({ area }, (deps, input) => listSkillsWithGrants(deps, input.area)),
  'pages.read': call(page, (deps, input) => readPage(deps.host, input)),
  /** `base` is the text that the editing started from. */
  'pages.save': call({ ...page, text: long, base: long }, savePage),
  /** Newest first: those of an area, and those about the user. */
  'memory.versions': call({ area, limit: z.int().min(1).max(10_000).default(500) }, listVersions),
};
