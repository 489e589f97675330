// The browser's one way to the network. It looks each host up itself, so what it judges is what it connects to.

import { once } from 'node:events';
import { createServer, type OutgoingHttpHeaders, request } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { pipeline } from 'node:stream';
import type { MayReach } from '../address-check.ts';
import { judgedLookup, refuseLiteral, withoutBrackets } from '../address-check.ts';

/** Marks an answer that is the proxy's own. */
export const REFUSED = 'x-aromba-refused';

export interface ProxyRules {
  mayReach: MayReach;
  /** Judges a host, before even its name is looked up. */
  mayVisit(host: string): boolean;
  /** Hears why a host that may be visited was not reached. */
  onFailure(host: string, error: unknown): void;
}

export interface BrowserProxy {
  url: string;
  close(): void;
}

/** Trailers are not passed on, so none may be announced. */
function withoutTrailer({ trailer: _, ...headers }: OutgoingHttpHeaders): OutgoingHttpHeaders {
  return headers;
}

export async function startProxy({ mayReach, mayVisit, onFailure }: ProxyRules): Promise<BrowserProxy> {
  const lookup = judgedLookup(mayReach);
  const admits = (address: URL | null): address is URL => {
    if (address?.protocol !== 'http:' || !mayVisit(address.hostname)) return false;
    try {
      refuseLiteral(address.hostname, mayReach);
      return true;
    } catch (error) {
      onFailure(address.hostname, error);
      return false;
    }
  };
  const server = createServer((incoming, response) => {
    const refuse = (): void =>
      void (response.headersSent ? response.destroy() : response.writeHead(502, { [REFUSED]: '1' }).end());
    const address = URL.parse(incoming.url ?? '');
    if (!admits(address)) return refuse();
    const { 'proxy-connection': _, ...headers } = withoutTrailer(incoming.headers);
    const onward = request(address, { method: incoming.method, headers, agent: false, lookup }, (answer) => {
      try {
        response.writeHead(Math.max(200, answer.statusCode ?? 0), withoutTrailer(answer.headersDistinct));
      } catch (error) {
        // Node reads some headers that it will not write.
        onFailure(address.hostname, error);
        return void response.destroy();
      }
      // A page that breaks off reads so in the browser.
      pipeline(answer, response, () => onward.destroy());
    });
    onward.on('error', (error) => {
      onFailure(address.hostname, error);
      refuse();
    });
    response.on('close', () => onward.destroy());
    incoming.pipe(onward);
  });
  const tunnels = new Set<{ destroy(): void }>();
  server.on('connect', ({ url }, client, head) => {
    tunnels.add(client);
    client.on('error', () => client.destroy()).on('close', () => tunnels.delete(client));
    const address = URL.parse(`http://${url}`);
    if (!admits(address)) return void client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    const onward = connect(
      { host: withoutBrackets(address.hostname), port: Number(address.port || 80), lookup },
      () => {
        client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
        onward.write(head);
        client.pipe(onward).pipe(client);
      },
    );
    onward.on('error', (error) => {
      onFailure(address.hostname, error);
      client.destroy();
    });
    client.on('close', () => onward.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close();
      server.closeAllConnections();
      for (const tunnel of tunnels) tunnel.destroy();
    },
  };
}
