import { invalid } from '../../contract/errors.ts';
import type { Page } from '../../contract/schemas/common.ts';

/** The sort key of a page's last row. */
export type Position = (string | number)[];

type TypeNames<Values extends Position> = {
  [At in keyof Values]: Values[At] extends string ? 'string' : 'number';
};

/** Makes a page from rows fetched with `limit + 1`. */
export function toPage<Row, Item>(
  rows: Row[],
  limit: number,
  positionOf: (row: Row) => Position,
  toItem: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit).map((row) => toItem(row)),
    nextCursor:
      last === undefined ? null : Buffer.from(JSON.stringify(positionOf(last))).toString('base64url'),
  };
}

/** The position in a cursor, checked against the types that this list sorts by. */
export function readCursor<Values extends Position>(
  cursor: string | undefined,
  ...types: TypeNames<Values>
): Values | undefined {
  if (cursor === undefined || cursor === '') return undefined;
  const values = parseOrUndefined(Buffer.from(cursor, 'base64url').toString());
  const fits = (type: string, value: unknown): boolean =>
    type === 'number' ? Number.isSafeInteger(value) : typeof value === 'string' && !value.includes('\0');
  if (
    Array.isArray(values) &&
    values.length === types.length &&
    types.every((type, at) => fits(type, values[at]))
  ) {
    return values as Values;
  }
  throw invalid('cursor', 'The cursor is not one that this list gave. Pass `nextCursor` unchanged.');
}

function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
