import type { ReactNode } from 'react';
import type { Submission } from '../../../../../src/contract/intakes/inbox.ts';
import type { ReviewStatus } from '../../../../../src/contract/intakes/rules.ts';
import type { SubmissionFile } from '../../../../../src/contract/intakes/visitor.ts';
import { Badge, type BadgeTone } from '../../../../ui/index.ts';
import { ProgressBadge } from '../badges.tsx';

export const REVIEW_LOOKS: Record<ReviewStatus, { tone: BadgeTone; label: string }> = {
  pending: { tone: 'info', label: 'To review' },
  changes_requested: { tone: 'warning', label: 'Sent back' },
  approved: { tone: 'success', label: 'Approved' },
};

export function SubmissionBadge({
  submission: { status, reviewStatus },
}: {
  submission: Submission;
}): ReactNode {
  if (reviewStatus === null) return <ProgressBadge status={status} />;
  const { tone, label } = REVIEW_LOOKS[reviewStatus];
  return <Badge tone={tone}>{label}</Badge>;
}

/** What a review has made of a file, if anything. */
export function FileVerdict({ file: { decision, comment, isNew } }: { file: SubmissionFile }): ReactNode {
  if (!decision && !isNew) return null;
  return (
    <p className="mt-1 text-[0.8125rem] whitespace-pre-line">
      {isNew && <Badge>Not submitted yet</Badge>}
      {decision === 'approved' && <Badge tone="success">Approved</Badge>}
      {decision === 'rejected' && <Badge tone="danger">Rejected</Badge>} {comment}
    </p>
  );
}
