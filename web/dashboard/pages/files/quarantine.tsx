import { ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { QuarantinedFile } from '../../../../src/contract/dashboard/files.ts';
import {
  Badge,
  Button,
  ConfirmDialog,
  EmptyState,
  formatBytes,
  LoadMore,
  QueryBoundary,
  Time,
} from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceList, useWorkspaceMutation } from '../../api/index.ts';
import { SOURCE_LABELS } from './labels.ts';
import { useLibrary } from './library-context.ts';
import { folderPathOf } from './paths.ts';

/** Only admins may see it, so for others it is never fetched. */
export function useQuarantine(): ReturnType<typeof useWorkspaceList<QuarantinedFile>> {
  const enabled = useWorkspace().can('project:manage');
  return useWorkspaceList('/quarantine', { projectId: useLibrary().project.id }, { enabled });
}

interface RowProps {
  file: QuarantinedFile;
  onRelease: () => void;
  onDelete: () => void;
}

function QuarantinedRow({ file, onRelease, onDelete }: RowProps): ReactNode {
  const folder = folderPathOf(file);
  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-2 px-4 py-3">
      <div className="min-w-0 flex-1 basis-64 space-y-1 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
          <span className="font-medium">{file.name}</span>
          {file.isPublic && <Badge tone="warning">Was public</Badge>}
        </div>
        <p>{file.reason}</p>
        <p className="text-xs text-muted">
          {folder && `${folder} · `}
          {formatBytes(file.sizeBytes)} · {SOURCE_LABELS[file.uploadedVia]} · Quarantined{' '}
          <Time value={file.quarantinedAt} />
        </p>
      </div>
      <div className="flex gap-2">
        <Button size="sm" aria-label={`Release ${file.name}`} onClick={onRelease}>
          Release
        </Button>
        <Button size="sm" aria-label={`Delete ${file.name}`} onClick={onDelete}>
          Delete
        </Button>
      </div>
    </li>
  );
}

export function Quarantine(): ReactNode {
  const canSee = useWorkspace().can('project:manage');
  const held = useQuarantine();
  const [releasing, setReleasing] = useState<QuarantinedFile>();
  const [doomed, setDoomed] = useState<QuarantinedFile>();
  const release = useWorkspaceMutation((api, id: string) => api.post(`/quarantine/${id}/release`), {
    success: 'File released',
  });
  const remove = useWorkspaceMutation((api, id: string) => api.delete(`/quarantine/${id}`), {
    success: 'File deleted',
  });

  if (!canSee) return <EmptyState icon={ShieldCheck} title="Only admins see the quarantine" />;
  const empty = (
    <EmptyState icon={ShieldCheck} title="Nothing is in quarantine">
      A stored file that a later scan refuses is held here, out of everybody's reach.
    </EmptyState>
  );
  return (
    <>
      <QueryBoundary query={held} empty={empty}>
        {(files) => (
          <>
            <p className="border-b bg-canvas px-4 py-2.5 text-muted">
              A later scan refused these files. None of their links work, and they still count towards your
              storage.
            </p>
            <ul aria-label="Quarantined files" className="divide-y">
              {files.map((file) => (
                <QuarantinedRow
                  key={file.fileId}
                  file={file}
                  onRelease={() => setReleasing(file)}
                  onDelete={() => setDoomed(file)}
                />
              ))}
            </ul>
          </>
        )}
      </QueryBoundary>
      <LoadMore query={held} />
      {releasing && (
        <ConfirmDialog
          title={`Release ${releasing.name}?`}
          description={`${releasing.reason} Release it only if you know that this is a false alarm. ${releasing.isPublic ? 'Its public link' : 'Its links'} will work again, and later scans will pass over this finding.`}
          confirmLabel="Release file"
          onConfirm={() => release.mutateAsync(releasing.fileId)}
          onClose={() => setReleasing(undefined)}
        />
      )}
      {doomed && (
        <ConfirmDialog
          title={`Delete ${doomed.name}?`}
          description="Its bytes and its name are removed for good."
          confirmLabel="Delete file"
          onConfirm={() => remove.mutateAsync(doomed.fileId)}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}
