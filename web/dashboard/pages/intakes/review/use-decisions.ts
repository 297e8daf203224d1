import { useState } from 'react';
import type { FileDecision } from '../../../../../src/contract/intakes/review.ts';
import type { Decision } from '../../../../../src/contract/intakes/rules.ts';
import type { SubmissionFile } from '../../../../../src/contract/intakes/visitor.ts';

export interface Verdict {
  decision: Decision | null;
  comment: string;
}

export interface Decisions {
  of(file: SubmissionFile): Verdict;
  set(file: SubmissionFile, changes: Partial<Verdict>): void;
  /** Those that differ from what is saved. */
  unsaved: FileDecision[];
  clear(): void;
}

function savedVerdict({ decision, comment }: SubmissionFile): Verdict {
  return { decision: decision ?? null, comment: comment ?? '' };
}

/** Decisions are gathered and saved together, so that the visitor gets one mail for the lot. */
export function useDecisions(files: SubmissionFile[]): Decisions {
  const [drafts, setDrafts] = useState<Record<string, Verdict>>({});
  // Once its replacement has begun, a rejection stands.
  const of = (file: SubmissionFile): Verdict =>
    (!file.replacedBy && drafts[file.fileId]) || savedVerdict(file);
  const unsaved = files.flatMap((file): FileDecision[] => {
    const [saved, { decision, comment: typed }] = [savedVerdict(file), of(file)];
    const comment = decision === 'rejected' ? typed.trim() : '';
    const isSame = decision === saved.decision && (decision !== 'rejected' || comment === saved.comment);
    return isSame ? [] : [{ fileId: file.fileId, decision, comment }];
  });
  return {
    of,
    set: (file, changes) =>
      setDrafts((old) => ({
        ...old,
        [file.fileId]: { ...(old[file.fileId] ?? savedVerdict(file)), ...changes },
      })),
    unsaved,
    clear: () => setDrafts({}),
  };
}
