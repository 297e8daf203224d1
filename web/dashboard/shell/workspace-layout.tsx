import { Outlet, useLocation, useParams } from '@tanstack/react-router';
import { MenuIcon } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useEffect, useMemo, useRef, useState } from 'react';
import { IconButton, Logo, Sheet, toast, writePreference } from '../../ui/index.ts';
import { refreshWorkspace } from '../api/queries.ts';
import { queryClient } from '../api/query-client.ts';
import { refreshMe, useMe } from '../api/session.ts';
import { toWorkspace, useWorkspace, WorkspaceContext } from '../api/workspace.ts';
import { PaymentBanner } from '../pages/billing/payment-banner.tsx';
import { LeaveGuard } from './leave-guard.tsx';
import { LimitBanner } from './limit-banner.tsx';
import { mayOpenPath } from './navigation.ts';
import {
  NoAccessPage,
  NotFoundPage,
  RemovedPage,
  SecondFactorOwedPage,
  SuspendedPage,
} from './problem-pages.tsx';
import { Sidebar } from './sidebar.tsx';

const UploadTray = lazy(async () => ({
  default: (await import('../pages/files/uploads/upload-tray.tsx')).UploadTray,
}));

const OPEN_WHILE_SUSPENDED = ['account', 'usage', 'billing'];

export function WorkspaceLayout(): ReactNode {
  const { workspaceId } = useParams({ strict: false });
  const membership = useMe().workspaces.find(({ id }) => id === workspaceId);
  const workspace = useMemo(() => membership && toWorkspace(membership), [membership]);

  useEffect(() => {
    if (workspace) writePreference('workspace', workspace.id);
  }, [workspace]);

  const [last, setLast] = useState(membership);
  if (membership && membership !== last) setLast(membership);
  const lost = !membership && last?.id === workspaceId ? last : undefined;
  useEffect(() => {
    if (lost) queryClient.removeQueries({ queryKey: [lost.id] });
  }, [lost]);

  if (lost) return <RemovedPage workspaceName={lost.name} />;
  if (!workspace) return <NotFoundPage />;
  return (
    // The key drops every page's state when the workspace changes.
    <WorkspaceContext key={workspace.id} value={workspace}>
      <Frame />
    </WorkspaceContext>
  );
}

function Frame(): ReactNode {
  const [drawerOpen, setDrawerOpen] = useState(false);
  const main = useRef<HTMLElement>(null);
  const pathname = useLocation({ select: (location) => location.pathname });
  const shown = useRef(pathname);
  const workspace = useWorkspace();
  const { id, role, name } = workspace;
  const projects = workspace.projectIds?.join();
  const knownProjects = useRef(projects);
  const knownRole = useRef(role);
  const allowed = mayOpenPath(workspace, pathname);
  const area = pathname.split('/')[3];
  const owesFactor = useMe().secondFactorOwedTo.includes(id);
  const isClosed = owesFactor && area !== 'account';
  const isSuspended = workspace.suspension !== null && !OPEN_WHILE_SUSPENDED.includes(area ?? '');

  useEffect(() => {
    if (knownRole.current === role) return;
    knownRole.current = role;
    toast.info(`Your role in ${name} is now ${role}`);
    void refreshWorkspace(id, '/members');
  }, [id, role, name]);

  useEffect(() => {
    if (knownProjects.current === projects) return;
    knownProjects.current = projects;
    toast.info(`The projects that you can see in ${name} have changed`);
    void refreshWorkspace(id);
  }, [id, projects, name]);

  // A new page starts at its content, for keyboards and screen readers.
  useEffect(() => {
    if (shown.current === pathname) return;
    shown.current = pathname;
    setDrawerOpen(false);
    void refreshMe();
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [pathname]);

  return (
    <div className="min-h-dvh lg:pl-60">
      <a
        href="#content"
        className="fixed top-2 left-2 z-50 rounded-lg bg-accent px-3 py-2 font-medium text-on-accent not-focus:sr-only"
      >
        Skip to content
      </a>
      <aside className="fixed inset-y-0 left-0 flex w-60 flex-col overflow-y-auto border-r bg-sunken/60 p-3 max-lg:hidden">
        <div className="flex px-2 pt-2 pb-4">
          <Logo />
        </div>
        <Sidebar />
      </aside>
      <header className="sticky top-0 z-30 flex h-14 items-center justify-between border-b bg-canvas px-4 lg:hidden">
        <Logo />
        <IconButton
          icon={MenuIcon}
          variant="secondary"
          label="Open navigation"
          onClick={() => setDrawerOpen(true)}
        />
      </header>
      <Sheet size="drawer" title="Stowage" open={drawerOpen} onClose={() => setDrawerOpen(false)}>
        <div className="-mx-2 flex min-h-full flex-col">
          <Sidebar onNavigate={() => setDrawerOpen(false)} />
        </div>
      </Sheet>
      <main
        id="content"
        ref={main}
        tabIndex={-1}
        className="mx-auto max-w-7xl px-4 pt-6 pb-20 outline-none sm:px-8 lg:pt-8"
      >
        {!isClosed && area !== 'billing' && <PaymentBanner />}
        {!owesFactor && <LimitBanner area={area} />}
        {isClosed ? (
          <SecondFactorOwedPage id={id} name={name} />
        ) : isSuspended ? (
          <SuspendedPage />
        ) : allowed ? (
          <Outlet />
        ) : (
          <NoAccessPage isLimited={projects !== undefined} />
        )}
        <Suspense>
          <UploadTray />
        </Suspense>
      </main>
      <LeaveGuard />
    </div>
  );
}
