import { chmodSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeHome } from '../../support/world.ts';
import { agentWorld } from './support.ts';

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
