import { Link } from '@tanstack/react-router';
import { ArrowUpRight, BookOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMe } from '../api/session.ts';
import { useWorkspace } from '../api/workspace.ts';
import { mayOpen, NAVIGATION } from './navigation.ts';
import { UserMenu } from './user-menu.tsx';
import { WorkspaceSwitcher } from './workspace-switcher.tsx';

const LINK_CLASS =
  'flex h-9 items-center gap-2.5 rounded-lg px-2.5 font-medium text-muted -outline-offset-2 hover:bg-ink/5 hover:text-ink aria-[current=page]:bg-accent-soft aria-[current=page]:text-accent';

export function Sidebar({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const workspace = useWorkspace();
  const { payments } = useMe().instance;
  const groups = NAVIGATION.map(({ heading, links }) => ({
    heading,
    links: [...links].filter((link) => mayOpen(workspace, link) && (payments || link.label !== 'Billing')),
  })).filter(({ links }) => links.length > 0);
  return (
    <>
      <WorkspaceSwitcher />
      <nav aria-label="Main" className="my-3 flex flex-1 flex-col gap-4">
        {groups.map(({ heading, links }) => (
          <div key={heading} className="space-y-0.5">
            {heading && <p className="px-2.5 pb-1 text-xs text-muted">{heading}</p>}
            {links.map(({ label, to, icon: Icon }) => (
              <Link
                key={to}
                to={to}
                params={{ workspaceId: workspace.id }}
                activeOptions={{ exact: to === '/w/$workspaceId', includeSearch: false }}
                className={LINK_CLASS}
                onClick={onNavigate}
              >
                <Icon aria-hidden="true" />
                {label}
              </Link>
            ))}
          </div>
        ))}
        <a href="/docs" target="_blank" rel="noreferrer" className={`mt-auto ${LINK_CLASS}`}>
          <BookOpen aria-hidden="true" />
          API reference
          <ArrowUpRight className="ml-auto size-3.5" aria-hidden="true" />
        </a>
      </nav>
      <UserMenu />
    </>
  );
}
