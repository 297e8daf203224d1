import { Link, useNavigate } from '@tanstack/react-router';
import { Boxes, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProjectSummary } from '../../../../src/contract/dashboard/projects.ts';
import {
  Badge,
  Button,
  Card,
  CopyButton,
  DataTable,
  EmptyState,
  formatBytes,
  formatCount,
  LoadMore,
  PageHeader,
  QueryBoundary,
} from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceList } from '../../api/index.ts';
import { NewProjectDialog } from './new-project-dialog.tsx';
import { describeRetention } from './retention.ts';

export function ProjectsPage(): ReactNode {
  const { canEverywhere } = useWorkspace();
  const projects = useWorkspaceList<ProjectSummary>('/projects');
  const [creating, setCreating] = useState(false);
  const create = canEverywhere('project:manage') && (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
      New project
    </Button>
  );
  const empty = (
    <EmptyState icon={Boxes} title="No projects yet">
      Every file belongs to a project.{' '}
      {create ? 'Create one to start uploading.' : 'An admin can create one.'}
    </EmptyState>
  );
  return (
    <>
      <PageHeader
        title="Projects"
        description="A project holds files, and says which sites may upload them and how long they are kept."
        actions={create}
      />
      <Card flush>
        <QueryBoundary query={projects} empty={empty}>
          {(rows) => <ProjectTable projects={rows} />}
        </QueryBoundary>
        <LoadMore query={projects} />
      </Card>
      {creating && <NewProjectDialog onClose={() => setCreating(false)} />}
    </>
  );
}

function ProjectTable({ projects }: { projects: ProjectSummary[] }): ReactNode {
  const workspaceId = useWorkspace().id;
  const navigate = useNavigate();
  const to = '/w/$workspaceId/projects/$projectId';
  return (
    <DataTable
      label="Projects"
      rows={projects}
      rowKey={({ id }) => id}
      onRowClick={({ id }) => navigate({ to, params: { workspaceId, projectId: id } })}
      columns={[
        {
          header: 'Name',
          cell: ({ id, name }) => (
            <>
              <Link
                to={to}
                params={{ workspaceId, projectId: id }}
                className="inline-block py-0.5 font-medium hover:underline"
              >
                {name}
              </Link>
              <p className="font-mono text-xs text-muted">{id}</p>
            </>
          ),
        },
        { header: 'Origins', cell: (project) => <Origins {...project} /> },
        {
          header: 'Files kept',
          className: 'whitespace-nowrap',
          cell: ({ retentionDays }) => describeRetention(retentionDays),
        },
        { header: 'Files', align: 'right', cell: ({ storedFiles }) => formatCount(storedFiles) },
        { header: 'Stored', align: 'right', cell: ({ storedBytes }) => formatBytes(storedBytes) },
      ]}
      actions={({ id, name }) => <CopyButton value={id} label={`Copy the ID of ${name}`} />}
    />
  );
}

function Origins({ uploadCorsOrigins: [first, ...others], refusedOrigins }: ProjectSummary): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
      <span className={first ? 'wrap-anywhere' : 'text-muted'}>{first ?? 'None'}</span>
      {others.length > 0 && <span className="text-muted">+{others.length} more</span>}
      {refusedOrigins.length > 0 && <Badge tone="warning">{refusedOrigins.length} refused</Badge>}
    </span>
  );
}
