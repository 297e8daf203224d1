import type { ReactNode } from 'react';

const FILLS = { accent: 'bg-accent', success: 'bg-success', warning: 'bg-signal', danger: 'bg-danger' };

interface ProgressProps {
  label: string;
  /** Null while the amount is unknown. */
  value: number | null;
  max?: number;
  tone?: keyof typeof FILLS;
}

export function Progress({ label, value, max = 100, tone = 'accent' }: ProgressProps): ReactNode {
  const percent = value === null || max <= 0 ? 100 : Math.min(100, (value / max) * 100);
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={value === null ? undefined : Math.round(percent)}
      className="h-1.5 overflow-hidden rounded-full bg-line"
    >
      <div
        className={`h-full rounded-full transition-[width] ${FILLS[tone]} ${value === null ? 'animate-pulse' : ''}`}
        style={{ width: `${percent}%`, minWidth: value ? 6 : 0 }}
      />
    </div>
  );
}
