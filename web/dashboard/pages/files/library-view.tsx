import { FolderTree, FolderX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { OpenedFolder } from '../../../../src/contract/dashboard/files.ts';
import {
  buttonClass,
  Card,
  EmptyState,
  ErrorState,
  IconButton,
  LoadingState,
  PageHeader,
  RequestError,
  Sheet,
} from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceQuery } from '../../api/index.ts';
import { PROJECT_TOP, useAddress } from './address.ts';
import { AddressLink } from './address-link.tsx';
import { Breadcrumbs } from './browse/breadcrumbs.tsx';
import { Contents } from './browse/contents.tsx';
import { Places } from './browse/places.tsx';
import { ProjectWatch } from './browse/project-watch.tsx';
import { TaskDialog } from './dialogs/task-dialog.tsx';
import { FailedUploads } from './failed-uploads.tsx';
import { type Library, LibraryContext, type Task } from './library-context.ts';
import { PageActions } from './page-actions.tsx';
import { Quarantine } from './quarantine.tsx';
import { PageDropZone } from './uploads/page-drop-zone.tsx';

interface LibraryViewProps {
  project: Library['project'];
  projects: Library['project'][];
}

export function LibraryView({ project, projects }: LibraryViewProps): ReactNode {
  const canManage = useWorkspace().can('file:manage');
  const [{ folderId, view }] = useAddress();
  const [task, start] = useState<Task>();
  const [placesOpen, setPlacesOpen] = useState(false);
  const opened = useWorkspaceQuery<OpenedFolder>(
    `/folders/${encodeURIComponent(folderId ?? '')}`,
    undefined,
    {
      enabled: Boolean(folderId),
    },
  );
  const isGone = opened.error instanceof RequestError && opened.error.status === 404;
  const trail = opened.data && !isGone ? [...opened.data.ancestors, opened.data.folder] : [];
  const isReady = !folderId || trail.length > 0;

  function body(): ReactNode {
    if (view === 'failed') return <FailedUploads />;
    if (view === 'quarantine') return <Quarantine />;
    if (isReady) return <Contents key={folderId} />;
    if (!isGone)
      return opened.error ? <ErrorState error={opened.error} onRetry={opened.refetch} /> : <LoadingState />;
    const back = (
      <AddressLink change={PROJECT_TOP} className={buttonClass()}>
        Back to the project
      </AddressLink>
    );
    return (
      <EmptyState icon={FolderX} title="This folder is gone" action={back}>
        It was deleted, with all that it held.
      </EmptyState>
    );
  }

  return (
    <LibraryContext value={{ project, trail, canManage, start }}>
      <PageHeader title="Files" actions={canManage && <PageActions disabled={!isReady} />} />
      <ProjectWatch />
      <div className="items-start gap-6 xl:flex">
        <div className="sticky top-6 -m-1 max-h-[calc(100dvh-3rem)] w-54 shrink-0 overflow-y-auto p-1 max-xl:hidden">
          <Places projects={projects} />
        </div>
        <Card flush className="flex-1">
          <div className="flex min-h-13 items-center gap-2 border-b px-3 py-2 sm:px-4">
            <IconButton
              icon={FolderTree}
              variant="secondary"
              label="Projects and folders"
              className="xl:hidden"
              onClick={() => setPlacesOpen(true)}
            />
            <Breadcrumbs />
          </div>
          {body()}
        </Card>
      </div>
      <Sheet size="drawer" title="Folders" open={placesOpen} onClose={() => setPlacesOpen(false)}>
        <Places projects={projects} onNavigate={() => setPlacesOpen(false)} />
      </Sheet>
      {task && <TaskDialog task={task} onClose={() => start(undefined)} />}
      {canManage && isReady && <PageDropZone />}
    </LibraryContext>
  );
}
