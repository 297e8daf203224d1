import type { Limits } from '../../../../src/contract/plans.ts';
import { formatBytes, formatCount } from '../../../ui/index.ts';

export type LimitName = keyof Limits;

export const LIMITS: Record<LimitName, { label: string; scope?: string; bytes?: true }> = {
  monthlyUploads: { label: 'Uploads a month' },
  monthlyAttempts: { label: 'Attempts a month' },
  storageBytes: { label: 'Storage', bytes: true },
  maxFileSize: { label: 'Largest file', scope: 'for each upload', bytes: true },
  sessionsPerMinute: { label: 'Uploads a minute', scope: 'for each API key' },
  pendingSessions: { label: 'Unfinished uploads', scope: 'for each project' },
  readsPerMinute: { label: 'Reads a minute', scope: 'for each API key' },
};

export const LIMIT_NAMES = Object.keys(LIMITS) as LimitName[];

export function formatLimit(name: LimitName, value: number | null): string {
  if (value === null) return 'Unlimited';
  return LIMITS[name].bytes ? formatBytes(value) : formatCount(value);
}
