import { ApiError, invalid } from '../../../contract/errors.ts';
import { type FileName, parseFileName } from '../../../contract/file-names.ts';
import type { UploadField } from '../../../contract/intakes/parts.ts';
import { describeCategories, fieldAllows, takesSlot } from '../../../contract/intakes/rules.ts';
import type { NewIntakeSession, SubmissionFile } from '../../../contract/intakes/visitor.ts';
import type { CreatedSession } from '../../../contract/schemas/uploads.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { RateLimitStatus } from '../../../platform/rate-limits/rate-limit.ts';
import type { Services } from '../../../platform/services.ts';
import { extraExtensionsOf } from '../../projects/index.ts';
import { createSession } from '../../uploads/index.ts';
import { limitsFor } from '../intake-shapes.ts';
import { eraseUpload } from '../remove-submission.ts';
import { filesOfSubmission, uploadsOf } from '../submission-files.ts';
import { folderNameOf } from '../submission-folder.ts';
import { checkRoom } from './check-room.ts';
import { SUBMISSION_UPLOADS, spend, UPLOADS } from './limits.ts';
import { lockVisit, type Visit } from './visit.ts';

function fieldFor(intake: IntakeRow, fieldId: string, name: FileName): UploadField {
  const field = fromJson(intake.upload_fields).find(({ id }) => id === fieldId);
  if (field === undefined)
    throw invalid('fieldId', 'This page has no such field; it may have been removed. Reload the page.');
  if (!fieldAllows(field, name.extension)) {
    throw invalid(
      'filename',
      `"${field.label}" takes ${describeCategories(field)}, not ".${name.extension}" files. Choose another file.`,
    );
  }
  return field;
}

/** A client that repeats itself, after a lost reply or a reload, ends with one upload of its file. Gives the others. */
async function dropRepeated(
  services: Services,
  tx: Transaction,
  { submission }: Visit,
  files: SubmissionFile[],
  isSame: (file: SubmissionFile) => boolean,
): Promise<SubmissionFile[]> {
  const earlier = files.find(isSame);
  if (earlier === undefined) return files;
  if (earlier.status === 'PROCESSING' || earlier.status === 'COMPLETED')
    throw new ApiError('INVALID_STATE', `The field already has this file, and it is ${earlier.status}.`);
  for (const upload of await uploadsOf(tx, submission.id))
    if (upload.upload_id === earlier.uploadId) await eraseUpload(services, tx, upload);
  return files.filter((file) => file !== earlier);
}

function checkFreeSlot(field: UploadField, files: SubmissionFile[]): void {
  // A rejected file keeps no place, so that it need not go before its replacement has arrived.
  const kept = files.filter(({ status, decision }) => takesSlot(status) && decision !== 'rejected');
  if (kept.filter(({ fieldId }) => fieldId === field.id).length < field.maxFiles) return;
  const most = field.maxFiles === 1 ? 'one file' : `${field.maxFiles} files`;
  throw invalid('fieldId', `"${field.label}" takes at most ${most} (maxFiles). Remove one to add another.`);
}

/** The plan is the owner's business, and its remedies are not the visitor's. */
function inVisitorsWords(error: unknown): unknown {
  if (!(error instanceof ApiError) || !['QUOTA_EXCEEDED', 'UPLOAD_ABUSE_DETECTED'].includes(error.code))
    return error;
  const message =
    "This page cannot take more files now, because its owner's quota is used up. Tell whoever sent the link.";
  return new ApiError(error.code, message, error.options);
}

export async function startUpload(
  services: Services,
  visit: Visit,
  { fieldId, filename, contentType, correctType, size, fingerprint, replaces }: NewIntakeSession,
): Promise<{ created: CreatedSession; rateStatus?: RateLimitStatus }> {
  const {
    id: intakeId,
    workspace_id: workspaceId,
    project_id: projectId,
    folder_path: folder,
  } = visit.intake;
  // Parsed by itself first, so that neither dots nor a drive letter can lead out of the field's folder.
  const extraExtensions = await extraExtensionsOf(services.db, { workspaceId }, projectId);
  const name = parseFileName(filename, { extraExtensions, contentType, correctType });
  const field = fieldFor(visit.intake, fieldId, name);
  const limits = await limitsFor(services, visit.intake);
  const ownFolder = await folderNameOf(services.db, visit.intake, visit.submission);
  const request = {
    projectId,
    filename: [folder, ownFolder, field.key, name.path].filter((part) => part !== null).join('/'),
    contentType,
    correctType,
    size,
  };
  const sender = services.signer.sign('intake-sender', `${intakeId}:${visit.network}`);
  const isSame = (file: SubmissionFile): boolean =>
    fingerprint !== undefined &&
    file.decision !== 'rejected' &&
    file.fingerprint === fingerprint &&
    file.fieldId === fieldId &&
    file.name === name.name;
  let rateStatus: RateLimitStatus | undefined;
  let round = 0;

  const beforeAdmission = async (tx: Transaction): Promise<void> => {
    const locked = await lockVisit(services, tx, visit);
    round = locked.submission.times_sent;
    const now = services.clock.now();
    const hasOtherFolder = locked.submission.has_uploads && locked.submission.folder_name !== ownFolder;
    if (locked.intake.project_id !== projectId || hasOtherFolder)
      throw new ApiError('INVALID_STATE', 'The page has just been changed. Try again.');
    const files = await filesOfSubmission(tx, locked.intake, locked.submission, now);
    checkFreeSlot(
      fieldFor(locked.intake, fieldId, name),
      await dropRepeated(services, tx, locked, files, isSame),
    );
    await checkRoom(tx, locked.intake, { size, sender }, now);
    await spend(tx, SUBMISSION_UPLOADS, visit.submission.id, now);
    rateStatus = await spend(tx, UPLOADS, `${intakeId}:${visit.network}`, now);
  };

  const { created } = await createSession(services, { workspaceId, via: 'intake', limits, sender }, request, {
    beforeAdmission,
    async afterAdmission(tx, session) {
      const place = { field_id: field.id, field_key: field.key, field_label: field.label };
      const ids = {
        upload_id: session.id,
        file_id: session.file_id,
        intake_id: intakeId,
        submission_id: visit.submission.id,
      };
      await tx.query
        .insertInto('intake_uploads')
        .values({ ...ids, ...place, submitted: 0, fingerprint, round, replaces })
        .execute();
      await tx.query
        .updateTable('intake_submissions')
        .set({ has_uploads: 1, folder_name: ownFolder, active_at: session.created_at })
        .where('id', '=', visit.submission.id)
        .execute();
    },
  }).catch((error: unknown) => {
    // Once the rate is counted, the intake's own checks have passed, so the refusal is the plan's.
    throw rateStatus ? inVisitorsWords(error) : error;
  });
  return { created, rateStatus };
}
