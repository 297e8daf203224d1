import { CircleCheck, RotateCw, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FailedUpload } from '../../../../src/contract/dashboard/files.ts';
import {
  Badge,
  Button,
  ConfirmDialog,
  EmptyState,
  formatBytes,
  formatDate,
  IconButton,
  LoadMore,
  QueryBoundary,
  Time,
} from '../../../ui/index.ts';
import { useWorkspaceList, useWorkspaceMutation } from '../../api/index.ts';
import { readFailure, SOURCE_LABELS } from './labels.ts';
import { useLibrary } from './library-context.ts';

export function useFailedUploads(): ReturnType<typeof useWorkspaceList<FailedUpload>> {
  return useWorkspaceList(
    '/uploads/failed',
    { projectId: useLibrary().project.id },
    { refetchInterval: 15_000 },
  );
}

export function FailedUploads(): ReactNode {
  const { project, canManage } = useLibrary();
  const failed = useFailedUploads();
  // The path to delete, while asking first.
  const [doomed, setDoomed] = useState<{ path: string; title: string }>();
  const dismiss = useWorkspaceMutation((api, path: string) => api.delete(path), { toastError: !doomed });

  function onDismiss({ uploadId, retryableUntil }: FailedUpload): void {
    const path = `/uploads/failed/${uploadId}`;
    if (retryableUntil) setDoomed({ path, title: 'Dismiss this upload?' });
    else dismiss.mutate(path);
  }

  const empty = (
    <EmptyState icon={CircleCheck} title="No failed uploads">
      An upload that expires, holds the wrong content or is refused by a scanner shows here, with the reason.
    </EmptyState>
  );
  return (
    <>
      <QueryBoundary query={failed} empty={empty}>
        {(uploads) => (
          <>
            <div className="flex items-center justify-between gap-4 border-b bg-canvas px-4 py-2.5">
              <p className="text-muted">These never became files, and cannot be downloaded.</p>
              {canManage && (
                <Button
                  size="sm"
                  onClick={() =>
                    setDoomed({
                      path: `/uploads/failed?projectId=${project.id}`,
                      title: 'Dismiss all failed uploads?',
                    })
                  }
                >
                  Dismiss all
                </Button>
              )}
            </div>
            <ul aria-label="Failed uploads" className="divide-y">
              {uploads.map((upload) => (
                <FailedRow key={upload.uploadId} upload={upload} onDismiss={() => onDismiss(upload)} />
              ))}
            </ul>
          </>
        )}
      </QueryBoundary>
      <LoadMore query={failed} />
      {doomed && (
        <ConfirmDialog
          title={doomed.title}
          description="Bytes that were kept for another scan are deleted, so the upload can no longer be retried."
          confirmLabel="Dismiss"
          onConfirm={() => dismiss.mutateAsync(doomed.path)}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}

function FailedRow({ upload, onDismiss }: { upload: FailedUpload; onDismiss: () => void }): ReactNode {
  const { canManage } = useLibrary();
  const { kind, label, sentence } = readFailure(upload.failureReason);
  const retry = useWorkspaceMutation((api) => api.post(`/uploads/failed/${upload.uploadId}/retry`), {
    success: 'Scanning it again',
    toastError: true,
  });
  return (
    <li className="flex items-start gap-2 px-4 py-3">
      <div className="min-w-0 flex-1 space-y-1 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
          <span className="font-medium">{upload.originalName}</span>
          <Badge tone={kind === 'expired' ? 'neutral' : kind === 'scan_failed' ? 'warning' : 'danger'}>
            {label}
          </Badge>
        </div>
        <p>{sentence}</p>
        <p className="text-xs text-muted">
          {upload.sizeBytes > 0 && `${formatBytes(upload.sizeBytes)} · `}
          {SOURCE_LABELS[upload.uploadedVia]} · <Time value={upload.failedAt} />
          {upload.retryableUntil && ` · Kept for a retry until ${formatDate(upload.retryableUntil)}`}
        </p>
      </div>
      {canManage && upload.retryableUntil && (
        <Button
          size="sm"
          icon={RotateCw}
          aria-label={`Retry ${upload.originalName}`}
          loading={retry.isPending}
          onClick={() => retry.mutate()}
        >
          Retry
        </Button>
      )}
      {canManage && <IconButton icon={X} label={`Dismiss ${upload.originalName}`} onClick={onDismiss} />}
    </li>
  );
}
