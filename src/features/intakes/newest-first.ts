import { type SelectQueryBuilder, sql } from 'kysely';
import type { Page, PageQuery } from '../../contract/schemas/common.ts';
import { readCursor, toPage } from '../../platform/database/pages.ts';

/** One page of a query's rows, by a column of time-ordered ids. */
export async function newestFirst<Schema, From extends keyof Schema, Row>(
  query: SelectQueryBuilder<Schema, From, Row>,
  column: keyof Row & string,
  { limit, cursor }: PageQuery,
): Promise<Page<Row>> {
  const [before] = readCursor<[string]>(cursor, 'string') ?? [];
  const older = before === undefined ? query : query.where(sql<boolean>`${sql.ref(column)} < ${before}`);
  const rows = (await older
    .orderBy(sql.ref(column), 'desc')
    .limit(limit + 1)
    .execute()) as Row[];
  return toPage(
    rows,
    limit,
    (row) => [String(row[column])],
    (row) => row,
  );
}
