import * as z from 'zod';
import { PLAN_NAMES } from '../plans.ts';
import { id, timestamp } from '../schemas/common.ts';
import { limitOverrides, limits } from '../schemas/limits.ts';

const workspace = z
  .object({
    id,
    name: z.string(),
    plan: z.enum(PLAN_NAMES),
    overrides: limitOverrides,
    limits: limits.describe("The plan's, with the overrides applied."),
    createdAt: timestamp,
  })
  .meta({ id: 'Workspace' });
export type Workspace = z.output<typeof workspace>;

export const workspaceReply = z.object({ workspace });
