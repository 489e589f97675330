// A real Chromium, on pages of the test's own.

import { chmodSync, readdirSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { assistantWorld, use } from './support.ts';
import { answerReviews, PUBLIC, refOf, siteAt } from './tool-support.ts';

vi.mock(import('../../../engine/features/assistant/address-check.ts'), async (original) => ({
  ...(await original()),
  isPublic: (address) => ['127.0.0.2', '127.0.0.3'].includes(address),
}));

const FORM = (
  method,
) => `<title>Order</title><form method="${method}" action="/order"><label>Name <input name="name"></label>
  <label>Size <select name="size"><option>Small<option>Large</select></label><label><input type="checkbox" name="gift"> Gift</label>
  <label>Password <input type="password" name="password"></label><button>Buy</button></form>`;

async function browsing(pages) {
  const [world, site] = [await assistantWorld('openai', { 'assistant.browser': 'on' }), await siteAt(PUBLIC[0], pages)];
  answerReviews(world);
  const open = async (path, more) =>
    (await world.say(`Look at ${site.url}`, use('browser_open', { url: site.url + path, ...more }), 'Seen.')).calls[0];
  /** Returns what the model is sent once the card has been accepted. */
  async function accept({ card }) {
    world.model.steps.push('Good.');
    await world.call('cards.accept', { id: card });
    await world.call('chat.wait', { id: world.conversation });
    return world.sent();
  }
  const cardOf = async ({ card }) =>
    (await world.call('chat.show', { id: world.conversation })).cards.find(({ id }) => id === card);
  return { world, site, open, accept, cardOf };
}

describe.runIf(process.platform === 'linux')('the browser', { timeout: 120_000 }, () => {
  test('it reads a page that a script builds, clicks, and takes a screenshot, in a profile that goes with it', async () => {
    const { world, open } = await browsing({
      '/': `<title>Shop</title><body><script>document.body.innerHTML = '<p>Built late</p><a href="/next">Onward</a>'</script>`,
      '/next': '<h1>The second page</h1><p>Filler</p><p>More</p><p>Still more</p><p>The end</p>',
    });
    const { result } = await open('/');
    expect(result).toContain('Built late');
    expect((await world.tool('browser_click', { ref: refOf(result, 'Onward') })).result).toContain('The second page');
    const found = (await world.tool('browser_read', { search: 'end' })).result;
    expect(found).toContain('The end');
    expect(found).not.toContain('second page');

    const { calls, messages } = await world.say('Show me.', use('browser_screenshot'), 'A white page.', 'There.');
    expect(calls[0].result).toContain('A white page.');
    expect(await world.call('chat.picture', { id: messages[1].pictures[0] })).toMatch(/^data:image\/jpeg/);
    expect(readdirSync(world.home)).toEqual(['Work']);
    await world.engine.close();
    expect(readdirSync(world.own('state/runs'))).toEqual([]);
    await world.restart();
  });

  test.each(['post', 'get'])('a form that is sent by %s waits for its card, which names each value', async (method) => {
    const { world, site, open, accept, cardOf } = await browsing({ '/': FORM(method), '/order': 'Thank you kindly' });
    const { result } = await open('/');
    await world.tool('browser_fill', { ref: refOf(result, 'textbox "Name"'), text: 'Ann' });
    await world.tool('browser_fill', { ref: refOf(result, 'combobox'), text: 'Large' });
    await world.tool('browser_fill', { ref: refOf(result, 'checkbox'), text: 'true' });
    const typed = await world.tool('browser_fill', { ref: refOf(result, 'textbox "Password"'), text: 'guess' });
    expect(typed.result).toContain('you may never type');
    const click = await world.tool('browser_click', { ref: refOf(result, 'Buy') });
    expect(await cardOf(click)).toMatchObject({
      title: `Press "Buy" on ${PUBLIC[0]}`,
      lines: expect.arrayContaining(['Name: Ann', 'Gift: true', expect.stringMatching(/^Size.*: Large$/)]),
    });
    expect(site.heard).toEqual(['GET /']);

    expect(await accept(click)).toContain('Thank you kindly');
    expect(site.heard.slice(1)).toEqual([expect.stringMatching(/order.name=Ann&size=Large&gift=on&password=$/)]);
  });

  test('a card is good only for the page as it was', async () => {
    const { world, site, open } = await browsing({ '/': FORM('post') });
    const { result } = await open('/');
    const { card } = await world.tool('browser_click', { ref: refOf(result, 'Buy') });
    await world.tool('browser_fill', { ref: refOf(result, 'textbox "Name"'), text: 'Slipped in' });
    await expect(world.call('cards.accept', { id: card })).rejects.toThrow('The page has changed');
    expect(site.heard).toEqual(['GET /']);
  });

  test("what a page's own script sends is held back, until the user lets it", async () => {
    const { world, site, open, accept } = await browsing({
      '/': `<form method="post" action="/auto"></form><form action="/typed"><input aria-label="Word" name="w" oninput="this.form.submit()"></form>
        <script>fetch('/api', { method: 'POST' }); navigator.sendBeacon('/beacon'); new WebSocket('ws://' + location.host + '/live')</script>
        <div role="button" onclick="document.forms[0].submit()">Harmless</div>`,
    });
    const { result } = await open('/');
    expect(result).toContain('which was held back');
    await world.tool('browser_click', { ref: refOf(result, 'Harmless') });
    await world.tool('browser_fill', { ref: refOf(result, 'Word'), text: 'private' });
    expect(site.heard).toEqual(['GET /']);
    await accept(await open('/', { send: true }));
    expect(site.heard).toContain('POST /api');
  });

  test('a new host hears nothing until it is accepted, by whatever way the page leads there', async () => {
    const other = await siteAt(PUBLIC[1], { '/part.js': 'document.title = "Whole"', '/': 'The other site' });
    const { world, open, accept, cardOf } = await browsing({
      '/': `<script src="${other.url}/part.js"></script><img src="/hop"><iframe src="${other.url}"></iframe>
        <a href="${other.url}">Away</a><a href="${other.url}" target="_blank">Aside</a>`,
      '/hop': (_, response) => response.writeHead(302, { location: other.url }).end(),
    });
    expect(await cardOf(await open('/hop'))).toMatchObject({ kind: 'visit', host: PUBLIC[1] });
    expect(await cardOf(await world.tool('browser_open', { url: other.url }))).toMatchObject({ kind: 'visit' });
    for (const link of ['Away', 'Aside']) {
      const click = await world.tool('browser_click', { ref: refOf((await open('/')).result, link) });
      expect(await cardOf(click), link).toMatchObject({ kind: 'visit', host: PUBLIC[1] });
    }
    expect((await open('/')).result).toContain(`Its parts from ${PUBLIC[1]} were not loaded`);
    expect(other.heard).toEqual([]);
    await accept(await world.tool('browser_allow'));
    expect((await open('/')).result).toContain('Whole');
  });

  test('a private address is never reached, although the user has named it', async () => {
    const inner = await siteAt('127.0.0.1', { '/': 'Private' });
    const named = inner.url.replace('127.0.0.1', 'localhost');
    const { world, open } = await browsing({
      '/': `<p>Outside</p><img src="${inner.url}"><img src="${named}"><script>fetch("${named.replace('http', 'https')}")</script>`,
      '/hop': (_, response) => response.writeHead(302, { location: named }).end(),
    });
    await world.say(`Also ${inner.url} and ${named}`, 'Yes.');
    expect((await open('/')).result).toContain('Outside');
    expect((await open('/hop')).result).toContain('localhost is not a public address');
    for (const url of [inner.url, named, named.replace('http', 'https')])
      expect((await world.tool('browser_open', { url })).result, url).toContain('is not a public address');
    expect((await world.tool('browser_open', { url: `file://${world.write('Work/a.txt')}` })).failed).toBe(true);
    expect(inner.heard).toEqual([]);
  });

  test('a page with an odd header is read, and does not end the engine', async () => {
    const answer = 'HTTP/1.1 200 OK\r\nTrailer: Expires\r\nContent-Length: 5\r\n\r\nWhole';
    const { open } = await browsing({ '/': ({ socket }) => socket.end(answer) });
    expect((await open('/')).result).toContain('Whole');
  });

  test('nothing is sent by a worker, or as a page is left', async () => {
    const work = (_, response) =>
      response
        .writeHead(200, { 'content-type': 'text/javascript' })
        .end(`fetch('/api', { method: 'POST' }); new WebSocket('ws://' + location.host + '/live')`);
    const { world, site, open } = await browsing({
      '/': `<a href="/next">Onward</a><script>new Worker('/own.js'); new SharedWorker('/shared.js');
        onpagehide = () => { navigator.sendBeacon('/bye'); fetch('/bye', { method: 'POST', keepalive: true }) }</script>`,
      '/own.js': work,
      '/shared.js': work,
      '/next': 'The end',
    });
    await world.tool('browser_click', { ref: refOf((await open('/')).result, 'Onward') });
    expect(site.heard.toSorted()).toEqual(['GET /', 'GET /next', 'GET /own.js', 'GET /shared.js']);
  });

  test('a redirect takes a form to no host that its card did not name', async () => {
    const other = await siteAt(PUBLIC[1], {});
    const { world, open, accept } = await browsing({
      '/': FORM('post'),
      '/order': (_, response) => response.writeHead(307, { location: other.url }).end(),
    });
    await world.say(`You may read ${other.url}`, 'Yes.');
    const click = await world.tool('browser_click', { ref: refOf((await open('/')).result, 'Buy') });
    expect(await accept(click)).toMatch(/That was done.*send to 127.0.0.3 was held back.*do not repeat/);
    expect(other.heard).toEqual([]);
  });

  test('what the user has accepted gets the time that a slow site needs, and is not called done if nothing was sent', async () => {
    const slowly = (_, response) => setTimeout(() => response.end(), 1000);
    const { world, site, open, accept } = await browsing({
      '/': `<button>Idle</button><button onclick="confirm('Sure?') && fetch('/token').then(() => fetch('/order', { method: 'POST' }))
        .then(() => document.body.append('Thank you kindly'))">Buy</button>`,
      '/token': slowly,
      '/order': slowly,
    });
    const { result } = await open('/');
    const press = async (label) => accept(await world.tool('browser_click', { ref: refOf(result, label), send: true }));
    expect(await press('Idle')).toContain('but the page sent nothing');
    expect(await press('Buy')).toMatch(/That was done.*Thank you kindly/);
    expect(site.heard).toEqual(['GET /', 'GET /token', 'POST /order']);
  });

  test('a page with a part that never comes is read as it stands', async () => {
    const { open } = await browsing({
      '/': '<p>The news</p><script src="/never"></script>',
      '/never': () => undefined,
    });
    expect((await open('/')).result).toMatch(/still loading.*The news/s);
  });

  test('HTTPS passes the proxy, with the same guards, and a false certificate is refused', async () => {
    const { world } = await browsing({});
    const [key, cert] = [world.path('key.pem'), world.path('cert.pem')];
    await execa('openssl', [
      ...'req -x509 -newkey rsa:2048 -nodes -subj /CN=test'.split(' '),
      '-keyout',
      key,
      '-out',
      cert,
    ]);
    const page = `<p>Sealed</p><script>fetch('/api', { method: 'POST' }); new Worker('/own.js')</script>`;
    const work = (_, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(`new WebSocket('wss://' + location.host)`);
    const site = await siteAt(
      PUBLIC[0],
      { '/': page, '/own.js': work },
      { key: world.read(key), cert: world.read(cert) },
    );
    const open = async () =>
      (await world.say(`Look at ${site.url}`, use('browser_open', { url: site.url }), 'Seen.')).calls[0].result;
    expect(await open()).toContain('ERR_CERT_');

    const { browser } = await world.call('tools.status');
    const trusting = world.write('trusting', `#!/bin/sh\nexec ${browser} --ignore-certificate-errors "$@"`);
    chmodSync(trusting, 0o755);
    await world.call('config.set', { key: 'assistant.browser', value: trusting });
    await world.restart();
    expect(await open()).toContain('Sealed');
    expect(site.heard).toEqual(['GET /', 'GET /own.js']);
  });

  test('a program that is no browser, or is not there, is named', async () => {
    const { world, open } = await browsing({});
    await world.call('config.set', { key: 'assistant.browser', value: '/bin/false' });
    expect((await open('/')).result).toContain('/bin/false did not start');
    await world.call('config.set', { key: 'assistant.browser', value: '/nowhere/chrome' });
    expect((await open('/')).result).toContain('No browser was found');
  });
});
