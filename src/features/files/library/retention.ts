import { DAY } from '../../../platform/clock.ts';
import type { Services } from '../../../platform/services.ts';
import { projectsWithRetention, retentionDaysOf } from '../../projects/index.ts';
import { removeOldest } from './delete-files.ts';
import { inPacedBatches } from './paced-batches.ts';

/** Deletes the files that are older than their project's `retentionDays`. */
export async function applyRetention(services: Services): Promise<void> {
  const { db, clock } = services;
  for (const projectId of await projectsWithRetention(db)) {
    await inPacedBatches(db, async (tx, size) => {
      // Read for each batch, so that correcting a mistaken setting stops the deletion.
      const days = await retentionDaysOf(tx, projectId);
      if (!days) return false;
      return removeOldest(services, tx, projectId, clock.now() - days * DAY, size);
    });
  }
}
