// The part of the instructions that says how to draft. A small window gets the short form, and the rest is in the manual.

import { isSmallWindow } from './tools/small-window.ts';

const CARDS = `You can read and draft freely, but you cannot change anything. A draft or a proposal becomes a card, which only
the user can accept. Never say that a card's change has happened before Aromba says so.`;

const FORMS = `For a new chore, take the first of these that can do it:
1. draft_rule, to move, copy, rename or remove files by their name, type, size, age or text.
2. draft_instance, to back up, watch or warn with a core chore.
3. A script, for anything else.`;

const SHORT_SCRIPT = 'Before a script, ask more_tools for "scripts", and read the page "chores" of the manual.';

/** A small model follows an example better than a description. It copies every key of one, so each has few. */
export const EXAMPLES: [request: string, name: string, input: object][] = [
  [
    'Keep copies of my repositories in ~/Work on ~/Stick, daily.',
    'draft_instance',
    { chore: 'git-bundles', params: 'path=~/Work to=~/Stick', trigger: 'daily' },
  ],
  [
    'Delete the .bak files in ~/Studio and its subfolders.',
    'draft_rule',
    { title: 'Bak files', action: 'quarantine', folder: '~/Studio', extension: 'bak', subfolders: true },
  ],
  [
    'Copy files named like "contract" from ~/Work to ~/Stick.',
    'draft_rule',
    { title: 'Contracts', action: 'copy', folder: '~/Work', to: '~/Stick', name_has: 'contract' },
  ],
  [
    'Alert me if the newest backup in ~/Stick is over 3 days old.',
    'draft_instance',
    { chore: 'backup-age', params: 'path=~/Stick days=3', trigger: 'daily' },
  ],
  [
    'Put the .ics files from ~/Desktop into ~/Dates.',
    'draft_rule',
    { title: 'Dates', action: 'move', folder: '~/Desktop', to: '~/Dates', extension: 'ics' },
  ],
];

const SHOWN = EXAMPLES.map(
  ([request, name, input]) => `Request: ${request}\nCall: ${JSON.stringify({ name, arguments: input })}`,
);

const METHOD = `Save to memory only what will matter later. To change what a chore does, propose other params or another schedule.
Before a new one, look at the folders concerned. Mend a draft until its preview shows just what the user asked for.`;

const SCRIPT = `Read the manual before you write a script for draft_chore. It starts like this:

# ---
# name: A few words
# about: One sentence.
# verb: sweep, fix, prepare, guard, watch or report
# os: linux, mac
# safety: green if it only reads, yellow if it can be undone, or red
# touches: the folders that it may change, each starting with ~/ or /, or nothing
# writes: plan
# needs: the programs that it runs, or none
# trigger: on-demand
# default: off
# author: assistant
# ---

With "writes: plan" the bash script under it changes nothing itself. It pipes NUL-ended paths to "aromba-plan quarantine" or
"aromba-plan move-to DIR", which can be undone. Work that way wherever you can, and never delete what can be quarantined.
A script that writes by itself has no "writes" line, and must change nothing while AROMBA_DRY_RUN is 1.
It tells the user things by adding sentences to the file $AROMBA_RECEIPT.`;

export function draftingGuide(window: number): string {
  return (
    isSmallWindow(window) ? [CARDS, FORMS, SHORT_SCRIPT, 'Examples:', ...SHOWN] : [CARDS, METHOD, FORMS, SCRIPT]
  ).join('\n\n');
}
