// The two ways to lay overlays on Linux. With either, the script runs under the mover.

import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Unknown } from '../../common/guard-answer.ts';
import { lstatIfExists, within } from '../files/paths.ts';
import { raw } from '../files/raw.ts';
import { appRoot, moverFile, RUNTIME_FOLDERS } from '../host/app.ts';
import { bubblewrapEnclosure, maskArguments, storePath } from './bubblewrap-arguments.ts';
import type { Enclosure, Layer, Layers, Overlays, Policy } from './cage.ts';
import { MOVER_FOLDER, MOVER_PATHS, type MoverSetup, recordFile } from './mover/setup.ts';
import { prepareRecord } from './stage-record.ts';

const UNSHARE = ['--user', '--map-root-user', '--mount', '--'];

type Overlaid = Layer & { work: string };

const overlaidOf = ({ layers }: Layers): Overlaid[] => layers.filter((layer): layer is Overlaid => Boolean(layer.work));
const upperInCage = (at: number): string => `${MOVER_FOLDER}/upper-${at}`;

function moverArguments(policy: Policy, stage: Layers): string[] {
  const overlaid = overlaidOf(stage);
  const stores = policy.quarantineMounts.map(({ folder }, at) => ({
    path: storePath(at),
    upper: storePath(at),
    drive: overlaid.find(({ root }) => root === folder)?.drive ?? folder,
  }));
  const setup: MoverSetup = {
    places: [...overlaid.map(({ root, drive }, at) => ({ path: root, upper: upperInCage(at), drive })), ...stores],
    closed: [...policy.kept, ...policy.hidden.map(({ path }) => path)],
  };
  const setupFile = join(stage.path, 'mover.json');
  writeFileSync(setupFile, JSON.stringify(setup));
  prepareRecord(stage);
  const hidden = policy.hidden.filter(({ path }) => overlaid.some(({ root }) => within(path, root)));
  return [
    ...overlaid.flatMap(({ root }) => ['--ro-bind', root, MOVER_PATHS.originals + root]),
    ...maskArguments(hidden.map((each) => ({ ...each, path: MOVER_PATHS.originals + each.path }))),
    ...overlaid.flatMap(({ upper }, at) => ['--ro-bind', upper, upperInCage(at)]),
    ...['--ro-bind', setupFile, MOVER_PATHS.setup],
    ...['--bind', recordFile(stage.path), MOVER_PATHS.record],
    ...['--proc', MOVER_PATHS.proc],
    ...['--setenv', 'ELECTRON_RUN_AS_NODE', '1'],
  ];
}

/** `mount` gives the options that put an overlay in the place of its folder. No overlay can cover a file, so that is a copy. */
function underMover(
  bwrap: string,
  policy: Policy,
  stage: Layers,
  descriptors: number[],
  mount: (layer: Overlaid, at: number) => string[],
): Enclosure {
  const mounts = [
    ...overlaidOf(stage).flatMap(mount),
    ...stage.layers.flatMap(({ root, upper, work }) => (work ? [] : ['--bind', upper, root])),
    ...moverArguments(policy, stage),
  ];
  const enclosure = bubblewrapEnclosure(bwrap, { ...policy, visible: [...policy.visible, ...RUNTIME_FOLDERS] }, mounts);
  return { ...enclosure, command: [...enclosure.command, process.execPath, moverFile, descriptors.join()] };
}

/** The overlays are mounted first, and the cage then binds each over its folder. */
function byUnshare(bwrap: string): Overlays {
  return {
    name: 'unshare',
    enclose(policy, stage, descriptors) {
      const script = join(stage.path, 'overlay.sh');
      writeFileSync(script, readFileSync(join(appRoot, 'engine/platform/cage/overlay.sh')));
      const enclosure = underMover(bwrap, policy, stage, descriptors, ({ root, upper, work }, at) => {
        const folder = join(stage.path, 'layers', String(at));
        if (!lstatIfExists(folder)) {
          mkdirSync(join(folder, 'merged'), { recursive: true });
          for (const [name, target] of Object.entries({ lower: root, upper, work }))
            symlinkSync(raw(target), join(folder, name));
        }
        return ['--bind', join(folder, 'merged'), root];
      });
      return { ...enclosure, command: ['unshare', ...UNSHARE, 'bash', script, stage.path, ...enclosure.command] };
    },
  };
}

/** For systems that give user namespaces to bubblewrap alone, as Ubuntu does from 25.04 on. */
function byBubblewrap(bwrap: string): Overlays {
  const mount = ({ root, upper, work }: Overlaid): string[] => ['--overlay-src', root, '--overlay', upper, work, root];
  return { name: 'bubblewrap', enclose: (policy, stage, open) => underMover(bwrap, policy, stage, open, mount) };
}

export async function findOverlays(bwrap: string, path: string): Promise<Overlays | Unknown> {
  const options = { env: { PATH: path }, extendEnv: false, reject: false, timeout: 10_000, stdin: 'ignore' } as const;
  const unshare = await execa('unshare', [...UNSHARE, 'true'], options);
  if (!unshare.failed) return byUnshare(bwrap);
  if ((await execa(bwrap, ['--help'], options)).stdout?.includes('--overlay-src')) return byBubblewrap(bwrap);
  const cause =
    unshare.code === 'ENOENT' ? 'is not installed' : `was refused (${unshare.stderr || unshare.shortMessage})`;
  return {
    kind: 'unknown',
    why: `unshare ${cause}, and this bubblewrap has no overlays of its own`,
    next: 'Install bubblewrap 0.11 or later.',
  };
}
