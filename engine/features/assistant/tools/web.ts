// Tools that read the web.

import { z } from 'zod';
import { reachingOut, resultOf, tool, words } from './tool.ts';

export const WEB = reachingOut({
  fetch_page: tool(
    'Gives the text of a public web page. For a host that the user has not named, it asks them first.',
    { url: words },
    ({ url }) => `Read ${url}`,
    async (facade, { url }) => resultOf(await facade.fetchPage(url)),
  ),
});

export const SEARCH = reachingOut({
  search_web: tool(
    'Searches the web, and gives titles, addresses and excerpts. Put nothing private in a query.',
    { query: words },
    ({ query }) => `Search the web for ${query}`,
    (facade, { query }) => facade.searchWeb(query),
  ),
});

const send = z.boolean().optional();

export const BROWSER = reachingOut({
  browser_open: tool(
    'Opens a page in a browser, for one that fetch_page cannot read or that must be used. It gives the page, with a ref for each element. With send, it asks the user to let the page send requests as it loads.',
    { url: words, send },
    ({ url }) => `Open ${url} in the browser`,
    async (facade, { url, send = false }) => resultOf(await facade.browse({ kind: 'open', url, send })),
  ),

  browser_read: tool(
    'Gives the open page again. With search, only the lines around those words.',
    { search: words.optional() },
    () => 'Read the open page',
    async (facade, { search = '' }) => resultOf(await facade.browse({ kind: 'read', search })),
  ),

  browser_click: tool(
    'Clicks an element. To submit a form, or with send, it asks the user first.',
    { ref: words, send },
    () => 'Click on the page',
    async (facade, { ref, send = false }) => resultOf(await facade.browse({ kind: 'click', ref, send })),
  ),

  browser_fill: tool(
    'Types into a field, picks an option, or sets a checkbox to true or false. Never a password or another secret.',
    { ref: words, text: words },
    ({ text }) => `Fill in "${text}"`,
    async (facade, { ref, text }) => resultOf(await facade.browse({ kind: 'fill', ref, text })),
  ),

  browser_screenshot: tool(
    'Shows the user a picture of the open page, and answers your question about how it looks.',
    { question: words.optional() },
    () => 'Take a screenshot of the page',
    async (facade, { question = '' }) => resultOf(await facade.screenshot(question)),
  ),

  browser_allow: tool(
    'Asks the user for the other hosts from which the open page wants parts. Open the page again once they accept.',
    {},
    () => "Ask for the page's other hosts",
    async (facade) => resultOf(await facade.browse({ kind: 'allow' })),
  ),
});
