/** What events hold about files and people, whatever their type. */
import { LIMITS } from '../../contract/dashboard/limit-labels.ts';
import type { DeliveredType } from '../../contract/dashboard/webhooks.ts';
import type { EventData } from '../../contract/events.ts';
import type { FileObject } from '../../contract/schemas/files.ts';

/** Every member that any event's data can have. */
export type AnyData = Partial<
  FileObject &
    EventData<'file.quarantined'> &
    EventData<'upload.failed'> &
    EventData<'intake.completed'> &
    EventData<'usage.threshold'>
>;

/** The file objects in the data, to be changed in place. */
export function fileObjectsIn(data: AnyData): FileObject[] {
  return data.files ?? (data.url === undefined ? [] : [data as FileObject]);
}

/** The ids of the files and the submission that it tells of. */
export function subjectsOf(data: AnyData): string[] {
  const ids = [data.fileId, data.submissionId, ...(data.files ?? []).map((file) => file.fileId)];
  return [...new Set(ids)].filter((id) => id !== undefined);
}

export function describeSubject({ name, originalName, files, submitter, limit, threshold }: AnyData): string {
  if (limit !== undefined) return `${LIMITS[limit].label}: ${threshold}%`;
  if (files === undefined) return name ?? originalName ?? '';
  return `${files.length} ${files.length === 1 ? 'file' : 'files'}${submitter ? ` from ${submitter.email}` : ''}`;
}

function eraseFile(file: AnyData): void {
  if (file.name !== undefined) file.name = '';
  if (file.path !== undefined) file.path = `projects/${file.projectId}/files/${file.fileId}/`;
  if (file.originalName !== undefined) file.originalName = '';
  // The sentence after the kind can quote names.
  if (file.failureReason !== undefined)
    file.failureReason = `${file.failureReason.split(':', 1)[0]}: Erased.`;
  if (file.reason !== undefined) file.reason = 'Erased.';
  delete file.metadata;
}

/** Removes, in place, what the data says of one file or submission. Its ids stay. */
export function eraseSubject(data: AnyData, subjectId: string): void {
  const isSubmission = data.submissionId === subjectId;
  for (const file of data.files ?? [data]) if (isSubmission || file.fileId === subjectId) eraseFile(file);
  // Who sent a submission goes with the last of its files.
  if (data.files?.some((file) => file.name !== '')) return;
  delete data.submitter;
  delete data.request;
  delete data.answers;
  delete data.responses;
}

/** Once erased, these would announce a file that is gone and has no name. */
export const NOT_RESENT_ONCE_ERASED: DeliveredType[] = ['file.uploaded', 'file.updated'];
