import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { cx } from './class-names.ts';
import { STATUS_TONES } from './tones.ts';

const TONES = {
  neutral: { text: 'text-muted', fill: 'bg-sunken' },
  accent: { text: 'text-accent', fill: 'bg-accent-soft' },
  ...STATUS_TONES,
};

export type BadgeTone = keyof typeof TONES;

interface BadgeProps {
  tone?: BadgeTone;
  icon?: LucideIcon;
  /** A leading dot, for a live status. */
  dot?: boolean;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', icon: Icon, dot, children }: BadgeProps): ReactNode {
  return (
    <span
      className={cx(
        'inline-flex max-w-full items-center gap-1.5 rounded-md px-2 py-0.5 text-xs font-medium',
        TONES[tone].text,
        TONES[tone].fill,
      )}
    >
      {dot && <span className="size-1.5 shrink-0 rounded-full bg-current" />}
      {Icon && <Icon className="size-3" aria-hidden="true" />}
      <span className="truncate">{children}</span>
    </span>
  );
}
