import * as z from 'zod';
import { id, timestamp } from '../schemas/common.ts';
import { limitOverrides, limits } from '../schemas/limits.ts';
import { planName } from './plans.ts';

const suspension = z.object({ reason: z.string(), suspendedAt: timestamp });
export type Suspension = z.output<typeof suspension>;

const workspace = z
  .object({
    id,
    name: z.string(),
    plan: planName,
    planLabel: z.string(),
    overrides: limitOverrides,
    limits: limits.describe("The plan's, with the overrides applied."),
    suspension: suspension.nullable(),
    createdAt: timestamp,
  })
  .meta({ id: 'Workspace' });
export type Workspace = z.output<typeof workspace>;

export const suspensionRequest = z.object({
  reason: z
    .string()
    .trim()
    .min(1, 'Give a reason')
    .max(500)
    .regex(/^\P{Cc}*$/u, 'Write it on one line'),
});

export const workspaceReply = z.object({ workspace });

export const deleteWorkspaceRequest = z.object({
  name: z.string().max(200).describe("The workspace's present name, to confirm."),
  password: z
    .string()
    .optional()
    .describe('Yours. Somebody who has none must have signed in within ten minutes.'),
});
