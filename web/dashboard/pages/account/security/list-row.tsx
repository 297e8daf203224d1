import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface ListRowProps {
  icon: LucideIcon;
  title: ReactNode;
  detail: ReactNode;
  /** Its button. */
  children?: ReactNode;
}

export function ListRow({ icon: Icon, title, detail, children }: ListRowProps): ReactNode {
  return (
    <li className="flex items-center gap-3 px-4 py-3.5 sm:px-5">
      <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-sunken text-muted max-sm:hidden">
        <Icon aria-hidden="true" />
      </span>
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-x-2 font-medium">{title}</p>
        <p className="text-muted">{detail}</p>
      </div>
      {children}
    </li>
  );
}
