/** When a workspace is warned about a limit, and in what words: the same in the banner and the mail. */
import { formatLimit } from './limit-labels.ts';

/** In percent. */
export const THRESHOLDS = [80, 100] as const;
export type Threshold = (typeof THRESHOLDS)[number];

/** The limits that get used up. The others bound a rate, or one upload. */
export const QUOTAS = ['monthlyUploads', 'monthlyAttempts', 'storageBytes', 'monthlyTrafficBytes'] as const;
export type Quota = (typeof QUOTAS)[number];

export type QuotaTotals = Record<'uploads' | 'attempts' | 'storedBytes' | 'bytesServed', number>;

export interface QuotaLevel {
  limit: Quota;
  used: number;
  allowed: number;
}

const MONTHLY = 'until the next month (UTC) or a larger plan';
const TERMS: Record<Quota, { total: keyof QuotaTotals; noun: string; until: string }> = {
  monthlyUploads: { total: 'uploads', noun: 'this month’s uploads', until: MONTHLY },
  monthlyAttempts: { total: 'attempts', noun: 'this month’s upload attempts', until: MONTHLY },
  storageBytes: {
    total: 'storedBytes',
    noun: 'the storage',
    until: 'until files are deleted or the plan is larger',
  },
  monthlyTrafficBytes: { total: 'bytesServed', noun: 'this month’s traffic', until: MONTHLY },
};

export function quotaLevels(totals: QuotaTotals, limits: Record<Quota, number | null>): QuotaLevel[] {
  return QUOTAS.flatMap((limit) => {
    const allowed = limits[limit];
    return allowed === null ? [] : [{ limit, allowed, used: totals[TERMS[limit].total] }];
  });
}

/** A limit of nothing is no news while nothing is used. */
export function hasReached({ used, allowed }: QuotaLevel, percent: number): boolean {
  return used > 0 && used * 100 >= allowed * percent;
}

export function describeLevel(level: QuotaLevel): { title: string; detail: string } {
  const { limit, used, allowed } = level;
  const { noun, until } = TERMS[limit];
  const isFull = hasReached(level, 100);
  const share = isFull ? '100%' : `${Math.floor((used * 100) / allowed)}%`;
  const figures = `That is ${formatLimit(limit, used)} of ${formatLimit(limit, allowed)}.`;
  return {
    title: `${share} of ${noun} used`,
    detail: `${figures} ${isFull ? 'New' : 'At the limit, new'} uploads are refused ${until}. Stored files stay, and can still be downloaded.`,
  };
}
