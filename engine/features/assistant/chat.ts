// What the user types: a message for the assistant, or a command for Aromba.

import { parseChatCommand } from '../../common/chat-command.ts';
import type { Begun } from '../../common/contract/assistant-views.ts';
import { Refusal } from '../../common/errors.ts';
import { COLOUR_WORDS } from '../../common/words.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { listChores } from '../library/manage.ts';
import { acceptCard, declineCard, keepDraft } from './accept.ts';
import { areaNamed, GENERAL } from './areas.ts';
import { addMessage, beginConversation, conversationRow, lastMessage } from './conversations.ts';
import { reviewIfDue } from './memory/review.ts';
import { modelOf, NO_MODEL } from './model/settings.ts';
import { readPicture, storePictures } from './pictures.ts';
import { readResultPage } from './result-pages.ts';
import { startAnswer } from './start.ts';
import { refuseIfBusy } from './turns.ts';

interface Sent {
  conversation?: number | undefined;
  area: string;
  text: string;
  pictures: string[];
  /** Set if the user did not type the text. */
  attached?: string;
}

const COMMANDS = 'The commands are /chores, /keep [ID], /accept CARD and /decline CARD.';

export function choresInWords(deps: RunDeps): string {
  const chores = listChores(deps).filter(({ obstacle }) => obstacle?.kind !== 'unfit');
  const lines = chores
    .toSorted((a, b) => Number(b.enabled) - Number(a.enabled))
    .map(
      ({ id, name, enabled, when, safety }) =>
        `${name} (${id}): ${safety ? `${enabled ? when : 'Off'}. ${COLOUR_WORDS[safety]}` : 'Broken'}.`,
    );
  return lines.join('\n') || 'No chore fits this machine.';
}

/** Only what the user has typed gets here. The same words from the model are only words. */
async function obey(
  deps: RunDeps,
  { conversation, area }: Sent,
  command: string,
  word: string | undefined,
): Promise<Begun> {
  const begun = (id: number, after: number): Begun => ({ conversation: id, after });
  const after = deps.db.get<{ id: number | null }>('SELECT max(id) AS id FROM messages')?.id ?? 0;
  if (command === 'chores') {
    const id = conversation ?? beginConversation(deps, { area, title: 'Your chores', origin: 'user' });
    addMessage(deps, id, { role: 'note', text: choresInWords(deps) });
    return begun(id, after);
  }
  if (command === 'keep')
    return begun((await keepDraft(deps, { chore: word, conversation: conversation ?? 0 })).card.conversation, after);
  if (!/^(accept|decline)$/.test(command)) throw new Refusal(`There is no command /${command}. ${COMMANDS}`);
  if (!/^\d{1,15}$/.test(word ?? '')) throw new Refusal(`/${command} needs the number of a card.`);
  const card = command === 'accept' ? (await acceptCard(deps, Number(word))).card : declineCard(deps, Number(word));
  return begun(card.conversation, after);
}

const areaOf = (deps: RunDeps, sent: Sent): string =>
  sent.conversation === undefined ? areaNamed(deps.host, sent.area) : conversationRow(deps, sent.conversation).area;

export function send(deps: RunDeps, sent: Sent): Promise<Begun> {
  const typed = parseChatCommand(sent.text);
  return typed ? obey(deps, { ...sent, area: areaOf(deps, sent) }, typed.command, typed.word) : sendToModel(deps, sent);
}

/** It takes no text for a command. */
export async function sendToModel(deps: RunDeps, sent: Sent): Promise<Begun> {
  const { db, secrets } = deps;
  await secrets.preload();
  const [text, area] = [secrets.hide(sent.text.trim()), areaOf(deps, sent)];
  if (!modelOf(db)) throw new Refusal(NO_MODEL);
  if (text === '' && sent.pictures.length === 0) throw new Refusal('The message is empty.');
  const pictures = sent.pictures.map(readPicture);
  refuseIfBusy(deps, sent.conversation);
  const begun = db.transaction(() => {
    const conversation =
      sent.conversation ?? beginConversation(deps, { area, title: text || 'A picture', origin: 'user' });
    const after = lastMessage(db, conversation);
    storePictures(
      db,
      addMessage(deps, conversation, { role: 'user', text, attached: sent.attached ?? '' }).id,
      pictures,
    );
    return { conversation, after };
  });
  startAnswer(deps, begun.conversation, {
    onEnd: (ending) => 'answer' in ending && reviewIfDue(deps, begun.conversation),
  });
  return begun;
}

/** The model wrote a button's words, so they are no command, and name no host on the user's behalf. */
export function pressButton(deps: RunDeps, page: number, label: string): Promise<Begun> {
  const { conversation } = readResultPage(deps.db, page);
  const attached = '[Aromba] The user pressed a button with those words on your page. That accepts no card.';
  return sendToModel(deps, { conversation, area: GENERAL, text: label, pictures: [], attached });
}
