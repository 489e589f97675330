// Gives each conversation its browser, and carries out the assistant's calls and the user's cards there.

import type { CardView } from '../../../common/contract/assistant-views.ts';
import { messageOf, Refusal } from '../../../common/errors.ts';
import { SECOND } from '../../../common/time.ts';
import { joinWords, shorten, span } from '../../../common/words.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { explain } from '../../../store/explain-error.ts';
import type { Answered } from '../accept.ts';
import { isPublic, refuseLiteral, webAddress } from '../address-check.ts';
import type { BrowserAction, Outcome } from '../facade/types.ts';
import { mayVisitIn, refuseLongAddress, visitCard } from '../facade/web.ts';
import { IDLE_TIME, KeptOpen } from '../kept-open.ts';
import { toolSetting } from '../tool-settings.ts';
import type { Turn } from '../turns.ts';
import { actAndRead, allow, click, describePage, fill, load, locate, open } from './actions.ts';
import { findBrowser } from './find-browser.ts';
import { Tab } from './tab.ts';

const TIME_LIMIT = 45 * SECOND;

const tabs = new KeptOpen<Tab>(2);
const keyOf = (conversation: number): string => `The browser of conversation ${conversation}`;

/** A page's own code can hang the browser, so that is closed if it takes too long or the turn is stopped. */
async function withinTime<Result>(
  deps: RunDeps,
  conversation: number,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  const stop = AbortSignal.any([signal, AbortSignal.timeout(TIME_LIMIT)]);
  const close = (): void => void tabs.close(deps, keyOf(conversation));
  stop.addEventListener('abort', close);
  try {
    return await work();
  } catch (error) {
    if (stop.aborted)
      throw new Refusal(
        signal.aborted ? 'Stopped.' : `The page did not answer in ${span(TIME_LIMIT)}, and was closed.`,
      );
    if (error instanceof Refusal) throw error;
    throw new Refusal(`The browser failed: ${shorten(messageOf(error).split('\n')[0] ?? '', 300)}`, { cause: error });
  } finally {
    stop.removeEventListener('abort', close);
  }
}

async function liveTab(deps: RunDeps, conversation: number): Promise<Tab | undefined> {
  if (toolSetting(deps.db, 'browser') === 'off') throw new Refusal('The browser is switched off.');
  const tab = await tabs.find(deps, keyOf(conversation));
  if (tab?.isAlive) return tab;
  await tabs.close(deps, keyOf(conversation));
  return undefined;
}

function startTab(deps: RunDeps, conversation: number): Promise<Tab> {
  const program = findBrowser(deps.host, toolSetting(deps.db, 'browser'));
  if (!program)
    throw new Refusal(
      'No browser was found. The user can install Chrome or Chromium, or put its path in assistant.browser.',
    );
  return tabs.use(deps, keyOf(conversation), () => Tab.open(deps.host, program, isPublic));
}

export function browse(deps: RunDeps, { conversation, signal }: Turn, action: BrowserAction): Promise<Outcome> {
  const mayVisit = mayVisitIn(deps.db, conversation);
  return withinTime(deps, conversation, signal, async () => {
    const tab = await liveTab(deps, conversation);
    if (action.kind === 'open') {
      refuseLongAddress(action.url);
      const address = webAddress(action.url);
      refuseLiteral(address.hostname, isPublic);
      if (!mayVisit(address.hostname)) return { text: '', proposal: visitCard(address) };
      return open({ tab: tab ?? (await startTab(deps, conversation)), mayVisit }, address, action.send);
    }
    if (!tab) throw new Refusal('No page is open. Open one with browser_open.');
    switch (action.kind) {
      case 'read':
        return { text: await describePage(tab, action.search) };
      case 'click':
        return click({ tab, mayVisit }, action.ref, action.send);
      case 'fill':
        return fill({ tab, mayVisit }, action.ref, action.text);
      case 'allow':
        return allow({ tab, mayVisit });
    }
  });
}

export function takeScreenshot(deps: RunDeps, { conversation, signal }: Turn): Promise<Buffer> {
  return withinTime(deps, conversation, signal, async () => {
    const tab = await liveTab(deps, conversation);
    if (!tab) throw new Refusal('No page is open. Open one with browser_open.');
    return tab.page.screenshot({ type: 'jpeg', quality: 80 });
  });
}

function whatCame({ keptBack: { sends }, hasSent, hasRequested, isLoading }: Tab, host: string): string {
  const held = sends.size > 0 ? ` What it would send to ${joinWords([...sends])} was held back.` : '';
  if (!hasSent && (held || !hasRequested)) return `That was tried on ${host}, but the page sent nothing.${held}`;
  return `That was ${isLoading ? `begun on ${host}, which has not yet answered in full` : `done on ${host}`}.${held}`;
}

/** Does what the user has accepted. Once that has begun it does not throw, since something may have been sent. */
export async function sendAccepted(deps: RunDeps, card: CardView & { kind: 'send' }): Promise<Answered> {
  const { conversation, host, otherHosts = [], ref, url = '' } = card;
  const tab = await liveTab(deps, conversation);
  if (tab?.stamp !== card.stamp)
    throw new Refusal(
      `The page has changed, or has closed, as it does after ${span(IDLE_TIME)} or when Aromba ends. Ask again.`,
    );
  const visit = { tab, mayVisit: mayVisitIn(deps.db, conversation), maySendTo: [host, ...otherHosts] };
  const act = (): Promise<Outcome> => actAndRead(visit, ref ? () => locate(tab, ref).click() : load(url));
  return deps.active.inBackground((closing) =>
    withinTime(deps, conversation, closing, act).then(
      ({ text, proposal }) => ({
        said: whatCame(tab, host),
        data: proposal ? `The page then went on to ${proposal.lines[0]}, which the user has not allowed.` : text,
      }),
      (error) => ({ said: `It did not end well, and may or may not have been sent. ${explain(deps, error)}` }),
    ),
  );
}
