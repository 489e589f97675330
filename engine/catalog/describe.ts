import type { ChoreView } from '../common/contract/views.ts';
import { capitalise, joinWords, secretsInWords, tilde } from '../common/words.ts';
import type { Chore } from './chore.ts';
import { allowances } from './fields.ts';
import { promptToolsOf } from './prompt-tools.ts';
import { secretNamesOf } from './secrets.ts';

const MOST_PLACES = 4;

function placesOf({ traits, touches }: Chore, home: string): string[] {
  return traits.changesNothing ? [] : touches.named.map((path) => tilde(path, home));
}

/** What a chore's cage lets it do, in words that follow "May". */
export function mayInWords(chore: Chore, home: string): string {
  return describeCage(chore, placesOf(chore, home));
}

/** Counts a core chore's many places. In anyone else's chore, one place among many may be just what the user should notice. */
export function mayInShort(chore: Chore, source: ChoreView['source'], home: string): ChoreView['mayInShort'] {
  const places = placesOf(chore, home);
  const isUnbounded = allowances(chore.header).some((allowed) => allowed === 'all' || allowed === 'home');
  if (source !== 'core' || isUnbounded || places.length <= MOST_PLACES) return null;
  return { words: describeCage(chore, [`files in ${places.length} places`]), places };
}

function describeCage(chore: Chore, named: string[]): string {
  const secrets = secretNamesOf(chore);
  const tools = promptToolsOf(chore);
  return [
    describeReach(chore, named),
    ...(secrets.length > 0 ? [`It gets ${secretsInWords(secrets)}.`] : []),
    ...(tools.length > 0 ? [`It may have the assistant use ${joinWords(tools)}.`] : []),
  ].join(' ');
}

function describeReach({ header, text }: Chore, named: string[]): string {
  const allowed = allowances(header);
  if (allowed.includes('all')) return 'do anything that you can.';
  const places = allowed.includes('home') ? ['anything in your home folder', ...named] : named;
  const hasCommands = /\bdo=|\(['"]do['"],/.test(text);
  const extras = [
    allowed.includes('network') && 'use the network',
    allowed.includes('secrets') && 'read your keys',
    allowed.includes('processes') && 'see your other programs',
    hasCommands && 'ask Aromba to run commands from a fixed list',
  ].filter((extra) => extra !== false);
  const first = places.length
    ? `change ${joinWords(places)}${allowed.includes('home') ? '' : ' only'}`
    : hasCommands
      ? 'read, but change no file itself'
      : 'read, but change nothing';
  const rest = [extras.length > 0 && `it may ${joinWords(extras)}.`, !allowed.includes('network') && 'no network.'];
  return [`${first}.`, ...rest.filter((part) => part !== false).map(capitalise)].join(' ');
}
