// A run's items cross to the window and the command line as columns, which a long list makes far shorter than rows.
import type { Item } from './views.ts';

/** The note of an item that is itself on the keep list. */
export const ON_KEEP_LIST = 'it is on the keep list';

type Row = Omit<Item, 'kept'>;
/** A value for each item, or the one value that they all have. */
type Column<Value> = Value | Value[];

export type ItemPage = { id: number[] } & { [Key in Exclude<keyof Row, 'id'>]: Column<Row[Key]> };

export function pageOf(rows: readonly Row[]): ItemPage {
  const column = <Value>(read: (row: Row) => Value): Column<Value> => {
    const values = rows.map(read);
    const [first] = values;
    return first !== undefined && values.every((value) => value === first) ? first : values;
  };
  return {
    id: rows.map((row) => row.id),
    run: column((row) => row.run),
    op: column((row) => row.op),
    state: column((row) => row.state),
    path: column((row) => row.path),
    target: column((row) => row.target),
    kind: column((row) => row.kind),
    bytes: column((row) => row.bytes),
    files: column((row) => row.files),
    usedAt: column((row) => row.usedAt),
    note: column((row) => row.note),
  };
}

const cell = <Value>(column: Column<Value>, at: number): Value =>
  (Array.isArray(column) ? column[at] : column) as Value;

export function itemsOf(page: ItemPage): Item[] {
  return page.id.map((id, at) => ({
    id,
    run: cell(page.run, at),
    op: cell(page.op, at),
    state: cell(page.state, at),
    path: cell(page.path, at),
    target: cell(page.target, at),
    kind: cell(page.kind, at),
    bytes: cell(page.bytes, at),
    files: cell(page.files, at),
    usedAt: cell(page.usedAt, at),
    note: cell(page.note, at),
    kept: cell(page.note, at) === ON_KEEP_LIST,
  }));
}

/** All of a run's items. Each page is asked for before the last is unpacked, so that both ends work at once. */
export async function allItems(pageAfter: (id: number) => Promise<ItemPage>): Promise<Item[]> {
  const items: Item[] = [];
  for (let page = await pageAfter(0); page.id.length > 0; ) {
    const next = pageAfter(page.id.at(-1) ?? 0);
    items.push(...itemsOf(page));
    page = await next;
  }
  return items;
}
