import type { Compilable, CompiledQuery } from 'kysely';
import type { DatabaseKind, Executor } from './database.ts';

const PLACEHOLDER = '\0';

/**
 * A query on a busy path, built and compiled once. `build` sees placeholders, not values, so it may only pass
 * them on as parameters, and every call must give the same members. The result resolves to the rows.
 */
export function prepared<Values extends object, Row>(
  build: (db: Executor, values: Values) => Compilable<Row>,
): (db: Executor, values: Values) => Promise<Row[]> {
  const templates: Partial<
    Record<DatabaseKind, { query: CompiledQuery<Row>; names: (keyof Values | undefined)[] }>
  > = {};

  return async (db, values) => {
    let template = templates[db.kind];
    if (template === undefined) {
      const placeholders = Object.fromEntries(Object.keys(values).map((name) => [name, PLACEHOLDER + name]));
      const query = build(db, placeholders as Values).compile();
      const names = query.parameters.map((value) =>
        typeof value === 'string' && value.startsWith(PLACEHOLDER)
          ? (value.slice(1) as keyof Values)
          : undefined,
      );
      template = templates[db.kind] = { query, names };
    }
    const { query, names } = template;
    const parameters = names.map((name, index) =>
      name === undefined ? query.parameters[index] : values[name],
    );
    return (await db.query.executeQuery<Row>({ ...query, parameters })).rows;
  };
}
