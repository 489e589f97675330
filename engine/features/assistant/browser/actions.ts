// What the assistant can do on a page. A new host, and anything that sends, gets no further than a card.

import type { Locator } from 'playwright-core';
import type { Proposal } from '../../../common/contract/assistant-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { count, joinWords, shorten } from '../../../common/words.ts';
import { networkCause } from '../../../platform/files/download.ts';
import { webAddress } from '../address-check.ts';
import type { Outcome } from '../facade/types.ts';
import { visitCard } from '../facade/web.ts';
import { REFUSED } from './proxy.ts';
import type { Tab } from './tab.ts';

const TYPED = { fields: 30, characters: 1000 };
/** A field for a password, a card or a one-time code. */
const SECRET_FIELD = /password|^cc-|\scc-|one-time-code/i;

interface Visit {
  tab: Tab;
  mayVisit(host: string): boolean;
}

export function locate({ page }: Tab, ref: string): Locator {
  if (!/^(f\d+)?e\d+$/.test(ref)) throw new Refusal('A ref is one from the page as you last read it, such as e12.');
  return page.locator(`aria-ref=${ref}`);
}

/** All of this is the page's own word, which may be false. It decides only how a card is worded, and how early one comes. */
async function inspect(tab: Tab, ref: string): Promise<Record<'label' | 'type' | 'autocomplete' | 'action', string>> {
  const element = locate(tab, ref);
  if ((await element.count()) === 0) throw new Refusal(`There is no ${ref} on the page now. Read it again.`);
  const facts = await element.evaluate((it: HTMLInputElement) => {
    const control = it.closest<HTMLInputElement>('button, input') ?? it;
    const submits = control.form && /^(submit|image)$/.test(control.type);
    return [
      it.labels?.[0]?.textContent ||
        it.ariaLabel ||
        (it.tagName === 'SELECT' ? '' : it.textContent) ||
        it.placeholder ||
        (submits && it.value) ||
        it.name ||
        '',
      it.type ?? '',
      it.autocomplete ?? '',
      submits
        ? new URL(control.getAttribute('formaction') ?? control.form?.getAttribute('action') ?? '', document.baseURI)
            .href
        : '',
    ];
  });
  const [label = '', type = '', autocomplete = '', action = ''] = facts.map(String);
  return { label: shorten(label.replace(/\s+/g, ' ').trim(), 80) || ref, type, autocomplete, action };
}

export async function describePage(
  { page, isLoading, hasSent, keptBack: { hosts, sends } }: Tab,
  search = '',
): Promise<string> {
  const lines = (await page.ariaSnapshot({ mode: 'ai' })).split('\n');
  const wanted = search.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (line = ''): boolean => wanted.some((word) => line.toLowerCase().includes(word));
  return [
    `${await page.title()} (${page.url()})`,
    isLoading && 'It is still loading. If something is missing, use browser_read.',
    hosts.size > 0 && `Its parts from ${joinWords([...hosts])} were not loaded. If it needs them, use browser_allow.`,
    sends.size > 0 &&
      `It tried to send something to ${joinWords([...sends])}, which was held back. ${hasSent ? 'The rest was sent, so do not repeat the call.' : 'If it needs that, repeat the call with send: true.'}`,
    ...(wanted.length > 0 ? lines.filter((_, at) => lines.slice(Math.max(0, at - 2), at + 2).some(matches)) : lines),
  ]
    .filter(Boolean)
    .join('\n');
}

/** Acts, and gives the page that results, or the card that it needs. */
export async function actAndRead(
  visit: Visit & { maySendTo?: string[] },
  action: Parameters<Tab['act']>[1],
): Promise<Outcome> {
  const { tab } = visit;
  const [done] = await Promise.allSettled([tab.act(visit, action)]);
  const { page, failures } = tab.keptBack;
  if (page && !tab.keptBack.sends.has(page.hostname)) return { text: '', proposal: visitCard(page) };
  const failure =
    failures.get(URL.parse(tab.page.url())?.hostname ?? '') ??
    (done.status === 'rejected' && [...failures.values()][0]);
  if (failure instanceof Refusal) throw failure;
  if (done.status === 'rejected')
    throw failure ? new Refusal(`The page could not be loaded: ${networkCause(failure)}.`) : done.reason;
  return { text: await describePage(tab) };
}

export function load(url: string): Parameters<Tab['act']>[1] {
  return async (page) => {
    const response = await page.goto(url, { waitUntil: 'commit' });
    if (response?.headers()[REFUSED]) throw new Refusal('The page could not be loaded.');
    // One slow part must not keep the rest from being read.
    await Promise.allSettled([page.waitForLoadState('domcontentloaded')]);
  };
}

function sendCard(tab: Tab, address: URL, about: { title: string; ref?: string; action?: string }): Proposal {
  const target = URL.parse(about.action ?? '')?.hostname;
  const otherHosts = [...new Set([target ?? [], [...tab.keptBack.sends]].flat())].filter(
    (each) => each && each !== address.hostname,
  );
  return {
    kind: 'send',
    title: about.title,
    lines: [
      shorten(address.href, 500),
      ...tab.typed.values(),
      `The page may then send to ${joinWords([address.hostname, ...otherHosts])}. That cannot be undone.`,
    ],
    host: address.hostname,
    otherHosts,
    stamp: tab.stamp,
    ...(about.ref ? { ref: about.ref } : { url: address.href }),
  };
}

export function open(visit: Visit, address: URL, send: boolean): Outcome | Promise<Outcome> {
  const { tab } = visit;
  if (send)
    return {
      text: '',
      proposal: sendCard(tab, address, { title: `Let a page of ${address.hostname} send as it loads` }),
    };
  return actAndRead(visit, async (page) => {
    // If the new page failed to load, one that was filled in would stay, with nothing known of its fields.
    if (tab.typed.size > 0) await page.goto('about:blank');
    tab.typed.clear();
    await load(address.href)(page);
  });
}

export async function click(visit: Visit, ref: string, send: boolean): Promise<Outcome> {
  const { tab } = visit;
  const { label, action } = await inspect(tab, ref);
  if (!send && !action && tab.typed.size === 0) return actAndRead(visit, () => locate(tab, ref).click());
  const address = webAddress(tab.page.url());
  return {
    text: '',
    proposal: sendCard(tab, address, { title: `Press "${label}" on ${address.hostname}`, ref, action }),
  };
}

export async function fill(visit: Visit, ref: string, text: string): Promise<Outcome> {
  const { tab } = visit;
  if (text.length > TYPED.characters || (tab.typed.size >= TYPED.fields && !tab.typed.has(ref)))
    throw new Refusal(
      `At most ${TYPED.fields} fields of a page can be filled, with ${TYPED.characters} characters each.`,
    );
  const { label, type, autocomplete } = await inspect(tab, ref);
  if (SECRET_FIELD.test(type) || SECRET_FIELD.test(autocomplete))
    throw new Refusal("That field is for a password, a code or a card's number, which you may never type.");
  const field = locate(tab, ref);
  tab.typed.set(ref, `${label}: ${text}`);
  return actAndRead(visit, () => {
    if (type.startsWith('select')) return field.selectOption(text);
    return /^(checkbox|radio)$/.test(type) ? field.setChecked(/^(true|on|yes|1)$/i.test(text)) : field.fill(text);
  });
}

export function allow({ tab }: Visit): Outcome {
  const [host, ...otherHosts] = tab.keptBack.hosts;
  if (!host) throw new Refusal('The page has all its parts.');
  const lines = [
    `${shorten(tab.page.url(), 200)} wants parts from ${joinWords([host, ...otherHosts])}.`,
    'You did not name those. An address can tell them whatever the assistant has read.',
  ];
  return {
    text: '',
    proposal: {
      kind: 'visit',
      host,
      otherHosts,
      title: `Read pages of ${count(otherHosts.length + 1, 'more site')}`,
      lines,
    },
  };
}
