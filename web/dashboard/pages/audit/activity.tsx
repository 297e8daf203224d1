/** The log of one key or token, by its id: a name may be shared with its successor. */
import { Link } from '@tanstack/react-router';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { FILE_HISTORY_DAYS } from '../../../../src/contract/dashboard/file-actions.ts';
import { Button, buttonClass } from '../../../ui/index.ts';
import { useWorkspace } from '../../api/index.ts';
import { DownloadLink } from '../../shell/download-link.tsx';

export function ActivityLink({ id, name }: { id: string; name: string }): ReactNode {
  const { id: workspaceId, canEverywhere } = useWorkspace();
  if (!canEverywhere('audit:view')) return null;
  return (
    <Link
      to="/w/$workspaceId/audit"
      params={{ workspaceId }}
      search={{ actorId: id }}
      aria-label={`Activity of ${name}`}
      className={buttonClass('ghost', 'sm')}
    >
      Activity
    </Link>
  );
}

export function ActivityNotice({ actorId, onClear }: { actorId: string; onClear: () => void }): ReactNode {
  const { api } = useWorkspace();
  return (
    <div className="mb-4 flex flex-wrap items-center gap-x-4 gap-y-3 rounded-xl border p-4">
      <p className="min-w-0 flex-1 basis-72">
        Showing what one key or token did. The list of files has each one that it uploaded, took a link to or
        deleted in the last {FILE_HISTORY_DAYS} days.
      </p>
      <div className="flex flex-wrap gap-2">
        <DownloadLink
          icon={Download}
          href={api.url('/audit-log/files/export', { actorId })}
          check={() => api.get('/audit-log/files', { actorId, limit: 1 })}
        >
          List of files
        </DownloadLink>
        <Button onClick={onClear}>Show everybody</Button>
      </div>
    </div>
  );
}
