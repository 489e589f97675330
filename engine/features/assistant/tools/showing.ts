import { resultOf, tool, words } from './tool.ts';

export const SHOWING = {
  show_page: tool(
    "Shows a result, such as a table or a chart, as an HTML page. The same name updates it. It may have inline CSS and SVG, but no script, link or outside picture. Pressing a <button> sends you its words as the user's message.",
    { name: words, title: words, html: words },
    ({ title }) => `Show the page ${title}`,
    (facade, page) => resultOf(facade.showPage(page)),
  ),
};
