import type { Compilable } from 'kysely';
import { type DatabaseKind, type Executor, isRead, type PreparedStatement } from './database.ts';

const PLACEHOLDER = '\0';

interface Template<Values> extends PreparedStatement {
  constants: readonly unknown[];
  names: (keyof Values | undefined)[];
}

/**
 * A query on a busy path, built and compiled once. `build` sees placeholders, not values, so it may only pass
 * them on as parameters, and every call must give the same members. The result resolves to the rows.
 */
export function prepared<Values extends object, Row>(
  build: (db: Executor, values: Values) => Compilable<Row>,
): (db: Executor, values: Values) => Promise<Row[]> {
  const templates: Partial<Record<DatabaseKind, Template<Values>>> = {};

  const compile = (db: Executor, values: Values): Template<Values> => {
    const placeholders = Object.fromEntries(Object.keys(values).map((name) => [name, PLACEHOLDER + name]));
    const query = build(db, placeholders as Values).compile();
    const givesRows = isRead(query) || ('returning' in query.query && query.query.returning !== undefined);
    const names = query.parameters.map((value) =>
      typeof value === 'string' && value.startsWith(PLACEHOLDER)
        ? (value.slice(1) as keyof Values)
        : undefined,
    );
    return { sql: query.sql, isRead: isRead(query), givesRows, constants: query.parameters, names };
  };

  return (db, values) => {
    const template = templates[db.kind] ?? compile(db, values);
    templates[db.kind] = template;
    const { constants, names } = template;
    return db.runPrepared(
      template,
      names.map((name, index) => (name === undefined ? constants[index] : values[name])),
    );
  };
}
