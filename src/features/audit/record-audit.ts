import type { FastifyRequest } from 'fastify';
import type { Executor } from '../../platform/database/database.ts';
import type { Actor } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';

export interface AuditEvent {
  /** `<noun>.<past verb>`, such as `project.created`. */
  action: string;
  targetId?: string;
  /** A short sentence. It outlives its target, so it never holds a file's name or a visitor's address. */
  summary: string;
}

/** For a change, call it in the transaction that makes the change. */
export async function recordAudit(
  { clock }: Services,
  db: Executor,
  actor: Actor,
  event: AuditEvent,
): Promise<void> {
  await db.query
    .insertInto('audit_entries')
    .values({
      id: newId(),
      workspace_id: actor.workspaceId,
      actor_id: actorIdOf(actor),
      actor_label: actor.label,
      address: actor.address,
      action: event.action,
      target_id: event.targetId ?? null,
      summary: event.summary,
      created_at: clock.now(),
    })
    .execute();
}

export function commandLineActor(workspaceId: string): Actor {
  return { workspaceId, userId: null, label: 'command line', address: null };
}

/** The API key of a request on a key route. */
export function keyActor({ apiKey, ip }: Pick<FastifyRequest, 'apiKey' | 'ip'>): Actor {
  const { workspaceId, projectIds, apiKeyId, name } = apiKey;
  return { workspaceId, projectIds, apiKeyId, userId: null, label: `key "${name}"`, address: ip };
}

export function actorIdOf({ apiKeyId, tokenId, userId }: Actor): string | null {
  return apiKeyId ?? tokenId ?? userId;
}
