/** With `folderPerSubmission`, a file is stored as `{folder}/{submission}/{field key}/{name}`. */
import { isoTime } from '../../platform/clock.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import type { IntakeRow, SubmissionRow } from '../../platform/database/tables/intakes.ts';
import type { Services } from '../../platform/services.ts';
import { queueEmptyFolders } from '../files/index.ts';
import { requestOf } from './requests/links.ts';

const MAX_SENDER_LENGTH = 60;

/** Without what a path, or a disk that the folder is copied to, would refuse. */
function plainly(text: string): string {
  const words = text.replace(/[\s\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069/\\:*?"<>|]+/gu, ' ').trim();
  return [...words].slice(0, MAX_SENDER_LENGTH).join('').trim();
}

/**
 * The name of the submission's own folder, or null. The first file settles it, so a later change of the setting
 * does not split a submission. Answers come only after the files, so they cannot be part of it.
 */
export async function folderNameOf(
  db: Executor,
  intake: IntakeRow,
  submission: SubmissionRow,
): Promise<string | null> {
  if (submission.has_uploads) return submission.folder_name;
  if (!intake.folder_per_submission) return null;
  const request = await requestOf(db, submission);
  const sender = plainly(request?.name ?? '') || plainly(request?.email ?? submission.email ?? '');
  // The end of the id keeps apart two submissions of one day and one name.
  return [isoTime(submission.created_at).slice(0, 10), sender, submission.id.slice(-8)]
    .filter(Boolean)
    .join(' ');
}

/** The folder is named after a person, so an erasure takes it too, unless a member has put other files there. */
export async function eraseFolder(
  services: Services,
  tx: Transaction,
  submission: SubmissionRow,
): Promise<void> {
  if (submission.folder_name === null) return;
  const { project_id: projectId } = await tx.query
    .selectFrom('intakes')
    .select('project_id')
    .where('id', '=', submission.intake_id)
    .executeTakeFirstOrThrow();
  await queueEmptyFolders(services, tx, projectId, submission.folder_name);
}
