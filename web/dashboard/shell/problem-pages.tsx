import { Link } from '@tanstack/react-router';
import { Ban, Compass, Lock, ShieldCheck, UserMinus } from 'lucide-react';
import type { ReactNode } from 'react';
import { buttonClass, EmptyState, ErrorState, useDocumentTitle } from '../../ui/index.ts';

const HOME = (
  <Link to="/" className={buttonClass('primary')}>
    Go to the dashboard
  </Link>
);

export function NotFoundPage(): ReactNode {
  useDocumentTitle('Page not found');
  return (
    <div className="pt-[12dvh]">
      <EmptyState level={1} icon={Compass} title="Page not found" action={HOME}>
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

export function NoAccessPage({ isLimited }: { isLimited?: boolean }): ReactNode {
  useDocumentTitle('No access');
  return (
    <div className="pt-[12dvh]">
      <EmptyState
        level={1}
        icon={Lock}
        title={isLimited ? 'This page is about the whole workspace' : 'This page is for admins'}
      >
        {isLimited
          ? 'Your access is limited to some projects. An admin or owner can change that.'
          : 'Your role in this workspace does not include it. An admin or owner can change your role.'}
      </EmptyState>
    </div>
  );
}

export function SecondFactorOwedPage({ id, name }: { id: string; name: string }): ReactNode {
  useDocumentTitle('Second factor required');
  const add = (
    <Link to="/w/$workspaceId/account" params={{ workspaceId: id }} className={buttonClass('primary')}>
      Add a second factor
    </Link>
  );
  return (
    <div className="pt-[12dvh]">
      <EmptyState level={1} icon={ShieldCheck} title={`${name} requires a second factor`} action={add}>
        Add an authenticator app or a passkey to your account, and the workspace opens.
      </EmptyState>
    </div>
  );
}

export function SuspendedPage(): ReactNode {
  useDocumentTitle('Suspended');
  return (
    <div className="pt-[6dvh]">
      <EmptyState level={1} icon={Ban} title="Closed until it is restored">
        Its keys, tokens, uploads, intakes and download URLs do not work for now. The suspension deletes
        nothing. Ask the server’s administrator to restore it.
      </EmptyState>
    </div>
  );
}

export function RemovedPage({ workspaceName }: { workspaceName: string }): ReactNode {
  useDocumentTitle('No access');
  return (
    <div role="alert" className="pt-[12dvh]">
      <EmptyState
        level={1}
        icon={UserMinus}
        title={`You are no longer a member of ${workspaceName}`}
        action={HOME}
      >
        You were removed, or it was deleted. To come back, ask one of its admins for a new invitation.
      </EmptyState>
    </div>
  );
}
