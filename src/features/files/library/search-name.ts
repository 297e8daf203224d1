import { type RawBuilder, type SqlBool, sql } from 'kysely';
import { searchForm } from '../../../contract/file-names.ts';
import type { Executor } from '../../../platform/database/database.ts';

/** Normalizing can triple a name, and an index entry in PostgreSQL holds about 2,700 bytes. */
const MAX_LENGTH = 600;

/** What files and folders are sorted and searched by. Lower case has two sigmas, chosen by place in the word. */
export function searchName(name: string): string {
  return searchForm(name).replaceAll('ς', 'σ').slice(0, MAX_LENGTH).toWellFormed();
}

/** No character of `text` is a wildcard. */
export function nameContains({ kind }: Executor, text: string): RawBuilder<SqlBool> {
  return sql`${sql.raw(kind === 'sqlite' ? 'instr' : 'strpos')}(search_name, ${searchName(text)}) > 0`;
}
