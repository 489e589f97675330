// Keeps the assistant's requests from this machine and its network. What is judged is the address that is connected to.

import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { Refusal } from '../../common/errors.ts';
import { shorten } from '../../common/words.ts';

const GLOBAL_V6 = ipaddr.parseCIDR('2000::/3');

/** Judges an IP address. */
export type MayReach = (address: string) => boolean;

export function isPublic(address: string): boolean {
  const ip = ipaddr.process(address);
  return ip.range() === 'unicast' && (ip.kind() === 'ipv4' || ip.match(GLOBAL_V6));
}

const notPublic = (host: string): Refusal => new Refusal(`${host} is not a public address, so it was not fetched.`);

export const withoutBrackets = (host: string): string => host.replace(/^\[|\]$/g, '');

/** Node looks up no host that is written as an IP address, so such a one is judged here. */
export function refuseLiteral(host: string, mayReach: MayReach): void {
  if (isIP(withoutBrackets(host)) && !mayReach(withoutBrackets(host))) throw notPublic(host);
}

export function judgedLookup(mayReach: MayReach): LookupFunction {
  return (host, options, answer) =>
    lookup(host, { ...options, all: true }, (error, found) => {
      const refusal = error ?? (found.every((each) => mayReach(each.address)) ? null : notPublic(host));
      if (refusal || options.all) answer(refusal, found);
      else answer(null, found[0]?.address ?? '', found[0]?.family);
    });
}

export function webAddress(text: string, base?: URL): URL {
  const address = URL.parse(text, base);
  if (address && /^https?:$/.test(address.protocol) && !address.username && !address.password) return address;
  throw new Refusal(`Only http and https addresses with no password can be fetched, not "${shorten(text, 80)}".`);
}
