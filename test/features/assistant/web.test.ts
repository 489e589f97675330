// Every connection here goes to a server of the test's own.

import { expect, onTestFinished, test } from 'vitest';
import { inWorker } from '../../../engine/effects/worker/in-worker.ts';
import { isPublic } from '../../../engine/features/assistant/address-check.ts';
import { hostsIn } from '../../../engine/features/assistant/facade/web.ts';
import { fetchPage } from '../../../engine/features/assistant/fetch-page.ts';
import { htmlAsText } from '../../../engine/platform/html-text.ts';
import { Db } from '../../../engine/store/db.ts';
import { databaseFile } from '../../../engine/store/open.ts';
import { site } from '../../runs/flow/support.ts';
import { openWorld } from '../../support/world.ts';
import { assistantWorld, use } from './support.ts';

test('only public addresses count as public', () => {
  const inner =
    '0.0.0.0 127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 224.0.0.1 255.255.255.255 198.18.0.1';
  const inner6 = ':: ::1 ::ffff:127.0.0.1 ::7f00:1 fe80::1 fec0::1 fd00::1 ff02::1 64:ff9b::a00:1 2002:a00:1::';
  expect(`${inner} ${inner6}`.split(' ').filter(isPublic)).toEqual([]);
  expect(['93.184.215.14', '::ffff:93.184.215.14', '2606:4700::1'].map(isPublic)).toEqual([true, true, true]);
});

test.each([
  ['See https://Docs.Example.org:8080/a/other.net?to=third.net.', ['docs.example.org']],
  ['Is (example.org) up, or bücher.example?', ['example.org', 'xn--bcher-kva.example']],
  ['Write to ann.lee@example.org about ~/notes/plan.md', []],
  ['Compare backup.sh, (README.md) and old.tar.zip.', []],
  ['Try https://brew.sh/, www.docs.rs and example.org/install.sh', ['brew.sh', 'www.docs.rs', 'example.org']],
])('the hosts that are named in "%s"', (text, hosts) => expect(hostsIn(text)).toEqual(hosts));

async function pages() {
  const heard = [];
  const url = await site(({ url: path }, response) => {
    heard.push(path);
    const to = {
      '/hop': '/page',
      '/loop': '/loop',
      '/named': `${url.replace('127.0.0.1', 'localhost')}/page`,
      '/file': 'file:///etc/hostname',
    }[path];
    if (to) response.writeHead(302, { location: to }).end();
    else if (path === '/page')
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end('<script>run()</script><p>Caf&eacute; <b>open</b></p>');
    else if (path === '/endless') response.writeHead(200, { 'content-type': 'text/plain' }).write('x'.repeat(3e6));
    else response.writeHead(path === '/zip' ? 200 : 404, { 'content-type': 'application/zip' }).end();
  });
  return { url, heard };
}

test('a page becomes text, within its limits, and each redirect is judged anew', async () => {
  const { url, heard } = await pages();
  const get = (path, terms) =>
    fetchPage(url + path, {
      signal: new AbortController().signal,
      mayReach: () => true,
      mayVisit: () => true,
      readHtml: (html) => htmlAsText(null, html),
      ...terms,
    });
  expect(await get('/hop')).toEqual({ text: 'Café open' });
  expect((await get('/endless')).text).toBe(`[Only the first 1 MB was read.]\n${'x'.repeat(1e6)}`);
  for (const [path, cause] of Object.entries({
    '/loop': 'more than 5 times',
    '/zip': 'not a page of text',
    '/gone': 'status 404',
    '/file': 'Only http and https',
  }))
    await expect(get(path)).rejects.toThrow(cause);

  heard.length = 0;
  expect((await get('/named', { mayVisit: (host) => host === '127.0.0.1' })).unasked.hostname).toBe('localhost');
  // The first address passes for a public one, and the one that the redirect's name has does not.
  await expect(get('/named', { mayReach: () => heard.length < 2 })).rejects.toThrow(
    'localhost is not a public address',
  );
  expect(heard).toEqual(['/named', '/named']);
});

test('a host that the user did not name is asked about, and no answer opens this machine', async () => {
  const [world, { url, heard }] = [await assistantWorld(), await pages()];
  const named = await world.say(
    `Read ${url}/page`,
    use('fetch_page', { url }),
    use('fetch_page', { url: url.replace('127.0.0.1', '0x7f.1') }),
    'No.',
  );
  expect(named.calls.map(({ result }) => result)).toEqual(
    Array(2).fill(expect.stringContaining('127.0.0.1 is not a public address')),
  );

  const other = { url: `${url.replace('127.0.0.1', 'localhost')}/page?secret` };
  const { card } = await world.tool('fetch_page', other);
  const { cards, calls } = await world.say(`/accept ${card}`, use('fetch_page', other), 'No.');
  expect(cards).toMatchObject([
    { title: 'Read pages of localhost', lines: [other.url, expect.any(String)], state: 'accepted' },
  ]);
  expect([calls[0].result, heard]).toEqual([expect.stringContaining('localhost is not a public address'), []]);
});

test('HTML becomes text on the worker thread', async () => {
  const { clock, home, own } = await openWorld();
  const db = new Db(databaseFile(own('data')));
  onTestFinished(() => db.connection.close());
  const host = { home, folders: { data: own('data') } };
  expect(await inWorker({ db, clock, host }, 'htmlAsText', '<p>Caf&eacute;</p>')).toBe('Café');
});
