// Runs the assistant's command or edit on a stage, and words the card that would apply it.

import { writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { quote } from 'shlex';
import type { Proposal } from '../../../common/contract/assistant-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { MINUTE } from '../../../common/time.ts';
import { count, shorten, size, span, tilde } from '../../../common/words.ts';
import type { Stage } from '../../../effects/stage/stage.ts';
import { keepStage } from '../../../effects/stage/stage.ts';
import { ancestors, canonical, lstatIfAllowed } from '../../../platform/files/paths.ts';
import { appRoot } from '../../../platform/host/app.ts';
import { expandHome } from '../../../platform/host/host.ts';
import { HIDDEN } from '../../../platform/secrets/hide.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { follow } from '../../../runs/operations.ts';
import { showRun } from '../../../runs/receipts.ts';
import { closeStage } from '../../../runs/stage/staging.ts';
import { reviewOf } from '../../trials/review.ts';
import { beginTrial, trialChore } from '../../trials/trial.ts';
import { startFolder } from '../area-settings.ts';
import type { Edit, Outcome } from '../facade/types.ts';
import { CHANGE, clashesWith } from './kept-changes.ts';

const TIME_LIMIT = 2 * MINUTE;
const MOST_BYTES = 500_000_000;
const COMMAND_LENGTH = 10_000;
const EDIT_BYTES = 200_000;
const OUTPUT_LENGTH = 3000;

interface Asker {
  area: string;
  signal: AbortSignal;
}

interface Change {
  title: string;
  /** What the card says first. */
  lead: string[];
  folder: string;
  command: string;
  edit?: Edit;
}

const fullPath = (deps: RunDeps, area: string, path: string): string => {
  const expanded = expandHome(path, deps.host);
  return canonical(isAbsolute(expanded) ? resolve(expanded) : resolve(startFolder(deps, area), expanded));
};

async function stage(
  deps: RunDeps,
  { signal }: Asker,
  { title, lead, folder, command, edit }: Change,
): Promise<Outcome> {
  const name = `Assistant: ${shorten(title, 60)}`;
  let held: Stage | undefined;
  const preview = beginTrial(deps, trialChore(deps, name, { folder, command, network: false }), {
    id: CHANGE,
    mostBytes: MOST_BYTES,
    isForReview: true,
    prepare: (runFolder) => edit && writeFileSync(join(runFolder, 'chore/edit.json'), JSON.stringify(edit)),
    hold(_, staged) {
      held = staged;
    },
  });
  const deadline = AbortSignal.timeout(TIME_LIMIT);
  await follow(deps, preview, AbortSignal.any([signal, deadline]));
  const { outcome, summary, receipt, output } = showRun(deps, preview);
  const printed = output.slice(-OUTPUT_LENGTH).toWellFormed();
  if (outcome !== 'done') {
    if (held) await closeStage(deps, held, false);
    const why = deadline.aborted ? `It was stopped after ${span(TIME_LIMIT)}.` : summary;
    throw new Refusal(`${why} Nothing has changed.\n${printed}`);
  }
  if (!held) return { text: [...receipt, printed].join('\n') };
  const { changes, cautions, difference, isWhole } = reviewOf(deps, preview);
  const clashes = clashesWith(deps, difference);
  keepStage(held, CHANGE);
  const proposal: Proposal = {
    kind: 'change',
    title,
    lines: [...lead, ...changes, ...receipt.slice(1), 'Nothing has been changed yet. What you accept can be undone.'],
    cautions: [...cautions, ...clashes],
    difference,
    isPartial: !isWhole,
    stage: basename(held.path),
    trial: preview,
    folder,
  };
  return { proposal, text: [...clashes, ...changes.slice(0, 50), printed].join('\n') };
}

export function stageCommand(deps: RunDeps, asker: Asker, command: string, given = '.'): Promise<Outcome> {
  if (command.length > COMMAND_LENGTH)
    throw new Refusal(`A command may have at most ${count(COMMAND_LENGTH, 'character')}.`);
  const folder = fullPath(deps, asker.area, given);
  const title = `Change files in ${tilde(folder, deps.host.home)}`;
  return stage(deps, asker, { title, lead: [`It ran: ${command}`], folder, command });
}

export function stageEdit(deps: RunDeps, asker: Asker, edit: Edit): Promise<Outcome> {
  if (Buffer.byteLength(edit.text) > EDIT_BYTES) throw new Refusal(`A text may be at most ${size(EDIT_BYTES)}.`);
  if (edit.text.includes(HIDDEN))
    throw new Refusal(`"${HIDDEN}" stands for a secret that you were not shown. Edit around it, or it would be lost.`);
  const path = fullPath(deps, asker.area, edit.path);
  const folder = ancestors(path).find((each) => lstatIfAllowed(each)?.isDirectory()) ?? dirname(path);
  const program = [process.execPath, join(appRoot, 'dist/edit.cjs')].map(quote).join(' ');
  return stage(deps, asker, {
    title: `${lstatIfAllowed(path) ? 'Edit' : 'Write'} ${tilde(path, deps.host.home)}`,
    lead: [],
    folder,
    command: `ELECTRON_RUN_AS_NODE=1 ${program} "\${AROMBA_INPUT%/*}/edit.json"`,
    edit: { ...edit, path: `./${relative(folder, path)}` },
  });
}
