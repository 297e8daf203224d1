import { DAY } from '../../../platform/clock.ts';
import type { Services } from '../../../platform/services.ts';
import { removeOldest } from './delete-files.ts';
import { inGentleBatches } from './gentle-batches.ts';

/** Deletes the files that are older than their project's `retentionDays`. */
export async function applyRetention(services: Services): Promise<void> {
  const { db, clock } = services;
  const projects = await db.query
    .selectFrom('projects')
    .select('id')
    .where('retention_days', 'is not', null)
    .where('deleted_at', 'is', null)
    .execute();
  for (const { id } of projects) {
    await inGentleBatches(db, async (tx, size) => {
      // Read for each batch, so that correcting a mistaken setting stops the deletion.
      const project = await tx.query
        .selectFrom('projects')
        .select('retention_days')
        .where('id', '=', id)
        .executeTakeFirst();
      if (!project?.retention_days) return false;
      return removeOldest(services, tx, id, clock.now() - project.retention_days * DAY, size);
    });
  }
}
