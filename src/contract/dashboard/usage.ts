import * as z from 'zod';
import { type LimitOverrides, type Limits, PLAN_NAMES, type PlanName } from '../plans.ts';
import { expected } from '../schemas/expected.ts';
import { limitOverrides } from '../schemas/limits.ts';

export const monthQuery = z.object({
  month: z
    .string()
    .regex(/^[2-9]\d{3}-(0[1-9]|1[0-2])$/, 'Give a month such as 2026-01')
    .optional(),
});

/** `overrides` replaces them all. A misspelt limit is refused, since it would otherwise lift the one meant. */
export const planChange = z
  .object({ plan: z.enum(PLAN_NAMES), overrides: limitOverrides.strict(), expected })
  .partial();

export interface UploadTotals {
  /** Sessions created, whatever became of them. */
  attempts: number;
  uploads: number;
  uploadedBytes: number;
}

export interface StoredTotals {
  storedFiles: number;
  storedBytes: number;
}

/** Days (`2026-01-31`) and months (`2026-01`) are UTC. */
export type DayUsage = UploadTotals & { day: string };
export type MonthUsage = UploadTotals & { month: string };

/** Uploads are those of one month; what is stored is as of now. */
export interface ProjectUsage extends UploadTotals, StoredTotals {
  projectId: string;
  name: string;
  deleted: boolean;
}

/** This month's use against the limits. */
export interface Usage extends MonthUsage, StoredTotals {
  plan: PlanName;
  overrides: LimitOverrides;
  limits: Limits;
  resetsAt: string;
  /** The last 30 days, oldest first, with no gaps. */
  days: DayUsage[];
  /** This month and every earlier one with any use, newest first. */
  months: MonthUsage[];
}

/** A workspace as the instance's administrator sees it, with this month's uploads. */
export interface WorkspacePlan extends StoredTotals {
  id: string;
  name: string;
  plan: PlanName;
  overrides: LimitOverrides;
  uploads: number;
}
