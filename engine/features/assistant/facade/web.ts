// An address can carry away whatever the model has read, so a host that the user did not name is asked about first.

import type { Proposal } from '../../../common/contract/assistant-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { inWorker } from '../../../effects/worker/in-worker.ts';
import type { Db } from '../../../store/db.ts';
import type { StoreDeps } from '../../../store/deps.ts';
import { isPublic } from '../address-check.ts';
import { relatedCards } from '../cards.ts';
import { typedIn } from '../conversations.ts';
import { fetchPage } from '../fetch-page.ts';
import type { Outcome } from './types.ts';

type Deps = Pick<StoreDeps, 'host' | 'db' | 'clock' | 'log'>;

const ADDRESS_LENGTH = 500;
/** What stands where a host does: not in a path, a query or a mail address. */
const HOST =
  /(?:(?<=:\/\/)|(?<![^\s(<"'“‘[]))(?:\[[\da-f:]+\]|[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+|(?<=:\/\/)[\w-]+)(?![\p{L}\p{N}.-]*@)/giu;

/** These endings are also those of real domains, so such a name is a host only after `://` or `www.`. */
const FILE_NAME =
  /^(?!.*:\/\/|\W*www\.).*?\.(sh|md|py|rs|pl|so|cc|ps|tf|zip|mov|app|run|java)(?![\p{L}\p{N}-]|\.[\p{L}\p{N}])/iu;

const bare = (host: string): string => host.replace(/^www\.|\.$/g, '');

export function hostsIn(text: string): string[] {
  const words = text
    .split(/\s+/)
    .filter((word) => word.length <= ADDRESS_LENGTH && !FILE_NAME.test(word.replace(/(?<![:/])\/.*/, '')));
  return words.flatMap((word) =>
    (word.match(HOST) ?? []).slice(0, 1).flatMap((host) => URL.parse(`http://${host}`)?.hostname ?? []),
  );
}

/** Whether the user has named or accepted a host. */
export function mayVisitIn(db: Db, conversation: number): (host: string) => boolean {
  const accepted = relatedCards(db, conversation).flatMap((card) =>
    (card.kind === 'visit' || card.kind === 'send') && card.state === 'accepted'
      ? [card.host, ...(card.otherHosts ?? [])]
      : [],
  );
  const allowed = new Set([...typedIn(db, conversation).flatMap(hostsIn), ...accepted].map(bare));
  return (host) => allowed.has(bare(host));
}

export function refuseLongAddress(url: string): void {
  if (url.length > ADDRESS_LENGTH) throw new Refusal(`An address may have at most ${ADDRESS_LENGTH} characters.`);
}

export function visitCard({ hostname, href }: URL): Proposal {
  const lines = [href, 'You did not name this site. An address can tell it whatever the assistant has read.'];
  return { kind: 'visit', host: hostname, title: `Read pages of ${hostname}`, lines };
}

export async function fetchAllowedPage(
  deps: Deps,
  conversation: number,
  url: string,
  signal: AbortSignal,
): Promise<Outcome> {
  refuseLongAddress(url);
  const page = await fetchPage(url, {
    signal,
    mayReach: isPublic,
    readHtml: (html) => inWorker(deps, 'htmlAsText', html),
    mayVisit: mayVisitIn(deps.db, conversation),
  });
  return 'text' in page ? page : { text: '', proposal: visitCard(page.unasked) };
}
