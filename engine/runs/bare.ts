import type { Chore } from '../catalog/chore.ts';
import { allowances } from '../catalog/fields.ts';
import { runsFolder } from '../platform/host/folders.ts';
import type { RunDeps } from './deps.ts';
import { discardRunFolder, makeRunFolder } from './run-folder.ts';
import type { RunSpec } from './script.ts';
import { type Execution, runScript } from './script.ts';

type Deps = Pick<RunDeps, 'host' | 'db' | 'clock' | 'cage' | 'secrets' | 'log' | 'changed' | 'attention' | 'model'>;

interface Options {
  signal?: AbortSignal;
  /** Puts more into the run's folder, before the start. */
  prepareFolder?(folder: string): Promise<void>;
  /** It is no dry start, and gets what its header allows and its secrets. The chore must be one that changes nothing. */
  isReal?: boolean;
}

/** For a start that nobody follows as a run. */
export function idleLive(step: string): RunSpec['live'] {
  return { late: false, loadPause: undefined, output: undefined, progress: { step, done: 0, total: 0 } };
}

/** One start in the read-only cage, with no answers and no row in the runs table. */
export async function startBare(deps: Deps, chore: Chore, options: Options = {}): Promise<Execution> {
  const { signal, prepareFolder, isReal = false } = options;
  const allowed = isReal ? allowances(chore.header) : [];
  const folder = makeRunFolder(runsFolder(deps.host.folders), chore);
  const control = {
    live: idleLive('Looking'),
    signal: signal ?? new AbortController().signal,
    progress: () => undefined,
  };
  try {
    await prepareFolder?.(folder.path);
    return await runScript(deps, { run: 0, chore, dry: !isReal, allowed, input: {}, ...control }, folder, []);
  } finally {
    await discardRunFolder(deps, folder.path);
  }
}
