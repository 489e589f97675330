// The protocol's own reference servers.

import { execa } from 'execa';
import { expect, test } from 'vitest';
import { assistantWorld } from '../features/assistant/support.ts';
import { freePort } from '../support/free-port.ts';
import { eventually } from '../support/processes.ts';

const server = (name) => [
  process.execPath,
  `${process.env.AROMBA_PEERS}/mcp-${name}/node_modules/@modelcontextprotocol/server-${name}/dist/index.js`,
];

test('the filesystem server reads at once where it is marked, and writes only by a card', async () => {
  const world = await assistantWorld();
  const file = world.write('Work/notes.txt', 'First');
  await world.call('mcp.add', { name: 'files', command: [...server('filesystem'), world.path('Work')] });
  await world.call('mcp.mark', { name: 'files', tools: ['read_text_file'], isFree: true });
  expect((await world.tool('mcp_files_read_text_file', { path: file })).result).toContain('First');
  expect((await world.tool('mcp_files_read_text_file', { path: `${file}.absent` })).failed).toBe(true);
  expect((await world.tool('mcp_files_list_directory', { path: world.path('Work') })).card).toBeDefined();
  const { card } = await world.tool('mcp_files_write_file', { path: file, content: 'Second' });
  expect(world.read(file)).toBe('First');
  world.model.steps.push('Written.');
  await world.call('cards.accept', { id: card });
  expect(world.read(file)).toBe('Second');
});

test.each(['stdio', 'HTTP'])('the server with everything answers over %s', async (way) => {
  const world = await assistantWorld();
  const [node, script] = server('everything');
  let address = { command: [node, script] };
  if (way === 'HTTP') {
    const port = await freePort();
    // It has no setting for the address that it listens on.
    const loopback = `import { Server } from 'node:net'; const { listen } = Server.prototype;
      Server.prototype.listen = function (port, ready) { return listen.call(this, port, '127.0.0.1', ready); };`;
    const preload = `--import=data:text/javascript,${encodeURIComponent(loopback)}`;
    const options = { env: { HOME: world.home, PORT: String(port) }, extendEnv: false, reject: false };
    const running = execa(node, [preload, script, 'streamableHttp'], options);
    world.cleanUps.push(() => running.kill());
    address = { url: `http://127.0.0.1:${port}/mcp` };
    await eventually(() => fetch(address.url).then(Boolean, () => false)).toBe(true);
  }
  const { tools } = await world.call('mcp.add', { name: 'all', ...address });
  await world.call('mcp.mark', { name: 'all', tools: tools.map(({ name }) => name), isFree: true });
  expect((await world.tool('mcp_all_get-sum', { a: 2, b: 3 })).result).toContain('5');
  expect((await world.tool('mcp_all_get-tiny-image')).result).toContain('"image" was left out');
});
