import * as z from 'zod';
import { LARGEST_FILE_SIZE, type Limits } from '../plans.ts';

const count = z.int().min(0).max(1e15).nullable();

export const limitOverrides = z
  .object({
    maxFileSize: z.int().min(1).max(LARGEST_FILE_SIZE, 'A file can be at most 5 GiB'),
    sessionsPerMinute: count,
    pendingSessions: count,
    monthlyUploads: count,
    monthlyAttempts: count,
    storageBytes: count,
    monthlyTrafficBytes: count,
    readsPerMinute: count,
  })
  .partial();

export const limits = limitOverrides
  .required()
  .meta({ id: 'Limits', description: 'Null means no limit.' }) satisfies z.ZodType<Limits>;
