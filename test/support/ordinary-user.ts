// Root ignores permissions, so where root starts the tests this runs an engine as a real user who is in two groups.
// The test itself stays root, and can set out files of other owners. The engine shows no notifications.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { appRoot } from '../../engine/platform/host/app.ts';

export const IS_ROOT = process.getuid() === 0;
const USER = { uid: 61_234, gid: 61_234, secondGroup: 61_235 };

/** A group that the engine's user is in, but that is not their first; undefined if they have none. */
export const SECOND_GROUP = IS_ROOT ? USER.secondGroup : process.getgroups().find((id) => id !== process.getgid());
/** An owner whose files stay as they are when the user is given the test's others. Only root can give it a file. */
export const STRANGER = 61_236;

/** Gives the user what root has made. Other files are not touched, so their ctime stays. */
export function handOver({ root }) {
  const give = (test, program, id) => [...test, '-execdir', program, '-h', String(id), '{}', '+'];
  for (const action of [give(['-uid', '0'], 'chown', USER.uid), give(['-gid', '0'], 'chgrp', USER.gid)])
    execFileSync('find', [root, '-ignore_readdir_race', '-xdev', ...action], {
      env: { PATH: '/usr/bin:/bin' },
    });
}

/** Where the user's engine finds a file of the checkout or of Node. */
export const mountedFor = ({ root }, path) =>
  path === process.execPath ? `${root}/node/bin/node` : path.replace(appRoot, `${root}/app`);

/** Stands in for `openEngine`. Mounts must be made before it is called. */
export async function openAsOrdinaryUser(home, clock, machine, os) {
  // The checkout and Node may lie where only root can go, so the user gets them through mounts of their own.
  for (const name of ['app', 'node']) mkdirSync(`${home.root}/${name}`, { recursive: true });
  handOver(home);
  const script = `mount --bind "$0" app && mount --bind "$1" node &&
    exec setpriv --reuid=${USER.uid} --regid=${USER.gid} --groups=${USER.secondGroup} node/bin/node app/test/support/ordinary-engine.ts`;
  const child = spawn('unshare', ['--mount', 'sh', '-c', script, appRoot, resolve(process.execPath, '../..')], {
    cwd: home.root,
    // A Node from conda looks for OpenSSL's settings where it was installed, and ends if it may not look there.
    env: { PATH: '/usr/bin:/bin', TZ: process.env.TZ, OPENSSL_CONF: '/dev/null' },
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  const exited = once(child, 'exit');
  const waiting = new Map();
  child.on('message', ({ id, value, error }) =>
    error ? waiting.get(id).reject(new Error(error)) : waiting.get(id).resolve(value),
  );
  child.on('exit', (code) => {
    for (const { reject } of waiting.values()) reject(new Error(`The user's engine ended with code ${code}`));
  });
  const request = (method, ...args) => {
    const [id, answer] = [waiting.size, Promise.withResolvers()];
    waiting.set(id, answer);
    child.send({ id, method, args, clock: clock.state, machine: machine.state });
    return answer.promise;
  };
  // While a run or a task is going, its files come and go, and are the user's already.
  const afterHandOver = (method, ...args) => {
    if (!args[0]?.endsWith('.wait')) handOver(home);
    return request(method, ...args);
  };
  await request('open', home.env, os ?? 'linux');
  return {
    send: (name, input) => afterHandOver('send', name, input),
    tick: () => afterHandOver('tick'),
    idle: () => request('idle'),
    async close() {
      if (!child.connected) return;
      await request('close');
      child.disconnect();
      await exited;
    },
  };
}
