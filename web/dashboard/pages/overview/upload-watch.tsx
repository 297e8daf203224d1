import { Link } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { Banner, buttonClass } from '../../../ui/index.ts';
import { useWorkspace } from '../../api/index.ts';

/** Says when an upload has completed since the guide was opened. */
export function UploadWatch({ uploads, projectId }: { uploads: number; projectId: string }): ReactNode {
  const workspaceId = useWorkspace().id;
  const [before] = useState(uploads);
  const open = (
    <Link
      to="/w/$workspaceId/files"
      params={{ workspaceId }}
      search={{ projectId }}
      className={buttonClass('secondary', 'sm')}
    >
      Open files
    </Link>
  );
  return (
    <div role="status" className="mt-4">
      {uploads > before ? (
        <Banner tone="success" title="A file arrived" action={open}>
          It was checked, scanned and stored.
        </Banner>
      ) : (
        <p className="flex items-center gap-2 text-muted">
          <span className="size-2 animate-pulse rounded-full bg-signal" /> Waiting for a file…
        </p>
      )}
    </div>
  );
}
