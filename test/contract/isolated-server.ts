// Starts a real server with a cleared environment, in a network namespace that has only loopback.
// The test reaches it through a socket file.

import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { execa } from 'execa';

/** Runs in the namespace: it starts the server, and passes the socket file's connections to its port. */
const INSIDE = `
const [socket, port, program, ...words] = process.argv.slice(1);
const net = require('node:net');
net.createServer((client) => {
  const server = net.connect(Number(port), '127.0.0.1');
  client.on('error', () => server.destroy()).pipe(server).on('error', () => client.destroy()).pipe(client);
}).listen(socket);
require('node:child_process').spawn(program, words, { stdio: 'ignore' }).on('exit', (code) => process.exit(code));
`;

/** Returns the server's origin. */
export async function startIsolated(home, { port, command, env = {} }) {
  const socket = `${home.root}/server.sock`;
  const cage = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--bind', home.root, home.root];
  const apart = ['--unshare-net', '--unshare-pid', '--die-with-parent', '--clearenv'];
  const variables = Object.entries({ HOME: home.root, TMPDIR: home.root, ...env }).flatMap((pair) => [
    '--setenv',
    ...pair,
  ]);
  const inside = [process.execPath, '-e', INSIDE, socket, String(port), ...command];
  const server = execa('bwrap', [...cage, ...apart, ...variables, ...inside], { stderr: 'inherit' });
  const ended = Promise.allSettled([server]);
  // A connection that fails on one side is ended on the other, where the client reports it.
  const relay = createServer((client) => {
    const inner = connect(socket);
    client.on('error', () => inner.destroy());
    inner.on('error', () => client.destroy());
    client.pipe(inner).pipe(client);
  }).listen(0, '127.0.0.1');
  home.cleanUps.push(() => relay.close() && server.kill() && ended);
  await once(relay, 'listening');
  return `http://127.0.0.1:${relay.address().port}`;
}
