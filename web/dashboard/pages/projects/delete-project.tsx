import { useNavigate } from '@tanstack/react-router';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProjectSummary } from '../../../../src/contract/dashboard/projects.ts';
import { Button, Card, ConfirmDialog, formatBytes, plural } from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceMutation } from '../../api/index.ts';
import { cachedCopiesNote } from './cache-time.ts';

export function DeleteProject({ project }: { project: ProjectSummary }): ReactNode {
  const workspaceId = useWorkspace().id;
  const navigate = useNavigate();
  const [confirming, setConfirming] = useState(false);
  const remove = useWorkspaceMutation((api) => api.delete(`/projects/${project.id}`), {
    success: 'Project deleted',
    onSuccess: () =>
      navigate({
        to: '/w/$workspaceId/projects',
        params: { workspaceId },
        replace: true,
        ignoreBlocker: true,
      }),
  });
  const contents = `${plural(project.storedFiles, 'file')} (${formatBytes(project.storedBytes)})`;
  return (
    <>
      <Card
        title="Delete this project"
        description="Its files and intakes go with it, and their links stop working."
        actions={
          <Button variant="danger" icon={Trash2} onClick={() => setConfirming(true)}>
            Delete project
          </Button>
        }
      />
      {confirming && (
        <ConfirmDialog
          title={`Delete ${project.name}?`}
          description={`This deletes the project, its intakes and its ${contents}. It cannot be undone. ${cachedCopiesNote(project)}`}
          confirmLabel="Delete project"
          typeToConfirm={project.name}
          onConfirm={() => remove.mutateAsync()}
          onClose={() => setConfirming(false)}
        />
      )}
    </>
  );
}
