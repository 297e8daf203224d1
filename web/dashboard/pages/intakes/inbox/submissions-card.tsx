import { Download, Inbox, Sheet, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Submission } from '../../../../../src/contract/intakes/inbox.ts';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import {
  Card,
  type Column,
  DataTable,
  EmptyState,
  formatBytes,
  IconButton,
  LoadMore,
  plural,
  QueryBoundary,
  Select,
  Time,
} from '../../../../ui/index.ts';
import { useWorkspace, useWorkspaceList } from '../../../api/index.ts';
import { DownloadLink } from '../../../shell/download-link.tsx';
import { REVIEW_LOOKS, SubmissionBadge } from '../review/review-badges.tsx';
import { keptCount, REFRESH_MS } from '../use-intake.ts';
import { EraseDialog } from './erase-dialog.tsx';
import { receivedFiles, senderOf } from './submission-facts.ts';

const FILTERS = [
  { value: '', label: 'All' },
  { value: 'submitted', label: 'Submitted' },
  { value: 'not_submitted', label: 'Not submitted' },
];

const REVIEW_FILTERS = Object.entries(REVIEW_LOOKS).map(([value, { label }]) => ({ value, label }));

interface SubmissionsCardProps {
  intake: Intake;
  status: string | undefined;
  onFilter: (status: string | undefined) => void;
  onOpen: (submissionId: string) => void;
}

function describeFiles(submission: Submission): string {
  const files = receivedFiles(submission);
  const bytes = files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  const kept = files.length === 0 ? 'None' : `${plural(files.length, 'file')}, ${formatBytes(bytes)}`;
  return submission.deletedFileCount > 0 ? `${kept} (${submission.deletedFileCount} deleted)` : kept;
}

export function SubmissionsCard({
  intake,
  status: asked,
  onFilter,
  onOpen,
}: SubmissionsCardProps): ReactNode {
  const { api, can } = useWorkspace();
  const [doomed, setDoomed] = useState<Submission>();
  const path = `/intakes/${intake.id}`;
  const filters = intake.review ? [...FILTERS, ...REVIEW_FILTERS] : FILTERS;
  const status = filters.find(({ value }) => value === asked)?.value ?? '';
  const list = useWorkspaceList<Submission>(
    `${path}/submissions`,
    status in REVIEW_LOOKS ? { reviewStatus: status } : { status },
    { refetchInterval: REFRESH_MS, keepPrevious: true },
  );
  const columns: Column<Submission>[] = [
    {
      header: 'From',
      cell: (row) => (
        <>
          <button
            type="button"
            className="text-left font-medium hover:underline"
            onClick={() => onOpen(row.id)}
          >
            {senderOf(row)}
          </button>
          <p className="text-[0.8125rem] text-muted">
            {[
              ...new Set([
                row.request?.email,
                row.request?.reference,
                row.answers.name,
                row.answers.reference,
              ]),
            ]
              .filter((text) => text && text !== senderOf(row))
              .join(' · ')}
          </p>
        </>
      ),
    },
    { header: 'Status', cell: (row) => <SubmissionBadge submission={row} /> },
    { header: 'Files', cell: describeFiles },
    { header: 'When', cell: (row) => <Time value={row.completedAt ?? row.createdAt} /> },
  ];
  const tools = (
    <>
      <Select
        hideLabel
        label="Show"
        value={status}
        options={filters}
        onChange={(next) => onFilter(next || undefined)}
      />
      <DownloadLink icon={Sheet} href={api.url(`${path}/export`)} check={() => api.get(path)}>
        Export CSV
      </DownloadLink>
      {keptCount(intake) > 0 && (
        <DownloadLink icon={Download} href={api.url(`${path}/archive`)} check={() => api.get(path)}>
          Download all
        </DownloadLink>
      )}
    </>
  );
  return (
    <Card
      flush
      title="Submissions"
      actions={(status !== '' || Boolean(list.data?.length) || list.isPlaceholderData) && tools}
    >
      <QueryBoundary
        query={list}
        empty={
          <EmptyState
            icon={Inbox}
            title={
              status
                ? 'No such submissions'
                : `No submissions ${intake.erasedSubmissionCount > 0 ? 'left' : 'yet'}`
            }
          >
            {status
              ? 'None has this status.'
              : 'A submission appears here as soon as a visitor starts to send a file.'}
          </EmptyState>
        }
      >
        {(rows) => (
          <DataTable
            label="Submissions"
            rows={rows}
            rowKey={({ id }) => id}
            columns={columns}
            onRowClick={({ id }) => onOpen(id)}
            actions={
              can('intake:manage')
                ? (row) => (
                    <IconButton
                      icon={Trash2}
                      label={`Erase the submission from ${senderOf(row)}`}
                      onClick={() => setDoomed(row)}
                    />
                  )
                : undefined
            }
          />
        )}
      </QueryBoundary>
      <LoadMore query={list} />
      {doomed && <EraseDialog submission={doomed} onClose={() => setDoomed(undefined)} />}
    </Card>
  );
}
