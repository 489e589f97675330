import { chmodSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeHome } from '../../support/world.ts';
import { AGENT, agentWorld, PACKAGES } from './support.ts';

test.runIf(process.platform === 'linux')(
  'a folder on the PATH opens its programs and their libraries, and nothing else beside it',
  async () => {
    const home = makeHome('/var/tmp');
    const program = (path, script) => chmodSync(home.write(path, `#!/bin/sh\n${script}\n`), 0o755);
    const folders = ['Documents', '.fly', '.dotfiles', 'Projects/other'];
    for (const [at, folder] of folders.entries()) {
      program(`${folder}/bin/tool${at}`, `cat ${home.path(folder)}/lib/part`);
      home.write(`${folder}/lib/part`, `part${at} `);
      home.write(`${folder}/config.yml`, 'a-private-text');
    }
    program('.pyenv/shims/shimmed', `exec ${home.path('.pyenv/versions/3/real')}`);
    program('.pyenv/versions/3/real', 'printf "shimmed "');
    program('.vendor/releases/2/linked', 'printf linked');
    home.write('.vendor/bin/other');
    symlinkSync('../releases/2/linked', home.path('.vendor/bin/linked'));
    const added = [...folders.map((folder) => `${folder}/bin`), '.pyenv/shims', '.vendor/bin'];
    home.env.PATH = [...added.map((folder) => home.path(folder)), home.env.PATH].join(':');
    const world = await agentWorld({ home });
    const { text } = await world.work(
      `!run tool0; tool1; tool2; tool3; shimmed; linked; grep -rl 'privat[e]-text' ${world.home} 2>/dev/null`,
    );
    expect(text).toBe('part0 part1 part2 part3 shimmed linked\nDone after prompt 1.');
  },
);

test.runIf(process.platform === 'linux').each(['envs/one/bin/agent', 'Documents/link'])(
  'an agent that is named as ~/%s gets its libraries, and nothing else beside it',
  async (name) => {
    const home = makeHome('/var/tmp');
    const library = home.write('envs/one/lib/start', `exec ${AGENT.join(' ')}`);
    chmodSync(home.write('envs/one/bin/agent', `#!/bin/sh\n. ${library}\n`), 0o755);
    for (const path of ['envs/one/config.yml', 'Documents/notes']) home.write(path, 'a-private-text');
    symlinkSync(home.path('envs/one/bin/agent'), home.path('Documents/link'));
    const world = await agentWorld({ home, setup: { command: [home.path(name)], reads: [PACKAGES, AGENT[1]] } });
    const task = await world.work(`!run grep -rl 'privat[e]-text' ${world.home} 2>/dev/null`);
    expect(task).toMatchObject({ state: 'ready', text: 'Done after prompt 1.' });
  },
);
