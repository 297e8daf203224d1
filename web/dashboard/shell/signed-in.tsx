import { useQuery } from '@tanstack/react-query';
import { Navigate, Outlet } from '@tanstack/react-router';
import { type ReactNode, useEffect } from 'react';
import { ErrorState, readPreference, Spinner } from '../../ui/index.ts';
import { toQueryString } from '../api/client.ts';
import { MeContext, meQuery, useMe } from '../api/session.ts';

export function SignedIn(): ReactNode {
  const { data: me, error, refetch } = useQuery(meQuery);

  useEffect(() => {
    if (me !== null) return;
    const here = location.pathname + location.search;
    location.replace(`/sign-in${toQueryString({ redirect: here === '/' ? null : here })}`);
  }, [me]);

  if (me) {
    return (
      <MeContext value={me}>
        <Outlet />
      </MeContext>
    );
  }
  return (
    <main className="grid min-h-dvh place-items-center">
      {error ? (
        <ErrorState level={1} error={error} onRetry={refetch} />
      ) : (
        <div role="status" aria-busy="true" aria-label="Loading" className="text-muted">
          <Spinner />
        </div>
      )}
    </main>
  );
}

/** Opens the workspace that was used last. */
export function Home(): ReactNode {
  const { workspaces } = useMe();
  const workspace = workspaces.find(({ id }) => id === readPreference('workspace')) ?? workspaces[0];
  if (!workspace) return <Navigate to="/new-workspace" replace />;
  return <Navigate to="/w/$workspaceId" params={{ workspaceId: workspace.id }} replace />;
}
