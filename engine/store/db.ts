import Database from 'better-sqlite3';

/** One connection, with each statement prepared once. */
export class Db {
  readonly connection: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(file: string) {
    this.connection = new Database(file, { timeout: 30_000 });
  }

  #prepare(sql: string): Database.Statement {
    const statement = this.#statements.get(sql) ?? this.connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  /** Returns the number of rows that changed. */
  run(sql: string, ...values: unknown[]): number {
    return this.#prepare(sql).run(...values).changes;
  }

  /** Returns the new row's id. */
  insert(sql: string, ...values: unknown[]): number {
    return Number(this.#prepare(sql).run(...values).lastInsertRowid);
  }

  together<T>(work: () => T): T {
    return this.connection.transaction(work).immediate();
  }

  /** Writes many rows in short transactions, so that the other thread never waits long for the database. */
  inChunks<T>(rows: readonly T[], write: (row: T) => void): void {
    for (const chunk of chunks(rows)) this.together(() => chunk.forEach(write));
  }
}

const CHUNK = 2000;

export function* chunks<T>(rows: readonly T[]): Generator<T[]> {
  for (let at = 0; at < rows.length; at += CHUNK) yield rows.slice(at, at + CHUNK);
}
