import { Link } from '@tanstack/react-router';
import { Compass, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { buttonClass, EmptyState, ErrorState, useDocumentTitle } from '../../ui/index.ts';

export function NotFoundPage(): ReactNode {
  useDocumentTitle('Page not found');
  const home = (
    <Link to="/" className={buttonClass('primary')}>
      Go to the dashboard
    </Link>
  );
  return (
    <div className="pt-[12dvh]">
      <EmptyState level={1} icon={Compass} title="Page not found" action={home}>
        The address may be mistyped, or belong to a workspace that you are not a member of.
      </EmptyState>
    </div>
  );
}

/** Retries by reloading, which also mends a tab left open across an upgrade. */
export function ErrorPage({ error }: { error: unknown }): ReactNode {
  return (
    <div className="pt-[12dvh]">
      <ErrorState level={1} error={error} onRetry={() => location.reload()} />
    </div>
  );
}

export function NoAccessPage(): ReactNode {
  useDocumentTitle('No access');
  return (
    <div className="pt-[12dvh]">
      <EmptyState level={1} icon={Lock} title="This page is for admins">
        Your role in this workspace does not include it. An admin or owner can change your role.
      </EmptyState>
    </div>
  );
}
