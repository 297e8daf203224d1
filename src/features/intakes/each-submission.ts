import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables/index.ts';
import type { SubmissionRow } from '../../platform/database/tables/intakes.ts';
import type { Services } from '../../platform/services.ts';
import { takeIntakeLock } from './intake-queries.ts';

/** A submission may have hundreds of files, so few go in one transaction. */
const SUBMISSIONS_AT_ONCE = 10;

export type SubmissionCondition = (
  where: ExpressionBuilder<Tables, 'intake_submissions'>,
) => Expression<SqlBool>;

/** Runs `remove` on each matching submission of an intake, under the intake's lock. */
export async function removeEachSubmission(
  { db }: Services,
  intakeId: string,
  matches: SubmissionCondition,
  remove: (tx: Transaction, submission: SubmissionRow) => Promise<void>,
): Promise<void> {
  const next = (from: Executor): Promise<SubmissionRow[]> =>
    from.query
      .selectFrom('intake_submissions')
      .selectAll()
      .where('intake_id', '=', intakeId)
      .where(matches)
      .limit(SUBMISSIONS_AT_ONCE)
      .execute();
  while ((await next(db)).length > 0) {
    await db.transaction(async (tx) => {
      await takeIntakeLock(tx, intakeId);
      for (const submission of await next(tx)) await remove(tx, submission);
    });
  }
}
