// A task as the chore that stands for it in a cage and before the Warden.

import { join } from 'node:path';
import { join as joinCommand } from 'shlex';
import type { Chore } from '../../catalog/chore.ts';
import { Refusal } from '../../common/errors.ts';
import { tilde } from '../../common/words.ts';
import type { Stage } from '../../effects/stage/stage.ts';
import { isAway, readStage, stagesFolder } from '../../effects/stage/stage.ts';
import { lstatIfAllowed } from '../../platform/files/paths.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { CHANNEL } from '../../runs/flow/limits.ts';
import { standInChore } from '../../runs/stand-in.ts';
import { programOf } from './registry.ts';
import type { TaskRow } from './tasks.ts';
import { AGENT, nameOfTask } from './tasks.ts';

/** Toolchains still find themselves in the real home folder. Git and Python leave no trace of a mere look. */
const ENTRY = `cd -- "$P_dir" || exit
export RUSTUP_HOME=$HOME/.rustup PYTHONUSERBASE=$HOME/.local GIT_OPTIONAL_LOCKS=0 PYTHONDONTWRITEBYTECODE=1
export HOME=$AROMBA_AGENT_HOME SHELL=$BASH CLAUDE_CODE_TMPDIR=$TMPDIR NO_BROWSER=1 GEMINI_SANDBOX=false
unset \${!XDG_@} \${!AROMBA_@} \${!P_@}`;

export function taskChore(deps: RunDeps, task: Pick<TaskRow, 'setup' | 'folder' | 'said'>): Chore {
  const { host } = deps;
  const { setup, folder } = task;
  const program = programOf(host, setup.command) ?? setup.command[0] ?? '';
  const secrets = setup.secrets.length > 0 ? [`secrets: ${setup.secrets.join(' ')}`] : [];
  const chore = standInChore(deps, {
    id: AGENT,
    name: nameOfTask(task),
    fields: ['verb: fix', 'touches: {dir}', 'params: dir=~', 'allow: network', ...secrets],
    source: 'mine',
    script: `${ENTRY}\nexec ${joinCommand([program, ...setup.command.slice(1)])} <&${CHANNEL} >&${CHANNEL} ${CHANNEL}<&-`,
    params: { dir: folder },
  });
  if (!lstatIfAllowed(folder)?.isDirectory())
    throw new Refusal(`${tilde(folder, host.home)} is not a folder that can be reached.`);
  return chore;
}

/** Undefined until it has one. It refuses one that has gone or is out of reach. */
export function stageOfTask({ host }: Pick<RunDeps, 'host'>, { stage: name, folder }: TaskRow): Stage | undefined {
  if (name === null) return undefined;
  const stage = readStage(join(stagesFolder(host.folders.data), name));
  if (!stage) throw new Refusal("The agent's changes are no longer there. Discard the task, and start another.");
  if (isAway(stage)) throw new Refusal(`The drive of ${tilde(folder, host.home)} is not connected.`);
  return stage;
}
