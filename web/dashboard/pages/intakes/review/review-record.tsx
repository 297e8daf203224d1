/** What has happened in a submission's review: how its visitor was told, and every step. */
import type { ReactNode } from 'react';
import type { Submission } from '../../../../../src/contract/intakes/inbox.ts';
import type { Review, ReviewStep } from '../../../../../src/contract/intakes/review.ts';
import type { ReviewAction } from '../../../../../src/contract/intakes/rules.ts';
import { Banner, CopyField, Time } from '../../../../ui/index.ts';
import { useMe, useWorkspace, useWorkspaceQuery } from '../../../api/index.ts';
import { REFRESH_MS } from '../use-intake.ts';

const MAIL_POLL_MS = 1000;

function useReview({ intakeId, id }: Submission): Review | undefined {
  return useWorkspaceQuery<{ review: Review }>(`/intakes/${intakeId}/submissions/${id}/review`, undefined, {
    refetchInterval: ({ state }) =>
      state.data?.review.lastMail?.status === 'queued' ? MAIL_POLL_MS : REFRESH_MS,
  }).data?.review;
}

function whyUntold({ email, lastMail }: Review, hasSmtp: boolean): string | undefined {
  if (email === null) return 'There is no address to mail.';
  if (!hasSmtp) return 'Mail is not set up on this server.';
  if (lastMail === null) return `No mail has gone to ${email}.`;
  return lastMail.error === null ? undefined : `The mail to ${email} did not go out. ${lastMail.error}`;
}

export function SentBackNotice({ submission }: { submission: Submission }): ReactNode {
  const { instance } = useMe();
  const { can } = useWorkspace();
  const review = useReview(submission);
  const { reviewStatus, changesUrl } = submission;
  if (reviewStatus !== 'changes_requested' || !review) return null;
  if (!changesUrl && can('intake:manage')) {
    return (
      <Banner tone="warning" title="The visitor cannot get back in">
        Their link is revoked, or their address is off the list. Let them in again, so that they can make the
        changes.
      </Banner>
    );
  }
  const cause = whyUntold(review, instance.smtp);
  const told = review.lastMail?.status === 'sent' ? 'A mail went to' : 'A mail is on its way to';
  return (
    <div className="space-y-3">
      <Banner
        tone={cause ? 'warning' : 'info'}
        title={cause && changesUrl ? 'Pass the link on yourself' : 'Sent back'}
      >
        {cause ?? `${told} ${review.email}.`}
      </Banner>
      {changesUrl && (
        <CopyField
          label="Link for the changes"
          hint="Whoever has it can see and change this submission."
          value={changesUrl}
        />
      )}
    </div>
  );
}

const DEEDS: Record<ReviewAction, string> = {
  approved: 'approved',
  rejected: 'rejected',
  undone: 'undid the decision on',
  taken_back: 'took back',
  replaced: 'replaced',
  resubmitted: 'submitted again',
};

function Step({
  step: { action, fileId, fileName, comment, reviewer, timestamp },
}: {
  step: ReviewStep;
}): ReactNode {
  const subject = fileId === null ? action === 'approved' && 'the submission' : (fileName ?? 'a file');
  return (
    <li className="wrap-anywhere">
      <p>
        {reviewer ?? 'The visitor'} {DEEDS[action]} <bdi className="font-medium">{subject}</bdi>
      </p>
      {comment && <p className="whitespace-pre-line">“{comment}”</p>}
      <p className="text-muted">
        <Time value={timestamp} />
      </p>
    </li>
  );
}

export function ReviewHistory({ submission }: { submission: Submission }): ReactNode {
  const history = useReview(submission)?.history ?? [];
  if (history.length === 0) return null;
  const steps = history.map((step, position) => ({ step, position })).reverse();
  return (
    <section>
      <h3 className="mb-2 font-medium">History</h3>
      <ol className="space-y-2.5 border-l pl-3 text-[0.8125rem]">
        {steps.map(({ step, position }) => (
          <Step key={position} step={step} />
        ))}
      </ol>
    </section>
  );
}
