// The visitor's page runs this file, so it imports no schema library.
import type { SubmissionFile } from './visitor.ts';

/** A file that the visitor has added since the submission was sent back. */
export interface Addition {
  fieldId: string;
  name: string;
  /** The rejected file that they meant it for. */
  replaces?: string | null;
}

const MATCHES: ((addition: Addition, rejected: SubmissionFile) => boolean)[] = [
  ({ replaces }, { fileId }) => replaces === fileId,
  (addition, { name }) => addition.name === name,
  () => true,
];

/**
 * Each new file takes the place of one rejected file of its field: the one that the visitor named, or else the one
 * with its name, or else the oldest.
 */
export function pairReplacements<New extends Addition>(
  files: readonly SubmissionFile[],
  additions: New[],
): Map<SubmissionFile, New> {
  const pairs = new Map<SubmissionFile, New>();
  const free = new Set(additions);
  for (const matches of MATCHES) {
    for (const file of files) {
      if (file.decision !== 'rejected' || pairs.has(file)) continue;
      const found = [...free].find(
        (addition) => addition.fieldId === file.fieldId && matches(addition, file),
      );
      if (found === undefined) continue;
      pairs.set(file, found);
      free.delete(found);
    }
  }
  return pairs;
}
