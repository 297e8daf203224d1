import { Link, useNavigate } from '@tanstack/react-router';
import { Inbox, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Intake } from '../../../../src/contract/intakes/intake.ts';
import {
  buttonClass,
  Card,
  type Column,
  CopyButton,
  DataTable,
  EmptyState,
  LoadMore,
  PageHeader,
  plural,
  QueryBoundary,
  Time,
} from '../../../ui/index.ts';
import { useProjects, useWorkspace, useWorkspaceList } from '../../api/index.ts';
import { IntakeBadge } from './badges.tsx';
import { GATES } from './gates.ts';
import { IntakeMenu } from './intake-menu.tsx';
import { describeCount } from './use-intake.ts';

const INTAKE = '/w/$workspaceId/intakes/$intakeId';

export function IntakesPage(): ReactNode {
  const { id: workspaceId, can } = useWorkspace();
  const navigate = useNavigate();
  const list = useWorkspaceList<Intake>('/intakes');
  const projects = useProjects().data;
  const create = can('intake:manage') && (
    <Link to="/w/$workspaceId/intakes/new" params={{ workspaceId }} className={buttonClass('primary')}>
      <Plus aria-hidden="true" /> New intake
    </Link>
  );
  const columns: Column<Intake>[] = [
    {
      header: 'Name',
      cell: (intake) => (
        <>
          <Link
            to={INTAKE}
            params={{ workspaceId, intakeId: intake.id }}
            className="font-medium hover:underline"
          >
            {intake.name}
          </Link>
          <p className="text-[0.8125rem] text-muted">
            {[
              projects?.find(({ id }) => id === intake.projectId)?.name,
              plural(intake.uploadFields.length, 'field'),
            ]
              .filter(Boolean)
              .join(' · ')}
          </p>
        </>
      ),
    },
    { header: 'Status', cell: ({ status }) => <IntakeBadge status={status} /> },
    { header: 'Gate', cell: ({ accessMode }) => GATES[accessMode].label },
    { header: 'Submissions', align: 'right', cell: describeCount },
    {
      header: 'Latest',
      hideOnPhone: true,
      cell: (intake) => <Time value={intake.lastSubmissionAt} fallback="None yet" />,
    },
    {
      header: 'Expiry',
      hideOnPhone: true,
      cell: (intake) => <Time value={intake.expiresAt} fallback="None" />,
    },
  ];
  return (
    <>
      <PageHeader
        title="Intakes"
        description="Pages on which people without an account send you files."
        actions={list.data?.length !== 0 && create}
      />
      <Card flush>
        <QueryBoundary
          query={list}
          empty={
            <EmptyState icon={Inbox} title="No intakes yet" action={create}>
              An intake lists the files that you need, such as a passport and three payslips. You send its
              link, and they arrive here, checked and scanned.
            </EmptyState>
          }
        >
          {(rows) => (
            <DataTable
              label="Intakes"
              rows={rows}
              rowKey={({ id }) => id}
              columns={columns}
              onRowClick={({ id }) => navigate({ to: INTAKE, params: { workspaceId, intakeId: id } })}
              actions={(intake) => (
                <>
                  {intake.status === 'active' && intake.accessMode !== 'personal' && (
                    <CopyButton value={intake.url} label={`Copy the link of ${intake.name}`} />
                  )}
                  {can('intake:manage') && <IntakeMenu inList intake={intake} />}
                </>
              )}
            />
          )}
        </QueryBoundary>
        <LoadMore query={list} />
      </Card>
    </>
  );
}
