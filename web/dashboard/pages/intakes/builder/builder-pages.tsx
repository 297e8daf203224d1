import { useParams } from '@tanstack/react-router';
import { FolderPlus, Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, Card, EmptyState, PageHeader, QueryBoundary } from '../../../../ui/index.ts';
import { useProjects, useWorkspace } from '../../../api/index.ts';
import { NewProjectDialog } from '../../projects/new-project-dialog.tsx';
import { BackLink } from '../back-link.tsx';
import { IntakeBadge } from '../badges.tsx';
import { useIntake } from '../use-intake.ts';
import { Builder } from './builder.tsx';

function ForManagers({ children }: { children: ReactNode }): ReactNode {
  if (useWorkspace().can('intake:manage')) return children;
  return (
    <Card flush>
      <EmptyState icon={Lock} title="Viewers cannot change intakes">
        Ask an admin of this workspace for the member role.
      </EmptyState>
    </Card>
  );
}

function NoProject(): ReactNode {
  const { canEverywhere } = useWorkspace();
  const [adding, setAdding] = useState(false);
  return (
    <Card flush>
      <EmptyState
        icon={FolderPlus}
        title="A project comes first"
        action={
          canEverywhere('project:manage') && (
            <Button variant="primary" onClick={() => setAdding(true)}>
              New project
            </Button>
          )
        }
      >
        An intake saves its files in a project, which an admin creates.
      </EmptyState>
      {adding && <NewProjectDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}

export function NewIntakePage(): ReactNode {
  const projects = useProjects();
  return (
    <>
      <PageHeader title="New intake" back={<BackLink />} />
      <ForManagers>
        <QueryBoundary query={projects}>
          {([first]) => (first ? <Builder projectId={first.id} /> : <NoProject />)}
        </QueryBoundary>
      </ForManagers>
    </>
  );
}

export function EditIntakePage(): ReactNode {
  const query = useIntake(useParams({ from: '/signed-in/w/$workspaceId/intakes/$intakeId/edit' }).intakeId);
  const intake = query.data?.intake;
  return (
    <>
      <PageHeader
        title="Edit intake"
        badge={intake && <IntakeBadge status={intake.status} />}
        back={<BackLink intake={intake} />}
      />
      <ForManagers>
        <QueryBoundary query={query}>
          {({ intake: saved }) => <Builder key={saved.id} saved={saved} projectId={saved.projectId} />}
        </QueryBoundary>
      </ForManagers>
    </>
  );
}
