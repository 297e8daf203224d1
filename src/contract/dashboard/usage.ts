import * as z from 'zod';
import { id, timestamp } from '../schemas/common.ts';
import { expected } from '../schemas/expected.ts';
import { limitOverrides, limits } from '../schemas/limits.ts';
import { chosenPlanName, planName } from './plans.ts';
import type { Workspace } from './workspace.ts';

export const monthQuery = z.object({
  month: z
    .string()
    .regex(/^[2-9]\d{3}-(0[1-9]|1[0-2])$/, 'Give a month such as 2026-01')
    .optional(),
});

export const exportQuery = monthQuery.extend({
  served: z
    .stringbool({ truthy: ['true'], falsy: ['false'] })
    .default(false)
    .describe('Adds the column `Bytes served`.'),
});
export type ExportQuery = z.output<typeof exportQuery>;

export const adminExportQuery = monthQuery.extend({
  by: z.enum(['project', 'workspace']).default('project'),
});
export type AdminExportQuery = z.output<typeof adminExportQuery>;

/** `overrides` replaces them all. A misspelt limit is refused, since it would otherwise lift the one meant. */
export const planChange = z
  .object({ plan: chosenPlanName, overrides: limitOverrides.strict(), expected })
  .partial();

const uploadTotals = z.object({
  attempts: z.int().describe('Sessions created, whatever became of them.'),
  uploads: z.int(),
  uploadedBytes: z.int(),
  bytesServed: z.int().describe('Of files, pictures and ZIPs. It may be five seconds behind.'),
});
export type UploadTotals = z.output<typeof uploadTotals>;

export const storedTotals = z.object({ storedFiles: z.int(), storedBytes: z.int() });
export type StoredTotals = z.output<typeof storedTotals>;

const dayUsage = uploadTotals.extend({ day: z.iso.date().describe('In UTC.') });
export type DayUsage = z.output<typeof dayUsage>;

const monthUsage = uploadTotals.extend({ month: z.string().describe('Such as `2026-01`, in UTC.') });
export type MonthUsage = z.output<typeof monthUsage>;

export const projectUsage = z
  .object({
    projectId: id,
    name: z.string(),
    deleted: z.boolean(),
    ...uploadTotals.shape,
    ...storedTotals.shape,
  })
  .meta({ id: 'ProjectUsage', description: 'Uploads are those of one month; what is stored is as of now.' });
export type ProjectUsage = z.output<typeof projectUsage>;

export const usage = monthUsage
  .extend({
    ...storedTotals.shape,
    plan: planName,
    planLabel: z.string(),
    overrides: limitOverrides,
    limits,
    resetsAt: timestamp,
    days: z.array(dayUsage).describe('The last 30 days, oldest first, with no gaps.'),
    months: z.array(monthUsage).describe('This month and every earlier one with any use, newest first.'),
  })
  .meta({ id: 'Usage', description: "This month's use against the limits." });
export type Usage = z.output<typeof usage>;

/** A workspace as the instance's administrator sees it, with this month's uploads. */
export interface WorkspacePlan
  extends StoredTotals,
    Pick<Usage, 'plan' | 'planLabel' | 'overrides' | 'uploads' | 'bytesServed'>,
    Pick<Workspace, 'suspension'> {
  id: string;
  name: string;
}
