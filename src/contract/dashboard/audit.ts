import * as z from 'zod';
import { pageQuery } from '../schemas/common.ts';

const time = z.iso
  .datetime({ offset: true, error: 'Give a time such as 2030-01-31T00:00:00Z' })
  .transform(Date.parse);

export const auditFilter = z.object({
  action: z.string().max(100).optional(),
  /** A mail address in any case, `command line`, `unknown` for a wrong password, or `Stowage` for what the server did by itself. */
  actor: z
    .string()
    .max(254)
    .overwrite((actor) => (actor === 'Stowage' ? actor : actor.toLowerCase()))
    .optional(),
  from: time.optional(),
  /** Not included. */
  to: time.optional(),
});
export type AuditFilter = z.output<typeof auditFilter>;

export const auditQuery = auditFilter.extend(pageQuery.shape);

export interface AuditEntry {
  id: string;
  action: string;
  summary: string;
  actor: string;
  actorId: string | null;
  address: string | null;
  targetId: string | null;
  createdAt: string;
}

/** The values that occur in a workspace's log. */
export interface AuditFilterValues {
  actions: string[];
  actors: string[];
}
