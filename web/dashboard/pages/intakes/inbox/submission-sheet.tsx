import { Download, Trash2 } from 'lucide-react';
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
import { ProgressBadge } from '../badges.tsx';
import { REFRESH_MS } from '../use-intake.ts';
import { EraseDialog } from './erase-dialog.tsx';
import { receivedFiles, senderOf } from './submission-facts.ts';
import { SubmissionFiles } from './submission-files.tsx';

function detailsOf(submission: Submission): { label: string; value: ReactNode }[] {
  const { status, submitterEmail, answers, createdAt, completedAt, deletesAt } = submission;
  return [
    { label: 'Status', value: <ProgressBadge status={status} /> },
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

interface SubmissionSheetProps {
  intake: Intake;
  submissionId: string;
  onClose: () => void;
}

export function SubmissionSheet({ intake, submissionId, onClose }: SubmissionSheetProps): ReactNode {
  const { api, can } = useWorkspace();
  const [erasing, setErasing] = useState(false);
  const path = `/intakes/${intake.id}/submissions/${encodeURIComponent(submissionId)}`;
  const query = useWorkspaceQuery<{ submission: Submission }>(path, undefined, {
    refetchInterval: ({ state }) => state.data?.submission.status === 'not_submitted' && REFRESH_MS,
  });
  const submission = query.data?.submission;
  const footer = submission && (
    <>
      {can('intake:manage') && (
        <Button icon={Trash2} onClick={() => setErasing(true)}>
          Erase
        </Button>
      )}
      {receivedFiles(submission).length > 0 && (
        <DownloadLink
          variant="primary"
          icon={Download}
          href={api.url(`${path}/archive`)}
          check={() => api.get(path)}
        >
          Download ZIP
        </DownloadLink>
      )}
    </>
  );
  return (
    <Sheet title={submission ? senderOf(submission) : 'Submission'} onClose={onClose} footer={footer}>
      <QueryBoundary query={query}>
        {({ submission }) => (
          <div className="space-y-5">
            <DetailList items={detailsOf(submission)} />
            {submission.deletedFileCount > 0 && (
              <Banner tone="warning">
                {plural(submission.deletedFileCount, 'file that arrived has', 'files that arrived have')}{' '}
                since been deleted from the project.
              </Banner>
            )}
            <SubmissionFiles intake={intake} files={submission.files} />
            {erasing && (
              <EraseDialog submission={submission} onClose={() => setErasing(false)} onErased={onClose} />
            )}
          </div>
        )}
      </QueryBoundary>
    </Sheet>
  );
}
