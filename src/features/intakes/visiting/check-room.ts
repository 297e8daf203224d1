import { sql } from 'kysely';
import { exactBytes } from '../../../contract/byte-sizes.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';

/** Every start reads them all, and tiny or cancelled uploads would never reach the limit on bytes. */
const MAX_UNSUBMITTED_UPLOADS = 20_000;

/** Room can come free at any moment, as an upload finishes. */
function busy(cause: string): ApiError {
  return new ApiError('RATE_LIMITED', `${cause} Try again in a few seconds.`, { retryAfterSeconds: 5 });
}

/** Whatever strangers send, the other half of the project's slots stays free for its own application. */
export async function checkPendingShare(
  tx: Transaction,
  intake: IntakeRow,
  projectSlots: number | null,
  now: number,
): Promise<void> {
  if (projectSlots === null) return;
  await tx.lock(`intake-slots:${intake.project_id}`);
  const { pending } = await tx.query
    .selectFrom('upload_sessions')
    .select(({ fn }) => fn.count<number>('lapses_at').as('pending'))
    .where('workspace_id', '=', intake.workspace_id)
    .where('project_id', '=', intake.project_id)
    .where('ended_at', 'is', null)
    .where('uploaded_via', '=', 'intake')
    .where((where) => where('lapses_at', '>', now).or('leased_until', '>', now))
    .executeTakeFirstOrThrow();
  if (pending >= Math.max(1, Math.floor(projectSlots / 2))) {
    throw busy(`Visitors have ${pending} uploads pending, the most that this page allows at once.`);
  }
}

export async function checkUnsubmittedBytes(
  tx: Transaction,
  intake: IntakeRow,
  size: number,
  now: number,
): Promise<void> {
  const { rows } = await sql<{ uploads: number; held: number; reserved: number }>`
    select
      count(case when m.completed_at is null then 1 end) as uploads,
      coalesce(sum(case when f.id is not null or s.bytes_kept_until is not null
        then coalesce(f.size_bytes, s.size_bytes) end), 0) as held,
      coalesce(sum(case when s.ended_at is null and (s.lapses_at is null or s.lapses_at > ${now} or s.leased_until > ${now})
        then s.size_bytes end), 0) as reserved
    from intake_uploads as u
      join intake_submissions as m on m.id = u.submission_id
      left join upload_sessions as s on s.id = u.upload_id
      left join files as f on f.id = u.file_id and f.deleted_at is null
    where u.intake_id = ${intake.id} and u.submitted = 0
  `.execute(tx.query);
  const { uploads = 0, held = 0, reserved = 0 } = rows[0] ?? {};
  if (uploads >= MAX_UNSUBMITTED_UPLOADS) {
    throw new ApiError(
      'QUOTA_EXCEEDED',
      'This page has 20,000 uploads that are not yet submitted, and takes no more. Tell whoever sent the link.',
    );
  }
  if (held + size > intake.unsubmitted_bytes) {
    throw new ApiError(
      'QUOTA_EXCEEDED',
      `This page holds at most ${exactBytes(intake.unsubmitted_bytes)} of files that are not yet submitted, and has no room for this one. Tell whoever sent the link.`,
    );
  }
  if (held + reserved + size > intake.unsubmitted_bytes)
    throw busy('Uploads under way have reserved the rest of the room on this page.');
}
