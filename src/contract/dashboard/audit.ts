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
    .overwrite((actor) => (actor === 'Stowage' || /^(token|key) "/.test(actor) ? actor : actor.toLowerCase()))
    .optional()
    .describe(
      'A mail address in any case, `token "<name>"`, `key "<name>"`, `command line`, `unknown` for a wrong password, or `Stowage` for what the server did by itself.',
    ),
  actorId: id.optional().describe('Of a key, a token or a person. Unlike a name, it is never shared.'),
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

export const fileEvent = z
  .object({
    id,
    fileId: id,
    action: z.string(),
    summary: z.string(),
    actor: z.string().nullable().describe('Null for a download by a link, which does not say who holds it.'),
    actorId: z.string().nullable(),
    address: z.string().nullable().describe('Null for a public link, and for what was done on the server.'),
    times: z.number().describe('Like uses within one hour of the clock are counted together.'),
    firstAt: timestamp,
    lastAt: timestamp,
  })
  .meta({ id: 'FileEvent' });
export type FileEvent = z.output<typeof fileEvent>;
