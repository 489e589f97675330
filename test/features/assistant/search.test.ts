import { expect, test } from 'vitest';
import { makeHome } from '../../support/world.ts';
import { assistantWorld } from './support.ts';
import { siteAt } from './tool-support.ts';

const KEY = 'BSA-the-search-key-01234';
const FOUND = { title: 'Teapots', url: 'https://example.org/tea' };

const json = (response, status, value) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
const queryOf = ({ url }) => new URL(url, 'http://any').searchParams;

async function braveWorld() {
  const site = await siteAt('127.0.0.1', {
    '/res/v1/web/search'(request, response) {
      const query = queryOf(request).get('q');
      if (request.headers['x-subscription-token'] !== KEY)
        json(response, 422, { type: 'ErrorResponse', error: { code: 'SUBSCRIPTION_TOKEN_INVALID' } });
      else if (query === 'often') json(response, 429, { type: 'ErrorResponse', error: { code: 'RATE_LIMITED' } });
      else if (query === 'moved') response.writeHead(302, { location: '/elsewhere' }).end();
      else
        json(response, 200, {
          type: 'search',
          ...(query !== 'nothing' && { web: { results: [{ ...FOUND, description: query }] } }),
        });
    },
  });
  const home = makeHome();
  home.env.AROMBA_BRAVE_API = site.url;
  const world = await assistantWorld('openai', { 'assistant.search': 'Brave' }, { home });
  return { world, site, search: async (query) => (await world.tool('search_web', { query })).result };
}

test('Brave gets the query as text, and the key, which the model never sees', async () => {
  const { world, site, search } = await braveWorld();
  expect(await search('tea')).toContain('Brave needs a key');
  await world.call('tools.searchKey', { key: 'a-wrong-key' });
  expect(await search('tea')).toContain('Brave refused the key');
  await world.call('tools.searchKey', { key: ` ${KEY}\n` });
  expect(await search('tea & café #1')).toContain('Teapots\nhttps://example.org/tea\ntea & café #1');
  expect(await search('nothing')).toContain('Nothing was found.');
  expect(await search('often')).toContain('rate limit');
  expect(await search('moved')).toContain('status 302');
  expect(await search('word '.repeat(51))).toContain('1 to 50 words');
  expect(site.heard.join()).not.toContain('elsewhere');
  expect(world.model.requests.map(({ raw }) => raw).join()).not.toContain(KEY);
});

test.each([
  [
    'results',
    (response) => json(response, 200, { results: [{ ...FOUND, content: 'Brown.' }] }),
    'https://example.org/tea\nBrown.',
  ],
  ['JSON switched off', (response) => response.writeHead(403).end(), 'add "json" to search.formats'],
  [
    'failed engines',
    (response) => json(response, 200, { results: [], unresponsive_engines: [['bing', 'timeout']] }),
    'could not search',
  ],
  ['a web page', (response) => response.end('<html>'), 'no list of results'],
])('a SearXNG server with %s', async (_, answer, said) => {
  const { url } = await siteAt('127.0.0.1', {
    '/searx/search': (request, response) =>
      queryOf(request).get('format') === 'json' ? answer(response) : response.writeHead(400).end(),
  });
  const world = await assistantWorld('openai', { 'assistant.search': `${url}/searx/` });
  expect((await world.tool('search_web', { query: 'tea' })).result).toContain(said);
});

test('no tool that needs setting up is there at first', async () => {
  const world = await assistantWorld();
  for (const name of ['search_web', 'browser_open', 'edit_file', 'change_files', 'show_page'])
    expect((await world.tool(name, {})).result).toContain(`There is no tool "${name}"`);
  await expect(world.call('config.set', { key: 'assistant.search', value: 'bing' })).rejects.toThrow('SearXNG');
});
