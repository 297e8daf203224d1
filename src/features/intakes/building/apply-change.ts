import { invalid } from '../../../contract/errors.ts';
import { parsePath } from '../../../contract/file-names.ts';
import type { IntakeChange } from '../../../contract/intakes/intake.ts';
import { MAX_ALLOWED_EMAILS } from '../../../contract/intakes/rules.ts';
import { fromJson, toFlag, toJson } from '../../../platform/database/codec.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import { remindersOf } from '../intake-shapes.ts';
import { mergeFields } from './merge-fields.ts';
import { mergeQuestions } from './merge-questions.ts';

/** These leave room, within the limits on a path, for any field's key and any file's name. */
const FOLDER_LIMITS = { length: 700, depth: 30 };
const LIMITS_ABOVE_SUBMISSIONS = { length: 600, depth: 29 };

function readFolderPath(sent: string, { length, depth }: typeof FOLDER_LIMITS): string {
  const segments = parsePath(
    sent
      .split(/[/\\]/)
      .map((segment) => segment.trim())
      .join('/'),
    'folderPath',
  );
  const path = segments.join('/');
  if (/^[a-z]:$/i.test(segments[0] ?? '')) {
    throw invalid('folderPath', 'The folder is one in the project, so it has no drive letter. Remove it.');
  }
  if ([...path].length > length || segments.length > depth) {
    throw invalid(
      'folderPath',
      `The folder may have at most ${length} characters and ${depth} levels. Shorten it.`,
    );
  }
  return path;
}

function readExpiry(sent: string | null, before: IntakeRow, now: number): number | null {
  const time = sent === null ? null : Date.parse(sent);
  // A form sends back the date that it was given, which may have passed since.
  if (time !== null && time <= now && time !== before.expires_at) {
    throw invalid(
      'expiresAt',
      'The expiry is in the past. Choose a later time, or disable the intake to close it now.',
    );
  }
  return time;
}

export function checkAllowlist(intake: IntakeRow): void {
  if (intake.access_mode === 'email_verify' && fromJson(intake.allowed_emails).length === 0) {
    throw invalid(
      'allowedEmails',
      `An email gate needs 1 to ${MAX_ALLOWED_EMAILS} allowed addresses. Add one.`,
    );
  }
}

/** The row as `change` leaves it, or a validation error. The password and the logo are already in `before`. */
export function applyChange(before: IntakeRow, change: IntakeChange, now: number): IntakeRow {
  const row: IntakeRow = {
    ...before,
    name: change.name ?? before.name,
    project_id: change.projectId ?? before.project_id,
    access_mode: change.accessMode ?? before.access_mode,
    unsubmitted_days: change.unsubmittedDays ?? before.unsubmitted_days,
    unsubmitted_bytes: change.unsubmittedBytes ?? before.unsubmitted_bytes,
    questions: toJson({ ...fromJson(before.questions), ...change.questions }),
    updated_at: now,
  };
  if (change.allowedEmails !== undefined) row.allowed_emails = toJson([...new Set(change.allowedEmails)]);
  if (change.folderPerSubmission !== undefined)
    row.folder_per_submission = toFlag(change.folderPerSubmission);
  if (change.folderPath !== undefined || change.folderPerSubmission) {
    const limits = row.folder_per_submission ? LIMITS_ABOVE_SUBMISSIONS : FOLDER_LIMITS;
    row.folder_path = readFolderPath(change.folderPath ?? before.folder_path, limits);
  }
  if (change.embedOrigins !== undefined)
    row.embed_origins = change.embedOrigins.length > 0 ? toJson([...new Set(change.embedOrigins)]) : null;
  if (change.expiresAt !== undefined) row.expires_at = readExpiry(change.expiresAt, before, now);
  if (change.maxFileSize !== undefined) row.max_file_size = change.maxFileSize;
  if (change.maxSubmissions !== undefined) row.max_submissions = change.maxSubmissions;
  if (change.retentionDays !== undefined) row.retention_days = change.retentionDays;
  if (change.webhookId !== undefined) row.webhook_id = change.webhookId;
  if (change.notifyOwner !== undefined) row.notify_owner = toFlag(change.notifyOwner);
  if (change.replyTo !== undefined) row.reply_to = change.replyTo;
  if (change.reminders !== undefined) {
    const { daysBefore, daysAfter } = { ...remindersOf(before), ...change.reminders };
    const hasAny = change.reminders !== null && daysBefore.length + daysAfter.length > 0;
    row.reminders = hasAny ? toJson({ daysBefore, daysAfter }) : null;
  }
  if (change.review !== undefined) row.review = toFlag(change.review);
  if (change.customQuestions !== undefined)
    Object.assign(row, mergeQuestions(change.customQuestions, before));
  if (change.language !== undefined) row.language = change.language;
  if (change.branding !== undefined) {
    const { color, welcomeText, thankYouText } = { ...fromJson(before.branding), ...change.branding };
    row.branding = toJson({ color, welcomeText: welcomeText || null, thankYouText: thankYouText || null });
  }
  if (change.uploadFields !== undefined) {
    const known = [...fromJson(before.upload_fields), ...fromJson(before.retired_fields)];
    const { fields, retired } = mergeFields(change.uploadFields, known);
    row.upload_fields = toJson(fields);
    row.retired_fields = toJson(retired);
    const chosen = [...fromJson(before.chosen_keys), ...change.uploadFields.map(({ key }) => key)];
    const keys = [...fields, ...retired].map(({ key }) => key);
    row.chosen_keys = toJson(keys.filter((key) => chosen.includes(key)));
  }

  if (row.access_mode !== 'password') row.password_hash = null;
  else if (row.password_hash === null)
    throw invalid('password', 'A password gate needs a password. Set one.');
  // Erasing the last listed person leaves a gate with no address, which must not block other changes.
  const wasEmptied =
    before.state !== 'draft' &&
    before.access_mode === 'email_verify' &&
    fromJson(before.allowed_emails).length === 0;
  if (!wasEmptied && (change.allowedEmails !== undefined || row.state === 'active')) checkAllowlist(row);
  return row;
}
