import { setImmediate } from 'node:timers/promises';
import { DAY } from '../../platform/clock.ts';
import { BATCH_SIZE, deleteOlderThan } from '../../platform/database/batches.ts';
import type { IntakeRow, SubmissionRow } from '../../platform/database/tables/intakes.ts';
import type { Services } from '../../platform/services.ts';
import { removeEachSubmission, type SubmissionCondition } from './each-submission.ts';
import { eraseWithAddress } from './inbox/erase-visitor.ts';
import { liveIntakes } from './intake-queries.ts';
import { eraseSubmission } from './remove-submission.ts';
import { isSentBack } from './review/review-state.ts';
import { LAPSED_TOKEN_KEPT_MS, TOKEN_LIFE_MS } from './visiting/tokens.ts';

function unsubmittedLifeMs(intake: IntakeRow): number {
  return Math.min(intake.unsubmitted_days, intake.retention_days ?? intake.unsubmitted_days) * DAY;
}

/** An unsubmitted or sent-back one ages from its last step, so that none goes while its visitor is still at work. */
export function erasureTime(intake: IntakeRow, submission: SubmissionRow): number | null {
  if (submission.completed_at === null) return submission.active_at + unsubmittedLifeMs(intake);
  const since = isSentBack(submission) ? submission.active_at : submission.completed_at;
  return intake.retention_days === null ? null : since + intake.retention_days * DAY;
}

async function eraseOverdue(services: Services, intake: IntakeRow, now: number): Promise<void> {
  const { retention_days: days } = intake;
  const abandoned: SubmissionCondition[] = [
    (where) => where('has_uploads', '=', 0).and('active_at', '<=', now - TOKEN_LIFE_MS),
    (where) => where('completed_at', 'is', null).and('active_at', '<=', now - unsubmittedLifeMs(intake)),
  ];
  // Somebody who never submitted is still awaited, so they stay on the gate's list.
  for (const matches of abandoned) {
    await removeEachSubmission(services, intake.id, matches, (tx, submission) =>
      eraseSubmission(services, tx, submission),
    );
  }
  if (days === null) return;
  await removeEachSubmission(
    services,
    intake.id,
    (where) =>
      where('completed_at', '<=', now - days * DAY).and(
        where('review_status', 'is distinct from', 'changes_requested').or(
          'active_at',
          '<=',
          now - days * DAY,
        ),
      ),
    (tx, submission) => eraseWithAddress(services, tx, submission),
  );
}

export async function applyRetention(services: Services): Promise<void> {
  const { db, clock } = services;
  const now = clock.now();
  for (let after: string | undefined = ''; after !== undefined; ) {
    const intakes: IntakeRow[] = await liveIntakes(db)
      .where('id', '>', after)
      .orderBy('id')
      .limit(BATCH_SIZE)
      .execute();
    for (const intake of intakes) {
      await eraseOverdue(services, intake, now);
      // SQLite answers without yielding, and requests must get their turn.
      await setImmediate();
    }
    after = intakes.at(-1)?.id;
  }
  await deleteOlderThan(db, 'intake_tokens', 'expires_at', now - LAPSED_TOKEN_KEPT_MS);
  await deleteOlderThan(db, 'intake_codes', 'expires_at', now);
  await deleteOlderThan(db, 'intake_mails', 'kept_until', now);
}
