import * as z from 'zod';
import { timestamp } from '../schemas/common.ts';
import { newProject, project } from '../schemas/projects.ts';
import { storedTotals } from './usage.ts';

export const oneOrigin = z.object({ origin: newProject.shape.uploadCorsOrigins.unwrap().element });

const refusedOrigin = z.object({ origin: z.string(), lastSeenAt: timestamp });
export type RefusedOrigin = z.output<typeof refusedOrigin>;

export const projectSummary = project
  .extend({
    ...storedTotals.shape,
    refusedOrigins: z
      .array(refusedOrigin)
      .describe(
        'Origins whose browser upload was refused in the last week, and which are still not allowed.',
      ),
  })
  .meta({ id: 'ProjectSummary' });
export type ProjectSummary = z.output<typeof projectSummary>;
