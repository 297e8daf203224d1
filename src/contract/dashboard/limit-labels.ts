import { formatBytes } from '../byte-sizes.ts';
import type { Limits } from '../plans.ts';

export type LimitName = keyof Limits;

export const LIMITS: Record<LimitName, { label: string; scope?: string; bytes?: true }> = {
  monthlyUploads: { label: 'Uploads a month' },
  monthlyAttempts: { label: 'Attempts a month' },
  storageBytes: { label: 'Storage', bytes: true },
  monthlyTrafficBytes: { label: 'Traffic a month', bytes: true },
  maxFileSize: { label: 'Largest file', scope: 'for each upload', bytes: true },
  sessionsPerMinute: { label: 'Uploads a minute', scope: 'for each API key' },
  pendingSessions: { label: 'Unfinished uploads', scope: 'for each project' },
  readsPerMinute: { label: 'Reads a minute', scope: 'for each API key' },
};

export const LIMIT_NAMES = Object.keys(LIMITS) as LimitName[];

export function formatLimit(name: LimitName, value: number | null): string {
  if (value === null) return 'Unlimited';
  return LIMITS[name].bytes ? formatBytes(value) : value.toLocaleString('en');
}
