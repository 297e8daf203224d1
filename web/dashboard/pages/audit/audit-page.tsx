import { useNavigate, useSearch } from '@tanstack/react-router';
import { Download, ScrollText, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AuditEntry } from '../../../../src/contract/dashboard/audit.ts';
import {
  Button,
  Card,
  type Column,
  DataTable,
  EmptyState,
  formatDateTime,
  LoadMore,
  PageHeader,
  QueryBoundary,
} from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceList } from '../../api/index.ts';
import { DownloadLink } from '../../shell/download-link.tsx';
import { ActivityNotice } from './activity.tsx';
import { AuditFilters, type AuditSearch, actionLabel, startOfDay } from './audit-filters.tsx';

const COLUMNS: Column<AuditEntry>[] = [
  {
    header: 'Event',
    cell: ({ summary, action }) => (
      <span
        title={actionLabel(action)}
        className={action.endsWith('_failed') ? 'font-medium text-danger' : 'font-medium'}
      >
        {summary}
      </span>
    ),
  },
  { header: 'Person', className: 'md:min-w-48 md:wrap-anywhere', cell: ({ actor }) => actor },
  {
    header: 'Address',
    cell: ({ address }) => <span className="text-muted tabular-nums">{address ?? 'On the server'}</span>,
    className: 'md:whitespace-nowrap',
  },
  {
    header: 'Time',
    align: 'right',
    cell: ({ createdAt }) => <time dateTime={createdAt}>{formatDateTime(createdAt)}</time>,
  },
];

export function AuditPage(): ReactNode {
  const { api } = useWorkspace();
  const search = useSearch({ from: '/signed-in/w/$workspaceId/audit' });
  const navigate = useNavigate({ from: '/w/$workspaceId/audit' });
  const filter = { ...search, from: startOfDay(search.from), to: startOfDay(search.to, 1) };
  const entries = useWorkspaceList<AuditEntry>('/audit-log', filter, { keepPrevious: true });
  const show = (wanted: AuditSearch): Promise<void> => navigate({ search: wanted, replace: true });

  const empty = Object.values(filter).some(Boolean) ? (
    <EmptyState
      icon={SearchX}
      title="Nothing matches"
      action={<Button onClick={() => show({})}>Clear the filters</Button>}
    />
  ) : (
    <EmptyState icon={ScrollText} title="Nothing has happened yet" />
  );
  return (
    <>
      <PageHeader
        title="Audit log"
        description="Sign-ins, changes, downloads and exports in this workspace, kept for 400 days."
        actions={
          <DownloadLink
            icon={Download}
            href={api.url('/audit-log/export', filter)}
            check={() => api.get('/audit-log', { ...filter, limit: 1 })}
          >
            Export CSV
          </DownloadLink>
        }
      />
      {search.actorId && (
        <ActivityNotice actorId={search.actorId} onClear={() => show({ ...search, actorId: undefined })} />
      )}
      <AuditFilters search={search} onChange={(change) => show({ ...search, ...change })} />
      <Card flush>
        <QueryBoundary query={entries} empty={empty}>
          {(rows) => <DataTable label="Audit log" rows={rows} rowKey={({ id }) => id} columns={COLUMNS} />}
        </QueryBoundary>
        <LoadMore query={entries} />
      </Card>
    </>
  );
}
