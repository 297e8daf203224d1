import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  /** 1 when it is the whole page. */
  level?: 1 | 2;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, action, level = 2, children }: EmptyStateProps): ReactNode {
  const Heading = level === 1 ? 'h1' : 'h2';
  return (
    <div className="mx-auto flex max-w-md flex-col items-center px-6 py-14 text-center">
      <span className="mb-4 grid size-11 place-items-center rounded-xl bg-accent-soft text-accent">
        <Icon className="size-5" aria-hidden="true" />
      </span>
      <Heading className="text-base font-semibold wrap-anywhere">{title}</Heading>
      {children && <p className="mt-1 text-muted wrap-anywhere">{children}</p>}
      {action && <div className="mt-5 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
