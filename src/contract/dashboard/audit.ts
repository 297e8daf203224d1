import * as z from 'zod';
import { id, pageQuery, timestamp } from '../schemas/common.ts';

const time = z.iso
  .datetime({ offset: true, error: 'Give a time such as 2030-01-31T00:00:00Z' })
  .transform(Date.parse);

export const auditFilter = z.object({
  action: z.string().max(100).optional(),
  actor: z
    .string()
    .max(254)
    .overwrite((actor) => (actor === 'Stowage' || actor.startsWith('token "') ? actor : actor.toLowerCase()))
    .optional()
    .describe(
      'A mail address in any case, `token "<name>"`, `command line`, `unknown` for a wrong password, or `Stowage` for what the server did by itself.',
    ),
  from: time.optional(),
  to: time.optional().describe('Not included.'),
});
export type AuditFilter = z.output<typeof auditFilter>;

export const auditQuery = auditFilter.extend(pageQuery.shape);

export const auditEntry = z
  .object({
    id,
    action: z.string(),
    summary: z.string(),
    actor: z.string(),
    actorId: z.string().nullable(),
    address: z.string().nullable(),
    targetId: z.string().nullable(),
    createdAt: timestamp,
  })
  .meta({ id: 'AuditEntry' });
export type AuditEntry = z.output<typeof auditEntry>;

/** The values that occur in a workspace's log. */
export const auditFilterValues = z.object({ actions: z.array(z.string()), actors: z.array(z.string()) });
export type AuditFilterValues = z.output<typeof auditFilterValues>;
