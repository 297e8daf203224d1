import type { Transaction } from '../../platform/database/database.ts';
import type { IntakeUploadRow, SubmissionRow } from '../../platform/database/tables/intakes.ts';
import type { Services } from '../../platform/services.ts';
import { removeFiles } from '../files/index.ts';
import { eraseSession } from '../uploads/index.ts';
import { eraseFromWebhookLog } from '../webhooks/index.ts';
import { forgetHistory } from './review/history.ts';
import { uploadsOf } from './submission-files.ts';
import { eraseFolder } from './submission-folder.ts';

/** Removes an upload at whatever stage it is. The lock on its session keeps it from becoming a file meanwhile. */
export async function eraseUpload(
  services: Services,
  tx: Transaction,
  upload: IntakeUploadRow,
): Promise<void> {
  await eraseSession(services, tx, upload.upload_id);
  await eraseFromWebhookLog(services, tx, [upload.file_id]);
  await removeFiles(services, tx, [{ id: upload.file_id }]);
  await tx.query.deleteFrom('intake_uploads').where('upload_id', '=', upload.upload_id).execute();
}

/** Cancels the uploads that were never completed, for when no visitor can complete them any more. */
export async function cancelOpenUploads(
  services: Services,
  tx: Transaction,
  uploads: { upload_id: string }[],
): Promise<void> {
  for (const { upload_id } of uploads) await eraseSession(services, tx, upload_id, { onlyIfOpen: true });
}

/** Removes its rows, address and answers, and leaves its files in the project. */
export async function forgetSubmission(tx: Transaction, { id, intake_id }: SubmissionRow): Promise<void> {
  await forgetHistory(tx, intake_id, id);
  await tx.query.deleteFrom('intake_uploads').where('submission_id', '=', id).execute();
  await tx.query.deleteFrom('intake_tokens').where('submission_id', '=', id).execute();
  await tx.query.deleteFrom('intake_submissions').where('id', '=', id).execute();
}

/** The caller holds the intake's lock. */
export async function eraseSubmission(
  services: Services,
  tx: Transaction,
  submission: SubmissionRow,
): Promise<void> {
  for (const upload of await uploadsOf(tx, submission.id)) await eraseUpload(services, tx, upload);
  await eraseFolder(services, tx, submission);
  await forgetSubmission(tx, submission);
  await eraseFromWebhookLog(services, tx, [submission.id]);
  if (submission.email === null || !submission.has_uploads) return;
  await tx.query
    .deleteFrom('intake_mails')
    .where('intake_id', '=', submission.intake_id)
    .where('recipient', '=', submission.email)
    .where('kind', '=', 'code')
    .where('created_at', '<=', submission.active_at)
    .execute();
}
