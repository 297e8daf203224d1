import { sql } from 'kysely';
import { exactBytes } from '../../../contract/byte-sizes.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import { storedFiles } from '../../files/index.ts';
import { sessionSummaries } from '../../uploads/index.ts';

/** Every start reads them all, and tiny or cancelled uploads would never reach the limit on bytes. */
const MAX_UNSUBMITTED_UPLOADS = 20_000;

/** Room can come free at any moment, as an upload finishes. */
function busy(cause: string): ApiError {
  return new ApiError('RATE_LIMITED', `${cause} Try again in a few seconds.`, { retryAfterSeconds: 5 });
}

/** Throws unless the intake can hold one more unsubmitted file from this sender. */
export async function checkRoom(
  tx: Transaction,
  intake: IntakeRow,
  { size, sender }: { size: number; sender: string },
  now: number,
): Promise<void> {
  const { rows } = await sql<{ uploads: number; held: number; reserved: number; unsent: number }>`
    select
      count(case when upload.round = submission.times_sent then 1 end) as uploads,
      coalesce(sum(case when file.id is not null or session.is_kept = 1
        then coalesce(file.size_bytes, session.size_bytes) end), 0) as held,
      coalesce(sum(case when session.is_live = 1 then session.size_bytes end), 0) as reserved,
      coalesce(sum(case when session.awaited_from = ${sender} then session.size_bytes end), 0) as unsent
    from intake_uploads as upload
      join intake_submissions as submission on submission.id = upload.submission_id
      left join ${sessionSummaries(now)} on session.id = upload.upload_id
      left join ${storedFiles(tx).as('file')} on file.id = upload.file_id
    where upload.intake_id = ${intake.id} and upload.submitted = 0
  `.execute(tx.query);
  const { uploads = 0, held = 0, reserved = 0, unsent = 0 } = rows[0] ?? {};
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
  // Declaring costs nothing, so one sender may not reserve it all. A single file always passes, or it could never be sent.
  if (unsent > 0 && unsent + size > intake.unsubmitted_bytes / 4)
    throw busy('Earlier uploads from your network have not arrived yet.');
  if (held + reserved + size > intake.unsubmitted_bytes)
    throw busy('Uploads under way have reserved the rest of the room on this page.');
}
