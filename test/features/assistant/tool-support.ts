import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const MCP_SERVER = [process.execPath, join(import.meta.dirname, '../../support/mcp-server.ts')];

/** Loopback addresses that a test lets pass for public ones. 127.0.0.1 stays private. */
export const PUBLIC = ['127.0.0.2', '127.0.0.3'];

/** `pages` has, by path, a page's HTML or a function that answers. `heard` gets each request as a line. */
export async function siteAt(address, pages, tls) {
  const heard = [];
  const server = (tls ? createSecureServer : createServer)({ ...tls }, async (request, response) => {
    const { pathname } = new URL(request.url, 'http://any');
    if (pathname !== '/favicon.ico') heard.push(`${request.method} ${request.url} ${await text(request)}`.trim());
    const page = pages[pathname];
    if (typeof page === 'function') page(request, response);
    else response.writeHead(page ? 200 : 404, { 'content-type': 'text/html' }).end(page);
  });
  server.on('upgrade', ({ url }, socket) => {
    heard.push(`SOCKET ${url}`);
    socket.destroy();
  });
  await once(server.listen(0, address), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `${tls ? 'https' : 'http'}://${address}:${server.address().port}`, heard, pages };
}

/** The ref of the first element whose line holds these words. */
export const refOf = (page, words) => /\[ref=(\w+)\]/.exec(page.split('\n').find((line) => line.includes(words)))[1];

/** For a test of more than ten turns, whose steps the review of memory would take. */
export function answerReviews({ model }) {
  model.aside = ({ raw }) => (raw.includes('You keep the long-term memory') ? '{"entries": []}' : undefined);
}
