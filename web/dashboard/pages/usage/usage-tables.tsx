import { Boxes } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProjectUsage, UploadTotals, Usage } from '../../../../src/contract/dashboard/usage.ts';
import {
  Badge,
  Card,
  type Column,
  DataTable,
  EmptyState,
  formatBytes,
  formatCount,
  LoadMore,
  QueryBoundary,
  Select,
  tellApart,
} from '../../../ui/index.ts';
import { useWorkspaceList } from '../../api/index.ts';

const TOTALS: Column<UploadTotals>[] = [
  { header: 'Uploads', align: 'right', cell: ({ uploads }) => formatCount(uploads) },
  { header: 'Attempts', align: 'right', cell: ({ attempts }) => formatCount(attempts) },
  { header: 'Uploaded', align: 'right', cell: ({ uploadedBytes }) => formatBytes(uploadedBytes) },
  { header: 'Served', align: 'right', cell: ({ bytesServed }) => formatBytes(bytesServed) },
];

function monthName(month: string): string {
  return new Date(month).toLocaleDateString('en', { month: 'long', year: 'numeric', timeZone: 'UTC' });
}

export function UsageByProject({ usage }: { usage: Usage }): ReactNode {
  const [month, setMonth] = useState(usage.month);
  const projects = useWorkspaceList<ProjectUsage>('/usage/projects', { month }, { keepPrevious: true });
  const months = usage.months.map(({ month }) => ({ value: month, label: monthName(month) }));
  return (
    <Card
      flush
      title="By project"
      actions={<Select hideLabel label="Month" options={months} value={month} onChange={setMonth} />}
    >
      <QueryBoundary query={projects} empty={<EmptyState icon={Boxes} title="No projects yet" />}>
        {(rows) => (
          <DataTable
            label="Usage by project"
            rows={tellApart(rows.map((row) => ({ ...row, id: row.projectId })))}
            rowKey={({ projectId }) => projectId}
            columns={[
              {
                header: 'Project',
                cell: ({ name, deleted }) => (
                  <span className="font-medium">
                    {name} {deleted && <Badge>Deleted</Badge>}
                  </span>
                ),
              },
              ...TOTALS,
              { header: 'Stored now', align: 'right', cell: ({ storedBytes }) => formatBytes(storedBytes) },
            ]}
          />
        )}
      </QueryBoundary>
      <LoadMore query={projects} />
    </Card>
  );
}

export function UsageByMonth({ usage }: { usage: Usage }): ReactNode {
  return (
    <Card flush title="By month">
      <DataTable
        label="Usage by month"
        rows={usage.months}
        rowKey={({ month }) => month}
        columns={[
          { header: 'Month', cell: ({ month }) => <span className="font-medium">{monthName(month)}</span> },
          ...TOTALS,
        ]}
      />
    </Card>
  );
}
