import { type ReactNode, useEffect } from 'react';

export function useDocumentTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Stowage`;
  }, [title]);
}

interface PageHeaderProps {
  title: string;
  description?: ReactNode;
  /** Above the title: a link back, or breadcrumbs. */
  back?: ReactNode;
  /** Beside the title, such as a status badge. */
  badge?: ReactNode;
  actions?: ReactNode;
}

/** The page's h1. It also names the browser tab. */
export function PageHeader({ title, description, back, badge, actions }: PageHeaderProps): ReactNode {
  useDocumentTitle(title);
  return (
    <div className="mb-6">
      {back && <div className="mb-2">{back}</div>}
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-64">
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <h1 className="text-2xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
            {badge}
          </div>
          {description && <p className="mt-1 max-w-2xl text-muted wrap-anywhere">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
    </div>
  );
}

/** For the link in `back`, with an ArrowLeft icon. */
export const BACK_LINK_CLASS = 'inline-flex items-center gap-1.5 rounded py-0.5 text-muted hover:text-ink';
