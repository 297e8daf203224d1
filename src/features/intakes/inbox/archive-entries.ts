import { ApiError } from '../../../contract/errors.ts';
import type { Submission } from '../../../contract/intakes/inbox.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { IntakeRow, IntakeUploadRow } from '../../../platform/database/tables/intakes.ts';
import { MAX_ARCHIVE_FILES, type ZipEntry } from '../../../platform/http/send-zip.ts';
import type { Services } from '../../../platform/services.ts';
import { inWords } from '../responses.ts';
import { collectedFiles } from '../submission-files.ts';
import { allSubmissions } from './submissions.ts';

/** Somebody's words as one segment of a path. */
export function asSegment(text: string): string {
  return [...text.replace(/[\s/\\]+/g, ' ')].slice(0, 80).join('').trim();
}

/** The end of the id keeps two submissions apart when they have one day and one name. */
export function submissionTitle({
  id,
  request,
  submitterEmail,
  answers,
  completedAt,
  createdAt,
}: Submission): string {
  const asked = request && [request.name ?? request.email, request.reference].join(' ');
  const sender = asSegment(asked ?? submitterEmail ?? answers.name ?? answers.reference ?? '');
  return [(completedAt ?? createdAt).slice(0, 10), sender, id.slice(-8)].filter(Boolean).join(' ');
}

/** Each field's folder by its id: its label of today, numbered where two fields have one label. */
function fieldFolders(intake: IntakeRow, files: IntakeUploadRow[]): Map<string, string> {
  const folders = new Map<string, string>();
  const removed = files.map((file) => ({ id: file.field_id, key: file.field_key, label: file.field_label }));
  for (const { id, key, label } of [
    ...fromJson(intake.upload_fields),
    ...fromJson(intake.retired_fields),
    ...removed,
  ]) {
    if (folders.has(id)) continue;
    const wanted = asSegment(label) || key;
    const taken = [...folders.values()];
    let name = wanted;
    for (let number = 2; taken.includes(name); number++) name = `${wanted} (${number})`;
    folders.set(id, name);
  }
  return folders;
}

export async function* submissionEntries(
  { db }: Services,
  intake: IntakeRow,
  submission: Submission,
  folder = '',
): AsyncGenerator<ZipEntry> {
  const files = await collectedFiles(db)
    .where('submission_id', '=', submission.id)
    .orderBy('upload_id')
    .execute();
  const folders = fieldFolders(intake, files);
  for (const { file_id, field_id, name, blob_key, size_bytes, created_at, submitted } of files) {
    if (blob_key === null || (submission.status === 'submitted' && !submitted)) continue;
    yield {
      path: `${folder}${folders.get(field_id)}/${name}`,
      modifiedAt: created_at,
      fileId: file_id,
      blobKey: blob_key,
      size: size_bytes,
    };
  }
  const responses = Object.entries(submission.responses).map(([key, value]) => [
    submission.responseLabels[key],
    inWords(value),
  ]);
  const answers = [...Object.entries(submission.answers), ...responses].map(
    ([question, answer]) => `${question}: ${answer}\r\n`,
  );
  if (answers.length > 0) {
    const modifiedAt = Date.parse(submission.completedAt ?? submission.createdAt);
    yield { path: `${folder}Answers.txt`, modifiedAt, text: answers.join('') };
  }
}

export async function checkFitsInArchive({ db }: Services, intake: IntakeRow): Promise<void> {
  const uploads = db.query
    .selectFrom('intake_uploads')
    .select('upload_id')
    .where('intake_id', '=', intake.id);
  if (await uploads.where('submitted', '=', 1).limit(1).offset(MAX_ARCHIVE_FILES).executeTakeFirst()) {
    throw new ApiError(
      'VALIDATION_ERROR',
      'A ZIP may hold at most 100,000 files. Download submissions one by one.',
    );
  }
}

export async function* intakeEntries(services: Services, intake: IntakeRow): AsyncGenerator<ZipEntry> {
  for await (const submission of allSubmissions(services, intake, 'submitted')) {
    yield* submissionEntries(services, intake, submission, `${submissionTitle(submission)}/`);
  }
}
