// The part of the instructions that says how to draft. A small window gets the short form, and the rest is in the manual.

const SMALL_WINDOW = 8000;

export const isSmallWindow = (window: number): boolean => window < SMALL_WINDOW;

const CARDS = `You can read and draft freely, but you cannot change anything. A draft or a proposal becomes a card, which only
the user can accept. Never say that a card's change has happened before Aromba says so.`;

const FORMS = `For a new chore, take the first of these that can do it:
1. draft_rule, to move, copy, rename or remove files by their name, type, size, age or text.
2. draft_instance, to back up, watch or warn with a core chore.
3. draft_chore, for a script.`;

const SHORT_SCRIPT = `The text of a script is like this:

# ---
# name: Old scans
# verb: sweep
# os: linux, mac
# safety: yellow
# touches: ~/Scans
# writes: plan
# needs: find
# trigger: on-demand
# default: off
# ---
find ~/Scans -type f -mtime +60 -print0 | aromba-plan quarantine

A script that only reports has "verb: report" and "touches: nothing", and adds its answer to the file $AROMBA_RECEIPT.`;

const METHOD = `Save to memory only what will matter later. To change what a chore does, propose other params or another schedule.
Before a new one, look at the folders concerned. Mend a draft until its preview shows just what the user asked for.`;

const SCRIPT = `Read the manual before you write a script. It starts like this:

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
  return (isSmallWindow(window) ? [CARDS, SHORT_SCRIPT, FORMS] : [CARDS, METHOD, FORMS, SCRIPT]).join('\n\n');
}
