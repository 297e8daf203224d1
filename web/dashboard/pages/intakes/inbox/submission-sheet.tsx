import { Download, ListChecks, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Submission } from '../../../../../src/contract/intakes/inbox.ts';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import { QUESTIONS } from '../../../../../src/contract/intakes/rules.ts';
import {
  Banner,
  Button,
  capitalize,
  DetailList,
  formatDate,
  formatDateTime,
  plural,
  QueryBoundary,
  Sheet,
} from '../../../../ui/index.ts';
import { useWorkspace, useWorkspaceQuery } from '../../../api/index.ts';
import { DownloadLink } from '../../../shell/download-link.tsx';
import { SubmissionBadge } from '../review/review-badges.tsx';
import { ReviewDialog } from '../review/review-dialog.tsx';
import { ReviewHistory, SentBackNotice } from '../review/review-record.tsx';
import { REFRESH_MS } from '../use-intake.ts';
import { EraseDialog } from './erase-dialog.tsx';
import { ResponseList } from './response-list.tsx';
import { receivedFiles, senderOf } from './submission-facts.ts';
import { SubmissionFiles } from './submission-files.tsx';

function detailsOf(submission: Submission): { label: string; value: ReactNode }[] {
  const { submitterEmail, answers, createdAt, completedAt, deletesAt } = submission;
  return [
    { label: 'Status', value: <SubmissionBadge submission={submission} /> },
    { label: 'Personal link of', value: submission.request?.email },
    { label: 'Your reference', value: submission.request?.reference },
    { label: 'Verified email', value: submitterEmail },
    ...QUESTIONS.map((question) => ({
      label: capitalize(question),
      value: answers[question] && <span className="whitespace-pre-wrap">{answers[question]}</span>,
    })),
    { label: completedAt ? 'Submitted' : 'Started', value: formatDateTime(completedAt ?? createdAt) },
    { label: 'Kept until', value: deletesAt && formatDate(deletesAt) },
  ].filter(({ value }) => value);
}

function canChange(submission: Submission | undefined): boolean {
  return (
    submission !== undefined && (submission.status === 'not_submitted' || submission.reviewStatus !== null)
  );
}

interface SubmissionSheetProps {
  intake: Intake;
  submissionId: string;
  /** Shows another submission in its place. */
  onShow: (submissionId: string) => void;
  onClose: () => void;
}

export function SubmissionSheet({ intake, submissionId, onShow, onClose }: SubmissionSheetProps): ReactNode {
  const { api, can } = useWorkspace();
  const [erasing, setErasing] = useState(false);
  const [reviewing, setReviewing] = useState(false);
  const path = `/intakes/${intake.id}/submissions/${encodeURIComponent(submissionId)}`;
  const query = useWorkspaceQuery<{ submission: Submission }>(path, undefined, {
    refetchInterval: ({ state }) => canChange(state.data?.submission) && REFRESH_MS,
  });
  const submission = query.data?.submission;
  const mayReview = can('intake:manage') && Boolean(submission?.reviewStatus);
  const footer = submission && (
    <>
      {can('intake:manage') && (
        <Button icon={Trash2} onClick={() => setErasing(true)}>
          Erase
        </Button>
      )}
      {receivedFiles(submission).length > 0 && (
        <DownloadLink
          variant={mayReview ? 'secondary' : 'primary'}
          icon={Download}
          href={api.url(`${path}/archive`)}
          check={() => api.get(path)}
        >
          Download ZIP
        </DownloadLink>
      )}
      {mayReview && (
        <Button variant="primary" icon={ListChecks} onClick={() => setReviewing(true)}>
          Review
        </Button>
      )}
    </>
  );
  return (
    <Sheet title={submission ? senderOf(submission) : 'Submission'} onClose={onClose} footer={footer}>
      <QueryBoundary query={query}>
        {({ submission }) => (
          <div className="space-y-5">
            <DetailList items={detailsOf(submission)} />
            <ResponseList intake={intake} submission={submission} />
            <SentBackNotice submission={submission} />
            {submission.deletedFileCount > 0 && (
              <Banner tone="warning">
                {plural(submission.deletedFileCount, 'file that arrived has', 'files that arrived have')}{' '}
                since been deleted from the project.
              </Banner>
            )}
            <SubmissionFiles intake={intake} files={submission.files} />
            <ReviewHistory submission={submission} />
            {reviewing && mayReview && (
              <ReviewDialog
                key={submission.id}
                intake={intake}
                submission={submission}
                onNext={onShow}
                onClose={() => setReviewing(false)}
              />
            )}
            {erasing && (
              <EraseDialog submission={submission} onClose={() => setErasing(false)} onErased={onClose} />
            )}
          </div>
        )}
      </QueryBoundary>
    </Sheet>
  );
}
