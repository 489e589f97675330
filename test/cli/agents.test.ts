import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createMCPClient } from '@ai-sdk/mcp';
import { StdioMCPTransport } from '@ai-sdk/mcp/mcp-stdio';
import { describe, expect, test } from 'vitest';
import { AGENT } from '../features/agents/support.ts';
import { TIDY } from '../features/assistant/support.ts';
import { aromba, arombaJson, CLI, eventually, markedSleep, serve } from '../support/processes.ts';
import { makeHome } from '../support/world.ts';

async function homeWithAgent() {
  const home = makeHome();
  await aromba(home, 'agent', 'add', 'scripted', '--', ...AGENT);
  return home;
}

const start = async (home, task, ...options) =>
  JSON.parse(
    (await aromba(home, 'agent', 'start', 'scripted', '--dir', 'Work', '--json', ...options, '--', task)).stdout,
  );

describe.runIf(process.platform === 'linux')('aromba agent', () => {
  test('with no app running, a task is started, shown, applied and undone', async () => {
    const home = await homeWithAgent();
    home.write('Work/a.txt', 'old\n');
    const task = await start(home, '!ask echo new >a.txt; mkdir .husky; touch .husky/pre-push', '--wait', '--unasked');
    expect(task).toMatchObject({ id: 1, state: 'ready', text: 'Done after prompt 1.', changes: expect.any(Array) });
    expect((await aromba(home, 'agent', 'show', '1')).stdout).toMatch(
      /\| -old\n {2}\| \+new.*Beware: It changes a git hook.*agent apply 1/s,
    );
    expect((await aromba(home, 'agent', 'apply', '1')).exitCode).toBe(3);
    expect(home.read('Work/a.txt')).toBe('old\n');
    const run = await arombaJson(home, 'agent', 'apply', '1', '--yes');
    expect(home.read('Work/a.txt')).toBe('new\n');
    await aromba(home, 'undo', String(run.id));
    expect(home.read('Work/a.txt')).toBe('old\n');
    expect((await aromba(home, 'agent', 'list')).stdout).toMatch(/1 +scripted +Applied/);
  });

  test.each(['SIGKILL', 'SIGTERM'])(
    'after a %s of the engine in mid-task, the agent goes on with its session and its stage',
    async (signal) => {
      const home = await homeWithAgent();
      const { command, alive } = markedSleep();
      const first = await serve(home);
      await start(home, `!once echo before >log; setsid ${command} >/dev/null 2>&1 &\n!run echo after >>log`);
      await eventually(alive).toBe(1);
      first.kill(signal);
      await first.ended;
      await eventually(alive).toBe(0);
      expect((await arombaJson(home, 'agent', 'show', '1')).state).toBe('queued');
      expect(existsSync(home.path('Work/log'))).toBe(false);

      await serve(home);
      await eventually(async () => (await arombaJson(home, 'agent', 'show', '1')).state).toBe('ready');
      expect((await arombaJson(home, 'agent', 'show', '1')).text).toBe('Done after prompt 2.');
      await aromba(home, 'agent', 'apply', '1');
      expect(home.read('Work/log')).toBe(signal === 'SIGKILL' ? 'before\nafter\n' : 'before\n');
    },
  );
});

test('an MCP client drafts a chore with no model set, and only the user can keep it', async () => {
  const home = makeHome();
  home.write('Work/old.txt');
  const transport = new StdioMCPTransport({ command: process.execPath, args: [CLI, 'mcp'], env: home.env });
  const client = await createMCPClient({ transport, clientName: 'Editor' });
  home.cleanUps.push(() => client.close());
  const call = (name, input = {}) => client.callTool({ name, arguments: input });
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['read_manual', 'draft_rule', 'draft_chore', 'propose_run']));
  expect(names.filter((name) => !/^(list|read|search|check|preview|draft|propose)_/.test(name))).toEqual([]);
  for (const name of ['shell', 'remember', 'cards.accept', 'more_tools'])
    expect((await call(name, { id: 1 })).isError, name).toBe(true);

  expect((await call('draft_chore', { id: 'tidy', text: TIDY })).content[0].text).toMatch(
    /Card 1 now waits.*old\.txt/s,
  );
  expect(existsSync(home.own('config/chores/mine/tidy.sh'))).toBe(false);
  await serve(home);
  expect((await aromba(home, 'cards')).stdout).toMatch(
    /Card 1: A new chore: Tidy work\n {2}From the MCP client Editor/,
  );
  await aromba(home, 'chore', 'keep', 'tidy');
  expect((await call('read_chore', { id: 'tidy' })).content[0].text).toContain('"safety":"red"');
});

test('a card names a client that introduces itself with each request', async () => {
  const home = makeHome();
  const server = spawn(process.execPath, [CLI, 'mcp'], { env: home.env });
  home.cleanUps.push(() => server.kill());
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': { name: 'Editor', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const params = { name: 'draft_chore', arguments: { id: 'tidy', text: TIDY }, _meta };
  server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`);
  await once(server.stdout, 'data');
  server.stdin.end();
  await once(server, 'exit');
  expect((await aromba(home, 'cards')).stdout).toContain('From the MCP client Editor');
});
