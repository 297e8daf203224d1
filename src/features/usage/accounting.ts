import { sql } from 'kysely';
import type { UploadSource } from '../../contract/schemas/files.ts';
import { DAY } from '../../platform/clock.ts';
import type { Transaction } from '../../platform/database/database.ts';
import { prepared } from '../../platform/database/prepared.ts';
import type { Tables } from '../../platform/database/tables/index.ts';

export interface Owner {
  workspace_id: string;
  project_id: string;
}

const addUsage = prepared((db, row: Tables['usage_days']) =>
  db.query
    .insertInto('usage_days')
    .values(row)
    .onConflict((conflict) =>
      conflict.columns(['workspace_id', 'day', 'project_id']).doUpdateSet({
        attempts: sql`usage_days.attempts + excluded.attempts`,
        intake_attempts: sql`usage_days.intake_attempts + excluded.intake_attempts`,
        uploads: sql`usage_days.uploads + excluded.uploads`,
        bytes: sql`usage_days.bytes + excluded.bytes`,
        bytes_served: sql`usage_days.bytes_served + excluded.bytes_served`,
      }),
    ),
);

const addStorage = prepared((db, row: Tables['storage_totals']) =>
  db.query
    .insertInto('storage_totals')
    .values(row)
    .onConflict((conflict) =>
      conflict.columns(['workspace_id', 'project_id']).doUpdateSet({
        files: sql`storage_totals.files + excluded.files`,
        bytes: sql`storage_totals.bytes + excluded.bytes`,
      }),
    ),
);

function dayOf({ workspace_id, project_id }: Owner, now: number): Owner & { day: number } {
  return { workspace_id, project_id, day: now - (now % DAY) };
}

export async function countAttempt(
  tx: Transaction,
  session: Owner & { uploaded_via: UploadSource },
  now: number,
): Promise<void> {
  const byIntake = session.uploaded_via === 'intake' ? 1 : 0;
  await addUsage(tx, {
    attempts: 1,
    intake_attempts: byIntake,
    uploads: 0,
    bytes: 0,
    bytes_served: 0,
    ...dayOf(session, now),
  });
}

export async function countUpload(
  tx: Transaction,
  file: Owner & { size_bytes: number },
  now: number,
): Promise<void> {
  await addUsage(tx, {
    attempts: 0,
    intake_attempts: 0,
    uploads: 1,
    bytes: file.size_bytes,
    bytes_served: 0,
    ...dayOf(file, now),
  });
  await addStorage(tx, {
    workspace_id: file.workspace_id,
    project_id: file.project_id,
    files: 1,
    bytes: file.size_bytes,
  });
}

export async function addServed(tx: Transaction, owner: Owner, bytes: number, time: number): Promise<void> {
  await addUsage(tx, {
    attempts: 0,
    intake_attempts: 0,
    uploads: 0,
    bytes: 0,
    bytes_served: bytes,
    ...dayOf(owner, time),
  });
}

/** Refunds storage. The month's count of uploads stays. */
export async function countRemovals(
  tx: Transaction,
  files: (Owner & { size_bytes: number })[],
): Promise<void> {
  const refunds = new Map<string, Tables['storage_totals']>();
  for (const { workspace_id, project_id, size_bytes } of files) {
    const refund = refunds.get(project_id) ?? { workspace_id, project_id, files: 0, bytes: 0 };
    refunds.set(project_id, { ...refund, files: refund.files - 1, bytes: refund.bytes - size_bytes });
  }
  for (const refund of refunds.values()) await addStorage(tx, refund);
}
