import { BATCH_SIZE, inBatches } from '../../platform/database/batches.ts';
import type { Job } from '../../platform/queue/queue.ts';
import type { Services } from '../../platform/services.ts';
import { removeEachSubmission } from './each-submission.ts';
import { cancelOpenUploads, forgetSubmission } from './remove-submission.ts';
import { isEditable } from './review/review-state.ts';
import { uploadsOf } from './submission-files.ts';

export const PURGE_INTAKE: Job<{ intakeId: string }> = { name: 'purge-intake', concurrency: 1 };

/** Removes all that a deleted intake knew of its visitors. Their files stay in the project. */
export async function purgeIntake(services: Services, intakeId: string): Promise<void> {
  const { db } = services;
  await removeEachSubmission(
    services,
    intakeId,
    (where) => where.and([]),
    async (tx, submission) => {
      if (isEditable(submission)) await cancelOpenUploads(services, tx, await uploadsOf(tx, submission.id));
      await forgetSubmission(tx, submission);
    },
  );
  for (const table of ['intake_requests', 'intake_mails'] as const) {
    await inBatches(db, async (tx) => {
      const batch = tx.query
        .selectFrom(table)
        .select('id')
        .where('intake_id', '=', intakeId)
        .limit(BATCH_SIZE);
      const { numDeletedRows } = await tx.query.deleteFrom(table).where('id', 'in', batch).executeTakeFirst();
      return Number(numDeletedRows);
    });
  }
  await db.transaction(async (tx) => {
    await tx.query.deleteFrom('intake_codes').where('intake_id', '=', intakeId).execute();
    await tx.query.deleteFrom('intake_logos').where('intake_id', '=', intakeId).execute();
    await tx.query.deleteFrom('intakes').where('id', '=', intakeId).execute();
  });
}

export async function purgeProjectIntakes(services: Services, projectId: string): Promise<void> {
  const intakes = services.db.query.selectFrom('intakes').select('id').where('project_id', '=', projectId);
  for (const { id } of await intakes.execute()) await purgeIntake(services, id);
}

export async function requeuePurges({ db, queue }: Services): Promise<void> {
  const deleted = db.query.selectFrom('intakes').select('id').where('deleted_at', 'is not', null);
  for (const { id } of await deleted.execute()) {
    await db.transaction((tx) => queue.enqueue(tx, PURGE_INTAKE, { intakeId: id }));
  }
}
