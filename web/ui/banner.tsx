import type { ReactNode } from 'react';
import { cx } from './class-names.ts';
import { STATUS_TONES, type StatusTone } from './tones.ts';

interface BannerProps {
  tone?: StatusTone;
  title?: ReactNode;
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Banner({ tone = 'info', title, action, className, children }: BannerProps): ReactNode {
  const { icon: Icon, text, fill, border } = STATUS_TONES[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : undefined}
      className={cx('flex gap-3 rounded-xl border px-4 py-3', fill, border, className)}
    >
      <Icon className={cx('mt-0.5', text)} aria-hidden="true" />
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-56 space-y-0.5 wrap-anywhere">
          {title && <p className="font-semibold">{title}</p>}
          {children && <div>{children}</div>}
        </div>
        {action}
      </div>
    </div>
  );
}
