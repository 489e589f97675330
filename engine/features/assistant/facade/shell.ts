// The assistant's commands, in a cage with nothing to write but TMPDIR. Only a skill's grant adds the network or a secret.

import type { SkillGrant } from '../../../common/contract/tool-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { startBare } from '../../../runs/bare.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { outcomeOf } from '../../../runs/ending.ts';
import { unsavedChore } from '../../library/edit.ts';

const FIELDS = [
  'name: Looking around',
  'verb: report',
  'os: linux, mac',
  'safety: green',
  'touches: nothing',
  'needs: none',
  'trigger: on-demand',
  'default: off',
  'author: assistant',
];

interface Options {
  signal: AbortSignal;
  /** Puts more into the run's folder, before the start. */
  prepareFolder?(folder: string): Promise<void>;
  /** Where it starts, if not in the home folder. */
  folder?: string;
  grant?: SkillGrant;
}

function headerFor({ grant }: Options): string {
  const granted = [
    ...(grant?.network ? ['allow: network'] : []),
    ...(grant?.secrets.length ? [`secrets: ${grant.secrets.join(' ')}`] : []),
  ];
  const fields = ['---', ...FIELDS, `timeout: ${grant ? '2m' : '30s'}`, ...granted, '---'];
  return `${fields.map((field) => `# ${field}\n`).join('')}:`;
}

export async function runInCage(deps: RunDeps, command: string, options: Options): Promise<string> {
  if (command.includes('\0')) throw new Refusal('A command must not hold a NUL character.');
  const { folder, grant, ...control } = options;
  // The header is read apart from the command, so no command can add to it.
  const bare = unsavedChore(deps, { text: headerFor(options) });
  const text = folder ? `cd -- "$P_folder" || exit; ${command}` : command;
  const chore = { ...bare, id: 'shell', text, params: folder ? { folder } : bare.params };
  const execution = await startBare(deps, chore, { ...control, isReal: grant !== undefined });
  const { exit, output } = execution;
  if (exit.kind === 'exited') return `${exit.code === 0 ? '' : `Exit code ${exit.code}\n`}${output}` || 'No output.';
  throw new Refusal(`${outcomeOf(chore, execution).reason ?? 'It was stopped.'}\n${output}`.trim());
}
