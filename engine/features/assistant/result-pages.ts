// The HTML pages on which the assistant shows a result. This module alone writes the table `result_pages`.

import type { ResultPage } from '../../common/contract/tool-views.ts';
import { Refusal } from '../../common/errors.ts';
import { shorten, size } from '../../common/words.ts';
import type { Db } from '../../store/db.ts';

const PAGE_BYTES = 200_000;
const MOST_PAGES = 20;

export function resultPagesOf(db: Db, conversation: number): ResultPage[] {
  return db.all('SELECT id, title, version FROM result_pages WHERE conversation = ? ORDER BY id', conversation);
}

/** A page of the same name is replaced. Returns its id. */
export function saveResultPage(db: Db, conversation: number, page: Record<'name' | 'title' | 'html', string>): number {
  if (Buffer.byteLength(page.html) > PAGE_BYTES) throw new Refusal(`A page may be at most ${size(PAGE_BYTES)}.`);
  const row = { ...page, conversation, name: shorten(page.name, 80), title: shorten(page.title, 80) };
  const others = 'SELECT id FROM result_pages WHERE conversation = @conversation AND name != @name';
  if (db.all(others, { conversation, name: row.name }).length >= MOST_PAGES)
    throw new Refusal(`A conversation may have at most ${MOST_PAGES} pages. Update one of those.`);
  const sql = `INSERT INTO result_pages (conversation, name, title, html) VALUES (@conversation, @name, @title, @html)
    ON CONFLICT DO UPDATE SET title = excluded.title, html = excluded.html, version = version + 1 RETURNING id`;
  return (db.get(sql, row) as { id: number }).id;
}

export function readResultPage(db: Db, id: number): { conversation: number; title: string; html: string } {
  const page = db.get<ReturnType<typeof readResultPage>>(
    'SELECT conversation, title, html FROM result_pages WHERE id = ?',
    id,
  );
  if (!page) throw new Refusal(`There is no page ${id}.`);
  return page;
}
