import { Ban, Search, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { WorkspacePlan } from '../../../../src/contract/dashboard/usage.ts';
import {
  Badge,
  Button,
  Card,
  DataTable,
  EmptyState,
  formatBytes,
  formatCount,
  LoadMore,
  Menu,
  MenuItem,
  plural,
  QueryBoundary,
} from '../../../ui/index.ts';
import { api, useWorkspaceList } from '../../api/index.ts';
import { PlanDialog } from './plan-dialog.tsx';
import { SuspensionDialog } from './suspension-dialog.tsx';

export function AllWorkspaces(): ReactNode {
  const workspaces = useWorkspaceList<WorkspacePlan>('/admin/workspaces', {}, { from: api });
  const [editing, setEditing] = useState<WorkspacePlan | null>(null);
  const [suspending, setSuspending] = useState<WorkspacePlan | null>(null);
  return (
    <Card
      flush
      title="Every workspace on this server"
      description="Only the administrator sees this list, assigns plans and suspends workspaces."
    >
      <QueryBoundary query={workspaces} empty={<EmptyState icon={Search} title="No workspaces" />}>
        {(rows) => (
          <DataTable
            label="Workspaces"
            rows={rows}
            rowKey={({ id }) => id}
            columns={[
              {
                header: 'Workspace',
                cell: ({ id, name, suspension }) => (
                  <>
                    <p className="font-medium">
                      {name} {suspension && <Badge tone="danger">Suspended</Badge>}
                    </p>
                    <p className="font-mono text-xs text-muted">{id}</p>
                  </>
                ),
              },
              { header: 'Plan', cell: (workspace) => <Plan {...workspace} /> },
              { header: 'Uploads this month', align: 'right', cell: ({ uploads }) => formatCount(uploads) },
              {
                header: 'Traffic this month',
                align: 'right',
                cell: ({ bytesServed }) => formatBytes(bytesServed),
              },
              { header: 'Stored', align: 'right', cell: ({ storedBytes }) => formatBytes(storedBytes) },
            ]}
            actions={(workspace) => (
              <>
                {' '}
                <Button
                  size="sm"
                  aria-label={`Change plan of ${workspace.name}`}
                  onClick={() => setEditing(workspace)}
                >
                  Change plan
                </Button>
                <Menu label={`Actions for ${workspace.name}`}>
                  <MenuItem
                    danger={!workspace.suspension}
                    icon={workspace.suspension ? Undo2 : Ban}
                    onSelect={() => setSuspending(workspace)}
                  >
                    {workspace.suspension ? 'Restore' : 'Suspend'}
                  </MenuItem>
                </Menu>
              </>
            )}
          />
        )}
      </QueryBoundary>
      <LoadMore query={workspaces} />
      {editing && <PlanDialog workspace={editing} onClose={() => setEditing(null)} />}
      {suspending && <SuspensionDialog workspace={suspending} onClose={() => setSuspending(null)} />}
    </Card>
  );
}

function Plan({ planLabel, overrides }: WorkspacePlan): ReactNode {
  const overridden = Object.keys(overrides).length;
  return (
    <span className="flex flex-wrap items-center gap-2">
      {planLabel} {overridden > 0 && <Badge tone="accent">{plural(overridden, 'override')}</Badge>}
    </span>
  );
}
