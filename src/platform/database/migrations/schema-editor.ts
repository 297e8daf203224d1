import { sql } from 'kysely';
import type { Transaction } from '../database.ts';
import { protectTable } from '../postgres/row-security.ts';

/** A trailing `?` allows null. */
export type ColumnType = 'text' | 'text?' | 'integer' | 'integer?';

const TYPE_NAMES = {
  sqlite: { text: 'text', integer: 'integer' },
  // The C collation sorts by code point, as SQLite does.
  postgres: { text: 'text collate "C"', integer: 'bigint' },
};

/**
 * Schema changes that mean the same on both databases. Released migrations depend on what these methods emit,
 * so add methods and never change one. There are no foreign keys: jobs remove dependent rows in batches, and
 * a restore loads tables in any order.
 */
export class SchemaEditor {
  readonly tx: Transaction;

  constructor(tx: Transaction) {
    this.tx = tx;
  }

  async createTable(name: string, columns: Record<string, ColumnType>, primaryKey = ['id']): Promise<void> {
    const definitions = Object.entries(columns).map(([column, type]) => {
      const typeName = TYPE_NAMES[this.tx.kind][type.startsWith('text') ? 'text' : 'integer'];
      return `"${column}" ${typeName}${type.endsWith('?') ? '' : ' not null'}`;
    });
    const strict = this.tx.kind === 'sqlite' ? ' strict' : '';
    await this.#run(
      `create table "${name}" (${definitions.join(', ')}, primary key (${quoted(primaryKey)}))${strict}`,
    );
    if (this.tx.kind === 'postgres') await protectTable(this.tx, name);
  }

  /** A column that does not allow null starts as 0 or as empty text in the rows that are there. */
  async addColumn(table: string, column: string, type: ColumnType): Promise<void> {
    const isText = type.startsWith('text');
    const required = type.endsWith('?') ? '' : ` not null default ${isText ? "''" : 0}`;
    const typeName = TYPE_NAMES[this.tx.kind][isText ? 'text' : 'integer'];
    await this.#run(`alter table "${table}" add column "${column}" ${typeName}${required}`);
  }

  async createIndex(
    name: string,
    table: string,
    columns: string[],
    { unique = false, where }: { unique?: boolean; where?: string } = {},
  ): Promise<void> {
    const condition = where === undefined ? '' : ` where ${where}`;
    await this.#run(
      `create ${unique ? 'unique ' : ''}index "${name}" on "${table}" (${quoted(columns)})${condition}`,
    );
  }

  async #run(statement: string): Promise<void> {
    await sql.raw(statement).execute(this.tx.query);
  }
}

function quoted(columns: string[]): string {
  return columns.map((column) => `"${column}"`).join(', ');
}
