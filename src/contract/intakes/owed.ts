// The visitor's page runs this file, so it imports no schema library.
import type { UploadField } from './parts.ts';
import type { SubmissionFile } from './visitor.ts';

type Counted = Pick<SubmissionFile, 'fieldId' | 'status' | 'decision' | 'replacedBy'>;

export interface Owed<File> {
  field: UploadField;
  /** How many more files the field needs, once the rejected ones are set aside. */
  missing: number;
  /** Rejected, and neither replaced nor taken back. */
  rejected: File[];
}

/** An optional field takes no file at all, or its `minFiles`. */
export function missingFiles({ required, minFiles }: UploadField, count: number): number {
  return required || count > 0 ? Math.max(0, minFiles - count) : 0;
}

/** The fields that keep a submission with these files from being sent. */
export function owedBy<File extends Counted>(fields: UploadField[], files: File[]): Owed<File>[] {
  return fields.flatMap((field) => {
    const ready = files.filter(({ fieldId, status }) => fieldId === field.id && status === 'COMPLETED');
    const missing = missingFiles(field, ready.filter(({ decision }) => decision !== 'rejected').length);
    const rejected = ready.filter(({ decision, replacedBy }) => decision === 'rejected' && !replacedBy);
    return missing > 0 || rejected.length > 0 ? [{ field, missing, rejected }] : [];
  });
}
