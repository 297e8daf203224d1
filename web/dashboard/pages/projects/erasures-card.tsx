import { Eraser } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Erasure } from '../../../../src/contract/dashboard/erasures.ts';
import type { ProjectSummary } from '../../../../src/contract/dashboard/projects.ts';
import {
  Badge,
  Button,
  Card,
  type Column,
  DataTable,
  ErrorState,
  LoadMore,
  Time,
} from '../../../ui/index.ts';
import { refreshWorkspace, useWorkspace, useWorkspaceList } from '../../api/index.ts';
import { describeErased, EraseDialog } from './erase-dialog.tsx';

const POLL_MS = 1000;

const COLUMNS: Column<Erasure>[] = [
  { header: 'Erased', cell: describeErased },
  { header: 'Chosen by', cell: ({ matchedBy }) => (matchedBy === 'metadata' ? 'Metadata' : 'Folder') },
  { header: 'Started', cell: ({ createdAt }) => <Time value={createdAt} /> },
  {
    header: 'Status',
    cell: ({ status }) =>
      status === 'done' ? <Badge tone="success">Done</Badge> : <Badge dot>Running</Badge>,
  },
];

export function ErasuresCard({ project }: { project: ProjectSummary }): ReactNode {
  const { id: workspaceId, can } = useWorkspace();
  const [erasing, setErasing] = useState(false);
  const erasures = useWorkspaceList<Erasure>('/erasures', { projectId: project.id, limit: 5 });
  const rows = erasures.data ?? [];
  const isRunning = rows.some(({ status }) => status === 'running');
  // The whole page, since the project's totals fall with it.
  useEffect(() => {
    if (!isRunning) return;
    const timer = setTimeout(() => void refreshWorkspace(workspaceId), POLL_MS);
    return () => clearTimeout(timer);
  }, [isRunning, workspaceId, erasures.dataUpdatedAt, erasures.errorUpdatedAt]);

  if (!can('file:manage') && rows.length === 0) return null;
  const list = erasures.isLoadingError ? (
    <ErrorState error={erasures.error} onRetry={() => erasures.refetch()} />
  ) : (
    rows.length > 0 && (
      <>
        <DataTable label="Erasures" rows={rows} rowKey={({ id }) => id} columns={COLUMNS} />
        <LoadMore query={erasures} />
      </>
    )
  );
  return (
    <>
      <Card
        flush={Boolean(list)}
        title="Erasures"
        description="Remove one person’s files by their metadata or folder, with their unfinished and failed uploads."
        actions={
          can('file:manage') && (
            <Button icon={Eraser} onClick={() => setErasing(true)}>
              Erase files
            </Button>
          )
        }
      >
        {list}
      </Card>
      {erasing && <EraseDialog project={project} onClose={() => setErasing(false)} />}
    </>
  );
}
