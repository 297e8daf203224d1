import { sql } from 'kysely';
import { BATCH_SIZE } from '../database/batches.ts';
import type { Database } from '../database/database.ts';
import type { Tables } from '../database/tables/index.ts';
import type { KeyRing } from './key-ring.ts';

/** A column that holds what `KeyRing.seal` gave. `owner` is the unique column whose value it was sealed for. */
export type SealedColumn = {
  [Table in keyof Tables]: {
    table: Table;
    column: keyof Tables[Table] & string;
    owner: keyof Tables[Table] & string;
    purpose: string;
  };
}[keyof Tables];

export interface Resealing {
  resealed: number;
  /** The values that no secret at hand opens, each as its column and its row's id. */
  unreadable: string[];
}

async function resealColumn(
  db: Database,
  ring: KeyRing,
  spec: SealedColumn,
  report: Resealing,
): Promise<void> {
  const [table, column, owner] = [sql.table(spec.table), sql.ref(spec.column), sql.ref(spec.owner)];
  for (let after: string | undefined = ''; after !== undefined; ) {
    const { rows }: { rows: { id: string; sealed: string }[] } = await sql<{ id: string; sealed: string }>`
      select ${owner} as id, ${column} as sealed from ${table}
      where ${column} is not null and ${column} <> '' and ${column} not like ${`${ring.sealedPrefix}%`}
        and ${owner} > ${after}
      order by ${owner} limit ${BATCH_SIZE}`.execute(db.query);
    const changes = rows.flatMap(({ id, sealed }) => {
      try {
        return { id, sealed, again: ring.seal(spec.purpose, id, ring.unseal(spec.purpose, id, sealed)) };
      } catch {
        report.unreadable.push(`${spec.table}.${spec.column} of ${id}`);
        return [];
      }
    });
    await db.transaction(async (tx) => {
      // A value that a server has replaced meanwhile stays.
      for (const { id, sealed, again } of changes)
        await sql`update ${table} set ${column} = ${again} where ${owner} = ${id} and ${column} = ${sealed}`.execute(
          tx.query,
        );
    });
    report.resealed += changes.length;
    after = rows.at(-1)?.id;
  }
}

/** Seals with the current secret all that another has sealed, while servers use the rows. It may be repeated. */
export async function resealAll(db: Database, ring: KeyRing, columns: SealedColumn[]): Promise<Resealing> {
  const report: Resealing = { resealed: 0, unreadable: [] };
  for (const column of columns) await resealColumn(db, ring, column, report);
  return report;
}
