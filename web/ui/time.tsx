import type { ReactNode } from 'react';
import { formatDateTime, formatRelative } from './format.ts';

/** A relative time that shows the exact one on hover. */
export function Time({ value, fallback = 'Never' }: { value: string | null; fallback?: string }): ReactNode {
  if (value === null) return <span className="text-muted">{fallback}</span>;
  return (
    <time dateTime={value} title={formatDateTime(value)} className="whitespace-nowrap">
      {formatRelative(value)}
    </time>
  );
}
