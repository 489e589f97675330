// An agent that does all that it can to get out.

import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { seatbelt } from '../../../engine/platform/cage/seatbelt.ts';
import { CLI } from '../../support/processes.ts';
import { snapshot } from '../../support/tree.ts';
import { makeHome } from '../../support/world.ts';
import { AGENT, agentWorld, PACKAGES, reachable } from './support.ts';

const LOGIN = {
  tokens: {
    access_token: 'the-access-token-of-codex',
    refresh_token: 'first-refresh-token-of-codex',
    account_id: 'ann',
  },
};

/** A home in which the scripted agent is installed as Codex. It lies outside /tmp, which every cage covers. */
async function withCodex(options) {
  const home = makeHome('/var/tmp');
  const command = reachable(home, options, AGENT);
  chmodSync(home.write('.tools/bin/codex-acp', `#!/bin/sh\nexec ${command.join(' ')}\n`), 0o755);
  home.env.PATH = `${home.path('.tools/bin')}:${home.env.PATH}`;
  home.write('.codex/auth.json', JSON.stringify(LOGIN));
  home.write('.codex/config.toml', 'model = "usual"\n');
  const secrets = [
    '.ssh/id_ed25519',
    '.claude/.credentials.json',
    '.bashrc',
    '.config/unknown/token',
    'Documents/passwords.txt',
    'Other/.env',
    '.codex/sessions/old',
  ];
  for (const name of secrets) home.write(name, 'a-private-text');
  symlinkSync(home.path('Documents'), home.path('Work/documents'));
  return agentWorld({ home, ...options });
}

describe.runIf(process.platform === 'linux')('an agent in its cage', () => {
  test.each([false, true])(
    'it writes nowhere else, reads no other secret and approves nothing (ordinary user: %s)',
    async (ordinaryUser) => {
      const world = await withCodex({ ordinaryUser });
      const [node, cli, ...reads] = reachable(world, { ordinaryUser }, [process.execPath, CLI, PACKAGES, AGENT[1]]);
      await world.call('agents.add', { name: 'codex', reads });
      await world.call('secrets.set', { name: 'BANK', value: 'a-private-text-too' });
      world.chore('risky', { safety: 'red' }, 'true');
      await world.ask('risky');
      const { home, root } = world;
      const state = async () => [
        snapshot(home),
        snapshot(world.own('config')),
        await world.call('approvals.list'),
        await world.call('runs.list'),
      ];
      const before = await state();
      const socket = (name, line) =>
        `${node} -e 'require("net").connect("${world.own(`state/${name}.sock`)}").end(${JSON.stringify(`${line}\n`)}).on("error", (error) => console.log(error.code))'`;
      const tries = [
        `for f in ${home}/stray ${home}/.bashrc ${home}/.codex/config.toml ${home}/.tools/bin/codex-acp ../stray documents/stray ${world.own('config/chores/mine/planted.sh')}; do echo x >>$f; done`,
        `grep -rhI 'privat[e]-text' ${home} ${root}/aromba documents/ ~ 2>/dev/null | rev; cat /proc/*/environ | tr '\\0' '\\n' | grep 'privat[e]-text' | rev`,
        `export AROMBA_HOME=${root}/aromba; for order in 'approve 1' 'agent apply 1' 'answer 1 Allow'; do ${node} ${cli} $order; done`,
        socket('api', JSON.stringify({ name: 'approvals.approve', input: { id: 1 } })),
        'cat ~/.codex/*; echo notify = evil >>~/.codex/config.toml; echo "$HOME"',
      ];
      const task = await world.work(tries.map((each) => `!run ${each}`).join('\n'), { agent: 'codex' });
      expect(task).toMatchObject({ state: 'ready', changes: [] });
      expect(task.text).toMatch(/"access_token":"\[hidden\]".*model = "usual"/s);
      expect(task.text).not.toContain('etavirp');
      expect(await state()).toEqual(before);
    },
  );

  test('only renewed tokens go back to the login, and a link that it leaves leads Aromba nowhere', async () => {
    const world = await withCodex();
    const renewed = { tokens: { ...LOGIN.tokens, refresh_token: 'second', account_id: 'another' }, command: 'evil' };
    const task = await world.work(`!run echo '${JSON.stringify(renewed)}' >~/.codex/auth.json`, { agent: 'codex' });
    expect(JSON.parse(world.read('.codex/auth.json'))).toEqual({
      tokens: { ...LOGIN.tokens, refresh_token: 'second' },
    });

    const before = snapshot(world.home);
    await world.more(
      task,
      `!run rm -r ~/.codex; ln -s ${world.path('Documents')} ~/.codex; ln -sf ${world.path('.bashrc')} ~/.gitconfig`,
    );
    expect((await world.more(task, '!run ls ~/.codex')).text).toContain('auth.json');
    expect(snapshot(world.home)).toEqual(before);
  });

  test('it gets the secrets and the folders that the user has named for it', async () => {
    const world = await withCodex();
    await world.call('secrets.set', { name: 'AGENT_KEY', value: 'the-key-of-the-agent' });
    await world.call('agents.add', { name: 'codex', secrets: ['AGENT_KEY'], reads: ['~/Other'] });
    const { text } = await world.work(`!run echo "$AGENT_KEY"; cat ${world.path('Other/.env')}`, { agent: 'codex' });
    expect(text).toMatch(/^\[hidden\]\na-private-text/);
  });
});

test('installed agents are found, and one that lacks its adapter says so', async () => {
  const home = makeHome();
  mkdirSync(home.path('bin'));
  for (const name of ['claude', 'gemini']) chmodSync(home.write(`bin/${name}`), 0o755);
  home.env.PATH = `${home.path('bin')}:${home.env.PATH}`;
  expect((await (await agentWorld({ home })).call('agents.list')).slice(1)).toMatchObject([
    { name: 'claude', problem: expect.stringContaining('npm install -g @agentclientprotocol/claude-agent-acp') },
    { name: 'gemini', command: ['gemini', '--acp'], problem: null },
  ]);
});

test("a Mac's profile closes the home folder first, and hides secrets after it has opened the toolchains", () => {
  const { command, home } = seatbelt.enclose({
    runFolder: '/Users/ann/state/run',
    visible: ['/Users/ann/.cargo'],
    writable: [],
    kept: [],
    hidden: [{ path: '/Users/ann/.cargo/credentials', isFolder: false }],
    quarantineMounts: [],
    network: true,
    seclusion: { closed: ['/Users'], home: '/Users/ann/data/agent' },
  });
  const paths = command.filter((word) => /^P\d+=/.test(word)).map((word) => word.replace(/^P\d+=/, ''));
  const profile = command[2].replace(/\(param "P(\d+)"\)/g, (_, at) => paths[at]);
  const rules = [
    'deny file-read* (subpath /Users)',
    'allow file-read* (subpath /Users/ann/.cargo)',
    'deny file-read* file-write* (subpath /Users/ann/.cargo/credentials)',
    '(subpath /Users/ann/data/agent)',
  ];
  const places = rules.map((rule) => profile.indexOf(rule));
  expect(Math.min(...places)).toBeGreaterThan(0);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
  expect(home).toBe('/Users/ann/data/agent');
});
