import type { ReactNode } from 'react';
import type { FileEvent } from '../../../../../src/contract/dashboard/audit.ts';
import { FILE_HISTORY_DAYS } from '../../../../../src/contract/dashboard/file-actions.ts';
import { Badge, formatCount, formatDateTime, LoadMore, QueryBoundary } from '../../../../ui/index.ts';
import { useWorkspaceList } from '../../../api/index.ts';

function HistoryRow({ summary, times, actor, address, firstAt }: FileEvent): ReactNode {
  return (
    <li className="flex items-start justify-between gap-3 py-2">
      <div className="min-w-0 wrap-anywhere">
        <p>{summary}</p>
        <p className="text-xs text-muted">
          <time dateTime={firstAt}>{formatDateTime(firstAt)}</time>
          {[actor, address].map((part) => part && ` · ${part}`)}
        </p>
      </div>
      {times > 1 && <Badge>{`${formatCount(times)} times`}</Badge>}
    </li>
  );
}

export function FileHistory({ fileId }: { fileId: string }): ReactNode {
  const events = useWorkspaceList<FileEvent>(
    `/files/${fileId}/history`,
    { limit: 20 },
    { refetchInterval: 15_000 },
  );
  return (
    <section aria-label="History">
      <h3 className="font-medium">History</h3>
      <p className="text-xs text-muted">
        The last {FILE_HISTORY_DAYS} days. Repeated links and downloads are counted by the hour.
      </p>
      <QueryBoundary query={events} empty={<p className="py-2 text-muted">Nothing has been recorded.</p>}>
        {(rows) => (
          <ul className="mt-1 divide-y">
            {rows.map((event) => (
              <HistoryRow key={event.id} {...event} />
            ))}
          </ul>
        )}
      </QueryBoundary>
      <LoadMore query={events} />
    </section>
  );
}
