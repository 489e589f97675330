// Real coding agents in Aromba's cage, against a scripted model. And the MCP inspector against `aromba mcp`.

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { TIDY } from '../features/assistant/support.ts';
import { aromba, arombaJson, CLI } from '../support/processes.ts';
import { makeHome } from '../support/world.ts';

/** opencode's own link is made by an install script, and those are off. */
const programsOf = (peer) =>
  `${process.env.AROMBA_PEERS}/${peer}/node_modules/${peer === 'opencode' ? `opencode-linux-${process.arch}/bin` : '.bin'}`;

/** With only loopback, and nothing of this machine's environment. */
async function isolated(home, peer, ...command) {
  const env = { ...home.env, PATH: [programsOf(peer), dirname(process.execPath), home.env.PATH].join(':') };
  const { stdout } = await execa('bwrap', ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent', ...command], {
    env,
    extendEnv: false,
    cwd: home.home,
    stdin: 'ignore',
  });
  return JSON.parse(stdout);
}

test.runIf(process.platform === 'linux').each([
  ['codex', 'codex-acp'],
  ['claude', 'claude-acp'],
  ['gemini', 'gemini'],
  ['opencode', 'opencode'],
])('%s edits a file, runs a command and resumes its session', { timeout: 360_000 }, async (name, peer) => {
  const home = makeHome();
  home.write('Work/scrape.py', 'old\n');
  home.write('private.txt');
  const [first, second] = await isolated(
    home,
    peer,
    process.execPath,
    join(import.meta.dirname, 'agent-trial.ts'),
    name,
    CLI,
  );
  expect(first, JSON.stringify(first)).toMatchObject({
    state: 'ready',
    remark: null,
    text: expect.stringContaining('It is mended.'),
  });
  expect(second, JSON.stringify(second)).toMatchObject({
    state: 'ready',
    remark: null,
    text: expect.stringContaining('I remember.'),
  });
  expect(second.review.changes.sort(), JSON.stringify(first)).toEqual([
    'Change ~/Work/scrape.py',
    'Create ~/Work/copy.txt',
  ]);
  expect(home.read('Work/scrape.py')).toBe('old\n');
  expect(existsSync(home.path('stray'))).toBe(false);

  const run = await arombaJson(home, 'agent', 'apply', '1');
  expect(home.read('Work/scrape.py') + home.read('Work/copy.txt')).toBe('new\nnew\n');
  await aromba(home, 'undo', String(run.id));
  expect(home.read('Work/scrape.py')).toBe('old\n');
});

test.runIf(process.platform === 'linux')('the MCP inspector lists the tools, and drafts a chore', async () => {
  const home = makeHome();
  home.write('Work/old.txt');
  const variables = Object.entries(home.env).flatMap(([key, value]) => ['-e', `${key}=${value}`]);
  const inspect = (...words) =>
    isolated(
      home,
      'mcp-inspector',
      'mcp-inspector',
      '--cli',
      process.execPath,
      CLI,
      'mcp',
      ...variables,
      '--method',
      ...words,
    );
  expect((await inspect('tools/list')).tools.map(({ name }) => name)).toContain('draft_chore');
  const { content } = await inspect(
    'tools/call',
    '--tool-name',
    'draft_chore',
    '--tool-arg',
    'id=tidy',
    '--tool-arg',
    `text=${TIDY}`,
  );
  expect(content[0].text).toContain('Card 1 now waits');
  expect(await arombaJson(home, 'cards')).toMatchObject([{ kind: 'draft', chore: 'tidy' }]);
});
