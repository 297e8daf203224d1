import { Link } from '@tanstack/react-router';
import { FolderOpen } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import {
  buttonClass,
  Card,
  EmptyState,
  PageHeader,
  QueryBoundary,
  readPreference,
  writePreference,
} from '../../../ui/index.ts';
import { useProjects, useWorkspace } from '../../api/index.ts';
import { PROJECT_TOP, useAddress } from './address.ts';
import { AddressLink } from './address-link.tsx';
import { LibraryView } from './library-view.tsx';

export function FilesPage(): ReactNode {
  const { id, canEverywhere } = useWorkspace();
  const projects = useProjects();
  const [{ projectId }, go] = useAddress();
  const all = projects.data ?? [];
  const named = all.find((project) => project.id === (projectId ?? readPreference(`files-project.${id}`)));
  const project = projectId ? named : (named ?? all[0]);

  useEffect(() => {
    if (!project) return;
    writePreference(`files-project.${id}`, project.id);
    if (!projectId) go({ projectId: project.id }, { replace: true });
  });

  if (project) return <LibraryView key={project.id} project={project} projects={all} />;

  const toProjects = canEverywhere('project:manage') && (
    <Link to="/w/$workspaceId/projects" params={{ workspaceId: id }} className={buttonClass('primary')}>
      Create a project
    </Link>
  );
  const toAnother = (
    <AddressLink change={{ ...PROJECT_TOP, projectId: undefined }} className={buttonClass()}>
      Show another project
    </AddressLink>
  );
  return (
    <>
      <PageHeader title="Files" />
      <Card flush>
        <QueryBoundary
          query={projects}
          empty={
            <EmptyState icon={FolderOpen} title="No projects yet" action={toProjects}>
              Files are kept in projects, which an admin creates.
            </EmptyState>
          }
        >
          {() => (
            <EmptyState icon={FolderOpen} title="No such project" action={toAnother}>
              It was deleted, or is not one of yours.
            </EmptyState>
          )}
        </QueryBoundary>
      </Card>
    </>
  );
}
