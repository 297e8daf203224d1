import type { IntakeFile } from '../../../contract/intakes/inbox.ts';
import type { Page, PageQuery } from '../../../contract/schemas/common.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Services } from '../../../platform/services.ts';
import { toFileRecord } from '../../files/index.ts';
import { newestFirst } from '../newest-first.ts';
import { requestSummaries } from '../requests/links.ts';
import { collectedFiles, fieldOf } from '../submission-files.ts';

export async function listIntakeFiles(
  services: Services,
  intake: IntakeRow,
  page: PageQuery,
): Promise<Page<IntakeFile>> {
  const files = collectedFiles(services.db)
    .innerJoin('intake_submissions', 'intake_submissions.id', 'intake_uploads.submission_id')
    .select(['intake_submissions.email', 'intake_submissions.request_id'])
    .where('intake_uploads.intake_id', '=', intake.id);
  const { items, nextCursor } = await newestFirst(files, 'upload_id', page);
  const requests = await requestSummaries(services.db, items);
  const fields = fromJson(intake.upload_fields);
  return {
    items: items.map((file) => ({
      ...toFileRecord(services, file),
      fileId: file.id,
      submissionId: file.submission_id,
      submissionStatus: file.submitted ? 'submitted' : 'not_submitted',
      submitterEmail: file.email,
      request: requests.get(file.request_id),
      ...fieldOf(fields, file),
    })),
    nextCursor,
  };
}
