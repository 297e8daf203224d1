/** The files that a sent-back submission already had. They are not the queue's, which holds only what is added. */
import { pairReplacements } from '../../../src/contract/intakes/replacements.ts';
import type { SubmissionFile } from '../../../src/contract/intakes/visitor.ts';
import { type FileRow, isComing } from './file-rows.ts';

export type EarlierFiles = readonly SubmissionFile[];

/** The rejected file whose own button picked a file. The server knows it once the upload has begun. */
export const pickedFor = new WeakMap<File, string>();

/** Those of a field that count toward its fewest and most files. */
export function keptIn(earlier: EarlierFiles, id: string): SubmissionFile[] {
  return earlier.filter(({ fieldId, decision }) => fieldId === id && decision !== 'rejected');
}

/** As the server will pair them, but without waiting for it. */
export function replacementsOf(
  earlier: EarlierFiles,
  rows: readonly FileRow[],
): Map<SubmissionFile, { name: string }> {
  const additions = rows.filter(isComing).map(({ target, name, file, fileId }) => ({
    fieldId: target,
    name,
    replaces:
      (file && pickedFor.get(file)) ??
      earlier.find(({ replacedBy }) => fileId && replacedBy === fileId)?.fileId,
  }));
  return pairReplacements(earlier, additions);
}

export function stillRejected(earlier: EarlierFiles, rows: readonly FileRow[]): SubmissionFile[] {
  const replacements = replacementsOf(earlier, rows);
  return earlier.filter((file) => file.decision === 'rejected' && !replacements.has(file));
}
