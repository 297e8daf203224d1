import type { SelectQueryBuilder } from 'kysely';
import type { UploadField } from '../../contract/intakes/parts.ts';
import { pairReplacements } from '../../contract/intakes/replacements.ts';
import { takesSlot } from '../../contract/intakes/rules.ts';
import type { SubmissionFile } from '../../contract/intakes/visitor.ts';
import { fromJson } from '../../platform/database/codec.ts';
import type { Executor } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables/index.ts';
import type { IntakeRow, IntakeUploadRow, SubmissionRow } from '../../platform/database/tables/intakes.ts';
import { type StoredFile, storedFiles } from '../files/index.ts';
import { sessionSummaries } from '../uploads/index.ts';
import { isEditable } from './review/review-state.ts';

export type FieldOfFile = Pick<SubmissionFile, 'fieldId' | 'fieldKey' | 'fieldLabel'>;

/** A field that is still there gives its label of today; a removed one, the label that it had. */
export function fieldOf(fields: UploadField[], upload: IntakeUploadRow): FieldOfFile {
  const label = fields.find(({ id }) => id === upload.field_id)?.label;
  return { fieldId: upload.field_id, fieldKey: upload.field_key, fieldLabel: label ?? upload.field_label };
}

export function uploadsOf(db: Executor, submissionId: string): Promise<IntakeUploadRow[]> {
  return db.query
    .selectFrom('intake_uploads')
    .selectAll()
    .where('submission_id', '=', submissionId)
    .orderBy('upload_id')
    .execute();
}

/**
 * What each submission shows, oldest first, under the names that the visitor gave. One statement reads session and
 * file, so an upload that completes meanwhile is seen as one or the other.
 */
export async function filesOfSubmissions(
  db: Executor,
  intake: IntakeRow,
  submissions: SubmissionRow[],
  now: number,
): Promise<Map<string, SubmissionFile[]>> {
  const shown = new Map(submissions.map(({ id }): [string, SubmissionFile[]] => [id, []]));
  if (submissions.length === 0) return shown;
  // An upload that was left out of a finalize stays hidden when the submission is sent back.
  const openRounds = new Map(submissions.filter(isEditable).map(({ id, times_sent }) => [id, times_sent]));
  const fields = fromJson(intake.upload_fields);
  const rows = await db.query
    .selectFrom('intake_uploads as upload')
    .leftJoin(sessionSummaries(now), 'session.id', 'upload.upload_id')
    .leftJoin(storedFiles(db).as('file'), 'file.id', 'upload.file_id')
    .selectAll('upload')
    .select(['session.status', 'session.failure_reason', 'file.id as stored_id'])
    .select(({ fn }) => [
      fn.coalesce('file.original_name', 'session.original_name').as('path'),
      fn.coalesce('file.size_bytes', 'session.size_bytes').as('size_bytes'),
    ])
    .where('upload.submission_id', 'in', [...shown.keys()])
    .orderBy('upload.upload_id')
    .execute();
  for (const row of rows) {
    const status = row.stored_id !== null ? 'COMPLETED' : row.status === 'COMPLETED' ? null : row.status;
    if (status === null || status === 'CANCELLED') continue;
    if (!row.submitted && row.round !== openRounds.get(row.submission_id)) continue;
    shown.get(row.submission_id)?.push({
      uploadId: row.upload_id,
      fileId: row.file_id,
      ...fieldOf(fields, row),
      name: row.path?.split('/').at(-1) ?? '',
      sizeBytes: row.size_bytes ?? 0,
      status,
      failureReason: row.failure_reason,
      fingerprint: row.fingerprint ?? undefined,
      decision: row.decision ?? undefined,
      comment: row.comment ?? undefined,
      isNew: (!row.submitted && row.round > 0) || undefined,
    });
  }
  const meantFor = new Map(rows.map(({ upload_id, replaces }) => [upload_id, replaces]));
  for (const files of shown.values()) {
    const additions = files
      .filter(({ isNew, status }) => isNew && takesSlot(status))
      .map((file) => ({ ...file, replaces: meantFor.get(file.uploadId) }));
    for (const [rejected, { fileId }] of pairReplacements(files, additions)) rejected.replacedBy = fileId;
  }
  return shown;
}

export async function filesOfSubmission(
  db: Executor,
  intake: IntakeRow,
  submission: SubmissionRow,
  now: number,
): Promise<SubmissionFile[]> {
  return (await filesOfSubmissions(db, intake, [submission], now)).get(submission.id) ?? [];
}

/** By submission: the files that arrived and have since been deleted from the project. */
export async function deletedFileCounts(
  db: Executor,
  submissionIds: string[],
  now: number,
): Promise<Map<string, number>> {
  if (submissionIds.length === 0) return new Map();
  const rows = await db.query
    .selectFrom('intake_uploads as upload')
    .innerJoin('intake_submissions as submission', 'submission.id', 'upload.submission_id')
    .leftJoin(sessionSummaries(now), 'session.id', 'upload.upload_id')
    .leftJoin(storedFiles(db).as('file'), 'file.id', 'upload.file_id')
    .select(({ fn }) => ['upload.submission_id', fn.countAll<number>().as('count')])
    .where('upload.submission_id', 'in', submissionIds)
    .where('file.id', 'is', null)
    .where((where) =>
      where('upload.submitted', '=', 1).or(
        where('submission.completed_at', 'is', null).and('session.status', '=', 'COMPLETED'),
      ),
    )
    .groupBy('upload.submission_id')
    .execute();
  return new Map(rows.map((row) => [row.submission_id, row.count]));
}

export type CollectedFile = StoredFile & IntakeUploadRow;

/** Stored files with their place in a submission, to be narrowed by the caller. */
export function collectedFiles(
  db: Executor,
): SelectQueryBuilder<Tables, 'files' | 'intake_uploads', CollectedFile> {
  return storedFiles(db)
    .innerJoin('intake_uploads', 'intake_uploads.file_id', 'files.id')
    .selectAll('intake_uploads');
}
