import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ancestors } from '../files/paths.ts';

const here = import.meta.filename;

/** The folder that the app is installed or checked out in. */
export const appRoot: string = ancestors(here).find((folder) => existsSync(join(folder, 'package.json'))) ?? '/';

/** The engine runs both from its TypeScript source and from the bundle in `dist/`. */
export const workerFile: string = join(appRoot, here.endsWith('.ts') ? 'engine/worker/main.ts' : 'dist/worker.js');

export const coreChores: string = join(appRoot, 'chores');
