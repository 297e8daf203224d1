import type { ReactNode } from 'react';
import { cx } from './class-names.ts';

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  footer?: ReactNode;
  /** No padding around the body: for tables and lists that run to the edges. */
  flush?: boolean;
  className?: string;
  children?: ReactNode;
}

export function Card({
  title,
  description,
  actions,
  footer,
  flush,
  className,
  children,
}: CardProps): ReactNode {
  return (
    <section className={cx('min-w-0 overflow-clip rounded-xl border bg-surface shadow-card', className)}>
      {title && (
        <div
          className={cx(
            'flex flex-wrap items-center justify-between gap-3 px-4 pt-4 sm:px-5',
            (flush || !children) && 'pb-4',
            flush && 'border-b',
          )}
        >
          <div className={cx('min-w-0 flex-1 wrap-anywhere', description ? 'basis-56' : 'basis-32')}>
            <h2 className="text-[0.9375rem] font-semibold">{title}</h2>
            {description && <p className="mt-0.5 text-muted">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      {children && <div className={flush ? undefined : 'p-4 sm:p-5'}>{children}</div>}
      {footer && (
        <div className="flex flex-wrap items-center justify-end gap-2 border-t bg-canvas px-4 py-3 sm:px-5">
          {footer}
        </div>
      )}
    </section>
  );
}
