/** The plans that every server has. They can be edited, and never deleted. */
export const BUILT_IN_PLANS = ['free', 'starter', 'pro', 'unlimited'] as const;

/** Where a sign-up starts, and where a workspace goes when its subscription ends. */
export const DEFAULT_PLAN = 'free';

export const MAX_PLANS = 100;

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
  /** Of bytes served. Once it is reached, uploads are refused and downloads go on. */
  monthlyTrafficBytes: number | null;
  /** For each API key, in each process. */
  readsPerMinute: number | null;
}

export type LimitOverrides = Partial<Limits>;

export const LARGEST_FILE_SIZE = 5 * 1024 ** 3;
const ATTEMPTS_PER_UPLOAD = 3;

/** What a new plan has wherever it says nothing else. */
export const BASE_LIMITS: Limits = {
  maxFileSize: 50 * 1024 ** 2,
  sessionsPerMinute: null,
  pendingSessions: null,
  monthlyUploads: null,
  monthlyAttempts: null,
  storageBytes: null,
  monthlyTrafficBytes: null,
  readsPerMinute: null,
};

export function isBuiltInPlan(name: string): boolean {
  return BUILT_IN_PLANS.some((builtIn) => builtIn === name);
}

/** Where the overrides set the monthly uploads, attempts follow them, unless they are set too. */
export function withOverrides(limits: Limits, overrides: LimitOverrides): Limits {
  const { monthlyUploads } = overrides;
  if (monthlyUploads === undefined) return { ...limits, ...overrides };
  return { ...limits, monthlyAttempts: monthlyUploads && monthlyUploads * ATTEMPTS_PER_UPLOAD, ...overrides };
}
