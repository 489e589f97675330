import type { Skill } from './contract/assistant-views.ts';
import { count, joinWords, secretsInWords } from './words.ts';

export function grantInWords(grant: Skill['grant']): string {
  if (grant === 'lapsed') return 'It has changed, so it has lost what you granted.';
  const given = [
    ...(grant?.network ? ['the network'] : []),
    ...(grant?.secrets.length ? [secretsInWords(grant.secrets)] : []),
  ];
  return given.length > 0 ? `Its programs get ${joinWords(given)}.` : 'It has no network and no secrets.';
}

/** What installing a skill with these chores does. */
export function skillTerms(chores: string[]): string[] {
  return [
    'The assistant will follow its SKILL.md. Its programs can read your files, but cannot change them, and have no network or secrets until you grant those.',
    ...(chores.length > 0
      ? [
          `It brings ${count(chores.length, 'chore')}, switched off, which will ask before each run: ${joinWords(chores)}.`,
        ]
      : []),
  ];
}
