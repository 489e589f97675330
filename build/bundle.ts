// Builds dist/ from the sources. It says nothing unless something is wrong.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { build, type InlineConfig, type Rolldown } from 'vite';
import type { Build } from '../engine/platform/host/build.ts';
import about from '../package.json' with { type: 'json' };

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');

/** Electron provides the first; the others find native files beside their own. */
const UNBUNDLED = ['electron', 'better-sqlite3', 'node-notifier', '@napi-rs/keyring', 'playwright-core'];

/** Discord's client tries to load these, and does without them. */
const OPTIONAL = ['zlib-sync', 'bufferutil', 'utf-8-validate'];

/** The PDF reader looks for optional font files in this way, which CommonJS lacks, and does without them. */
const NO_RESOLVE = { 'import.meta.resolve': 'undefined' };

const common: InlineConfig = { configFile: false, envDir: false, publicDir: false, logLevel: 'warn' };

function forNode(entry: string, outDir: string, output: Rolldown.OutputOptions): InlineConfig {
  return {
    ...common,
    root,
    ssr: { noExternal: true, external: UNBUNDLED },
    build: {
      ssr: entry,
      outDir,
      emptyOutDir: false,
      target: 'node24',
      minify: false,
      license: { fileName: `licenses/${entry.replaceAll('/', '-')}.md` },
      rolldownOptions: { output, external: OPTIONAL },
    },
  };
}

/**
 * Each program is a build of its own, so that none loads another's libraries by way of a shared chunk.
 * Those that start often are CommonJS, since an `import` of a part of Node also loads all that the part would defer.
 */
function program(name: string, entry: string, format: 'es' | 'cjs', outDir: string): InlineConfig {
  const ending = format === 'es' ? 'js' : 'cjs';
  const names = { entryFileNames: `${name}.${ending}`, chunkFileNames: `${name}-[name].${ending}` };
  return forNode(entry, outDir, { format, strict: true, ...names });
}

/** A flow's runtime may import nothing once the flow is loaded. A sandboxed preload cannot either, nor be an ES module. */
function oneFile(entry: string, name: string, format: 'es' | 'cjs', outDir: string): InlineConfig {
  return forNode(entry, outDir, { format, entryFileNames: name, codeSplitting: false });
}

/** Nothing is inlined, so that the page's content security policy can allow its own files only. */
function page(outDir: string): InlineConfig {
  return {
    ...common,
    root: join(root, 'renderer'),
    base: './',
    plugins: [react()],
    build: {
      outDir: join(outDir, 'renderer'),
      emptyOutDir: false,
      target: 'esnext',
      minify: false,
      license: { fileName: 'licenses.md' },
      assetsInlineLimit: 0,
      modulePreload: { polyfill: false },
      // The page is read from the disk, not downloaded.
      chunkSizeWarningLimit: Number.POSITIVE_INFINITY,
      reportCompressedSize: false,
    },
  };
}

// The caller's NODE_ENV must not choose React's development build.
process.env.NODE_ENV = 'production';

// Built aside and then swapped in, so that a failed build leaves the last good one whole.
mkdirSync(join(root, '.tools'), { recursive: true });
const scratch = mkdtempSync(join(root, '.tools', 'bundle-'));
try {
  const next = join(scratch, 'next');
  await build(program('main', 'electron/main.ts', 'es', next));
  await build(program('cli', 'engine/cli/main.ts', 'cjs', next));
  await build(program('worker', 'engine/effects/worker/main.ts', 'cjs', next));
  await build({ ...program('rule', 'engine/runs/rule/runtime/main.ts', 'cjs', next), define: NO_RESOLVE });
  await build(program('backup', 'engine/effects/backups/runtime/main.ts', 'cjs', next));
  await build(oneFile('engine/runs/flow/runtime/main.ts', 'flow.js', 'es', next));
  await build(oneFile('engine/effects/space/reader-main.ts', 'reader.cjs', 'cjs', next));
  await build(oneFile('engine/platform/cage/mover/main.ts', 'mover.cjs', 'cjs', next));
  await build(oneFile('engine/features/assistant/changes/edit-main.ts', 'edit.cjs', 'cjs', next));
  await build(oneFile('engine/platform/secrets/keychain-main.ts', 'keychain.cjs', 'cjs', next));
  await build(oneFile('electron/preload.ts', 'preload.cjs', 'cjs', next));
  await build(page(next));
  const stamp: Build = { version: about.version, builtAt: Date.now() };
  writeFileSync(join(next, 'build.json'), JSON.stringify(stamp));
  if (existsSync(dist)) renameSync(dist, join(scratch, 'previous'));
  renameSync(next, dist);
  writeFileSync(join(dist, 'aromba.1'), execFileSync(process.execPath, [join(dist, 'cli.cjs'), 'man']));
} finally {
  rmSync(scratch, { recursive: true });
}
