import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { machine } from './machine.ts';
import { writeFiles } from './scratch.ts';

const OLD_NODE = 'echo v20.19.0';
const ROOT = 'echo 0';
const LIBRARIES = 'printf "\\t%s (libc6)\\n" libgtk-3.so.0 libnss3.so libasound.so.2 libgbm.so.1';
const DISPLAY = { DISPLAY: ':stand-in' };

describe('Node', () => {
  // Like the real one, it writes into HOME. Its fourth argument is the folder to make.
  const MICROMAMBA = `
    echo micromamba >>"$CALLS"
    mkdir -p "$HOME/.conda" "$4/bin" && ln -s "$REAL_NODE" "$4/bin/node"
    [ -z "$CUT_SHORT" ] || { echo 'connection lost'; exit 1; }`;

  test('too old, with no micromamba: says which to install', async () => {
    const { exitCode, stderr } = await machine({ node: OLD_NODE }).start();
    expect(stderr).toContain('Install Node 24');
    expect(exitCode).toBe(1);
  });

  test('is fetched once, whatever HOME is, and stays out of HOME and of the PATH of the app', async () => {
    const { start, calls, home, bin } = machine({ node: OLD_NODE, micromamba: MICROMAMBA });
    expect(JSON.parse((await start()).stdout).path).toBe(bin);
    expect(existsSync(join(home, '.conda'))).toBe(false);
    await start([], { HOME: join(home, 'other') });
    expect(calls()).toEqual(['micromamba', 'npm ci', 'bundle']);
  });

  test('a fetch that was cut short is reported, and done again', async () => {
    const { start, calls } = machine({ node: OLD_NODE, micromamba: MICROMAMBA });
    expect(await start([], { CUT_SHORT: '1' })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('connection lost'),
    });
    expect((await start()).exitCode).toBe(0);
    expect(calls()).toEqual(['micromamba', 'micromamba', 'npm ci', 'bundle']);
  });
});

describe('system packages', () => {
  test('not root and no sudo: prints the command and goes on', async () => {
    const { start, calls } = machine({ bwrap: null });
    const { exitCode, stderr } = await start();
    expect(stderr).toMatch(/To install, run: sudo apt-get update.*apt-get install .* bubblewrap$/m);
    expect(calls()).toEqual(['npm ci', 'bundle']);
    expect(exitCode).toBe(0);
  });

  test.each([
    ['as root', { id: ROOT }],
    ['through sudo', { sudo: 'exec "$@"' }],
  ])('are installed %s, after an update', async (_, programs) => {
    const { start, calls } = machine({ bwrap: null, ...programs });
    await start();
    expect(calls().join('\n')).toMatch(/^apt-get update.*\napt-get install .* bubblewrap$/m);
  });

  test.each([
    ['libgtk-3-0 libnss3 libasound2 libgbm1', {}],
    ['libgtk-3-0t64 libnss3 libasound2t64 libgbm1', { 'dpkg-query': 'echo libssl3t64 installed' }],
    ['dnf install -y gtk3 nss alsa-lib mesa-libgbm', { 'apt-get': null, dnf: '' }],
    ['--noconfirm gtk3 nss alsa-lib mesa', { 'apt-get': null, pacman: '' }],
  ])('without the libraries of Electron it stops, and names %s', async (packages, programs) => {
    const { exitCode, stderr } = await machine({ ldconfig: '', ...programs }).start([], DISPLAY);
    expect(stderr).toContain(`${packages}\n`);
    expect(exitCode).toBe(1);
  });
});

describe('repeating', () => {
  test('only a change of content installs or builds again', async () => {
    const { start, calls, checkout } = machine();
    await start();
    writeFiles(checkout, { 'package-lock.json': '{}', 'electron/main.ts': '' });
    expect((await start()).stderr).toBe('');
    rmSync(join(checkout, 'electron/main.ts'));
    await start();
    writeFiles(checkout, { 'package-lock.json': '{ }' });
    await start();
    expect(calls()).toEqual(['npm ci', 'bundle', 'bundle', 'npm ci', 'bundle']);
  });

  test('a failed npm ci stops the command and does not count as done', async () => {
    const { start, calls } = machine({ npm: 'echo npm >>"$CALLS"; mkdir -p node_modules; exit 1' });
    expect((await start()).exitCode).toBe(1);
    await start();
    expect(calls()).toEqual(['npm', 'npm']);
  });

  test('commands started together do each step once', async () => {
    const { start, calls } = machine();
    const results = await Promise.all([start(), start(), start()]);
    expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
    expect(calls()).toEqual(['npm ci', 'bundle']);
  });
});

describe('starting', () => {
  test("the command line gets the caller's arguments, folder, input and PATH, and keeps stdout and the exit code", async () => {
    const { start, home, bin } = machine();
    const env = { ...DISPLAY, INIT_CWD: home, EXIT_WITH: '7', PATH: `/a/node_modules/.bin:/b/node-gyp-bin:${bin}` };
    const { stdout, exitCode } = await start(['show', 'two words'], env, 'typed');
    expect(JSON.parse(stdout)).toEqual({ args: ['show', 'two words'], cwd: home, path: bin, input: 'typed' });
    expect(exitCode).toBe(7);
  });

  test('with a display Electron gets the checkout, and loses its sandbox only as root', async () => {
    const { start, programs, checkout } = machine({ ldconfig: LIBRARIES });
    writeFiles(checkout, { '.tools/electron/electron': '#!/bin/bash\necho "$ELECTRON_RUN_AS_NODE$*"' }, 0o755);
    expect((await start([], { ...DISPLAY, ELECTRON_RUN_AS_NODE: '1' })).stdout).toBe(checkout);
    programs({ id: ROOT });
    expect((await start([], DISPLAY)).stdout).toBe(`${checkout} --no-sandbox`);
  });

  test('a Mac needs no system package, and starts the Electron that its installer unpacked', async () => {
    const { start, checkout } = machine({ uname: 'echo Darwin', bwrap: null, 'notify-send': null });
    const binary = 'Electron.app/Contents/MacOS/Electron';
    const files = { 'path.txt': binary, [`dist/${binary}`]: '#!/bin/bash\necho "$AROMBA_ELECTRON"' };
    writeFiles(join(checkout, 'node_modules/electron'), files, 0o755);
    const { stdout, stderr } = await start();
    expect(stdout).toBe(join(checkout, 'node_modules/electron/dist', binary));
    expect(stderr).not.toContain('Missing');
  });
});
