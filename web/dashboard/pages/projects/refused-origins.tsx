import type { ReactNode } from 'react';
import type { ProjectSummary, RefusedOrigin } from '../../../../src/contract/dashboard/projects.ts';
import { Button, Card, Time } from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceMutation } from '../../api/index.ts';

/** Shows only while there are any. */
export function RefusedOrigins({ project }: { project: ProjectSummary }): ReactNode {
  const { id: projectId, refusedOrigins: refused } = project;
  if (refused.length === 0) return null;
  return (
    <Card
      flush
      title="Recently refused origins"
      description="Pages on these sites tried to upload and were turned away. Allow only those that are yours."
      className="border-signal"
    >
      <ul className="divide-y">
        {refused.map((entry) => (
          <Row key={entry.origin} projectId={projectId} {...entry} />
        ))}
      </ul>
    </Card>
  );
}

function Row({ projectId, origin, lastSeenAt }: RefusedOrigin & { projectId: string }): ReactNode {
  const manages = useWorkspace().can('project:manage');
  const allow = useWorkspaceMutation((api) => api.post(`/projects/${projectId}/origins`, { origin }), {
    success: `${origin} can now upload`,
    toastError: true,
  });
  const dismiss = useWorkspaceMutation(
    (api) => api.delete(`/projects/${projectId}/refused-origins?${new URLSearchParams({ origin })}`),
    { toastError: true },
  );
  return (
    <li className="flex flex-wrap items-center gap-2 px-4 py-3 sm:px-5">
      <div className="min-w-0 flex-1 basis-48">
        <p className="font-medium wrap-anywhere">{origin}</p>
        <p className="text-xs text-muted">
          Last tried <Time value={lastSeenAt} />
        </p>
      </div>
      {manages && (
        <div className="ml-auto flex gap-2">
          <Button
            size="sm"
            variant="ghost"
            aria-label={`Dismiss ${origin}`}
            loading={dismiss.isPending}
            onClick={() => dismiss.mutate()}
          >
            Dismiss
          </Button>
          <Button
            size="sm"
            aria-label={`Allow ${origin}`}
            loading={allow.isPending}
            onClick={() => allow.mutate()}
          >
            Allow
          </Button>
        </div>
      )}
    </li>
  );
}
