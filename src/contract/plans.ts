export const PLAN_NAMES = ['free', 'starter', 'pro', 'unlimited'] as const;
export type PlanName = (typeof PLAN_NAMES)[number];

/** `null` means no limit. */
export interface Limits {
  maxFileSize: number;
  /** For each API key. */
  sessionsPerMinute: number | null;
  /** For each project. */
  pendingSessions: number | null;
  monthlyUploads: number | null;
  monthlyAttempts: number | null;
  storageBytes: number | null;
  /** For each API key, in each process. */
  readsPerMinute: number | null;
}

export type LimitOverrides = Partial<Limits>;

export const LARGEST_FILE_SIZE = 5 * 1024 ** 3;
const ATTEMPTS_PER_UPLOAD = 3;

const EVERY_PLAN = { maxFileSize: 50 * 1024 ** 2, storageBytes: null };

// biome-ignore format: a table reads best at one row a line
const PLANS: Record<PlanName, Omit<Limits, 'monthlyAttempts'>> = {
  free: { ...EVERY_PLAN, sessionsPerMinute: 10, pendingSessions: 20, monthlyUploads: 500, readsPerMinute: 60_000 },
  starter: { ...EVERY_PLAN, sessionsPerMinute: 30, pendingSessions: 50, monthlyUploads: 5_000, readsPerMinute: 120_000 },
  pro: { ...EVERY_PLAN, sessionsPerMinute: 60, pendingSessions: 100, monthlyUploads: 50_000, readsPerMinute: 240_000 },
  unlimited: { ...EVERY_PLAN, sessionsPerMinute: null, pendingSessions: null, monthlyUploads: null, readsPerMinute: null },
};

/** Attempts follow the monthly uploads, overridden or not, unless they are overridden themselves. */
export function limitsOf(plan: PlanName, overrides: LimitOverrides = {}): Limits {
  const limits = { ...PLANS[plan], ...overrides };
  const monthlyAttempts = limits.monthlyUploads === null ? null : limits.monthlyUploads * ATTEMPTS_PER_UPLOAD;
  return { monthlyAttempts, ...limits };
}
