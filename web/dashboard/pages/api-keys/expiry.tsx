/** For keys and tokens alike. */
import type { ReactNode } from 'react';
import { Badge, formatDate, Select } from '../../../ui/index.ts';

const DAY_MS = 86_400_000;

const LIVES = [
  { value: '7', label: 'In 7 days' },
  { value: '30', label: 'In 30 days' },
  { value: '90', label: 'In 90 days' },
  { value: '365', label: 'In a year' },
  { value: '', label: 'Never' },
];

export function expiryAfter(days: string): string | null {
  return days ? new Date(Date.now() + Number(days) * DAY_MS).toISOString() : null;
}

export function ExpiryField({
  days,
  onChange,
}: {
  days: string;
  onChange: (days: string) => void;
}): ReactNode {
  return <Select label="Expires" name="expiresAt" options={LIVES} value={days} onChange={onChange} />;
}

export function ExpiryText({ expiresAt }: { expiresAt: string | null }): ReactNode {
  if (expiresAt === null) return <span className="text-muted">Never</span>;
  return Date.parse(expiresAt) <= Date.now() ? <Badge tone="warning">Expired</Badge> : formatDate(expiresAt);
}
