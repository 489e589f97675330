import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually } from '../../support/processes.ts';
import { assistantWorld, KEY } from './support.ts';
import { MCP_SERVER } from './tool-support.ts';

async function withServer(free = [], more = {}) {
  const world = await assistantWorld();
  await world.call('secrets.set', { name: 'NOTES_TOKEN', value: 'the-notes-token' });
  await world.call('secrets.set', { name: 'OTHER', value: 'another-secret' });
  await world.call('mcp.add', { name: 'notes', command: MCP_SERVER, ...more });
  await world.call('mcp.mark', { name: 'notes', tools: free, isFree: true });
  return world;
}

test("a tool is a card whatever its server's hints say, and is called once, when that is accepted", async () => {
  const world = await withServer();
  const { card } = await world.tool('mcp_notes_notes_write', { words: 'Milk' });
  expect(existsSync(world.path('mcp-calls'))).toBe(false);
  await world.restart();
  world.model.steps.push('It is noted.');
  const accepted = await world.call('cards.accept', { id: card });
  expect(accepted.card).toMatchObject({
    title: 'Use notes.write of notes',
    lines: ['"words": "Milk"', expect.any(String)],
  });
  expect((await world.call('chat.wait', { id: world.conversation })).messages.at(-1).text).toBe('It is noted.');
  expect(world.sent()).toContain('Written.');
  await expect(world.call('cards.accept', { id: card })).rejects.toThrow('has been accepted');
  expect(world.read('mcp-calls').trim().split('\n')).toHaveLength(1);
  expect(world.read('note')).toBe('Milk');
});

test('a marked tool runs at once, until its server changes it', async () => {
  const world = await withServer(['echo', 'fail']);
  expect((await world.tool('mcp_notes_echo', { words: 'Hello' })).result).toMatch(/^<data.*\nHello\n/);
  expect(await world.tool('mcp_notes_fail')).toMatchObject({
    failed: true,
    result: expect.stringContaining('No such note.'),
  });
  world.write('updated');
  const { tools } = await world.call('mcp.refresh', { name: 'notes' });
  expect(tools.filter(({ isFree }) => isFree).map(({ name }) => name)).toEqual(['fail']);
});

test('a server gets only the secrets that are named for it, and the model gets none', async () => {
  const world = await withServer(['environment'], { secrets: ['NOTES_TOKEN'] });
  const { result } = await world.tool('mcp_notes_environment');
  expect(result).toContain('"NOTES_TOKEN":"[hidden]"');
  for (const absent of ['OTHER', 'AROMBA', KEY]) expect(result).not.toContain(absent);
});

test('a server that crashes or floods is named, and starts again for the next call', async () => {
  const world = await withServer(['crash', 'flood', 'echo']);
  expect((await world.tool('mcp_notes_crash')).result).toMatch(/notes failed: it ended with code 3.*Out of ink/);
  expect((await world.tool('mcp_notes_flood')).result).toContain('a message of more than 10 MB');
  expect((await world.tool('mcp_notes_echo', { words: 'Back' })).result).toContain('Back');
});

test.runIf(process.platform === 'linux')('nothing that a server started outlives the engine', async () => {
  const world = await withServer(['linger']);
  const [pid] = /\d+/.exec((await world.tool('mcp_notes_linger')).result);
  const isAlive = () => existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  expect(isAlive()).toBe(true);
  await world.restart();
  await eventually(isAlive).toBe(false);
});

test.each([
  [{ command: ['no-such-program'] }, 'this machine has no no-such-program'],
  [{ command: ['sh', '-c', 'echo Usage: sh; exit 2'] }, 'ended with code 2, after printing: Usage: sh'],
  [{ command: MCP_SERVER, secrets: ['ABSENT'] }, 'needs the secret ABSENT'],
  [{ command: ['server', '--token=abcdef123456'] }, 'Store it as a secret'],
  [{ url: 'ftp://example.org' }, 'must start with http'],
  [{}, 'Give either'],
])('a server that cannot be used is not added: %j', async (address, said) => {
  const world = await assistantWorld();
  await expect(world.call('mcp.add', { name: 'notes', ...address })).rejects.toThrow(said);
  expect((await world.call('tools.status')).servers).toEqual([]);
});

test('a card lapses with its server', async () => {
  const world = await withServer();
  const { card } = await world.tool('mcp_notes_echo', { words: 'Hello' });
  await world.call('mcp.remove', { name: 'notes' });
  await world.call('mcp.add', { name: 'notes', command: [...MCP_SERVER, 'another'] });
  await expect(world.call('cards.accept', { id: card })).rejects.toThrow('has changed');
});

test('the user is told why an accepted call failed', async () => {
  const world = await withServer();
  const { card } = await world.tool('mcp_notes_fail');
  expect((await world.call('cards.accept', { id: card })).said).toContain('No such note.');
});

test('a card still waits if its server could not be started', async () => {
  const world = await withServer([], { secrets: ['NOTES_TOKEN'] });
  const { card } = await world.tool('mcp_notes_notes_write', { words: 'Milk' });
  await world.call('secrets.remove', { name: 'NOTES_TOKEN' });
  await expect(world.call('cards.accept', { id: card })).rejects.toThrow('needs the secret NOTES_TOKEN');
  await world.call('secrets.set', { name: 'NOTES_TOKEN', value: 'the-notes-token' });
  await world.call('cards.accept', { id: card });
  expect(world.read('note')).toBe('Milk');
});

test('a server that refuses a call goes on running, with all that it holds', async () => {
  const world = await withServer(['count', 'refuse']);
  await world.tool('mcp_notes_count');
  expect((await world.tool('mcp_notes_refuse')).failed).toBe(true);
  expect((await world.tool('mcp_notes_count')).result).toContain('Call 2');
});
