import { randomBytes } from 'node:crypto';
import type { KeyStatus } from '../../contract/dashboard/api-keys.ts';
import { invalid, notFound } from '../../contract/errors.ts';
import type { Page, PageQuery } from '../../contract/schemas/common.ts';
import type { CreatedApiKey } from '../../contract/schemas/keys.ts';
import { type ApiKey, KEY_PERMISSIONS, type NewApiKey } from '../../contract/schemas/keys.ts';
import { isoTime } from '../../platform/clock.ts';
import { fromJson, toJson } from '../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import { readCursor, toPage } from '../../platform/database/pages.ts';
import type { ApiKeyRow } from '../../platform/database/tables/workspaces.ts';
import type { Actor, Scope } from '../../platform/http/routes.ts';
import { newId, sha256Hex } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { recordAudit } from '../audit/index.ts';
import { getProject } from '../projects/index.ts';

const SHOWN_CHARACTERS = 10;

function toApiKey(row: ApiKeyRow): ApiKey {
  return {
    id: row.id,
    name: row.name,
    prefix: row.prefix,
    permissions: fromJson(row.permissions),
    allProjects: row.project_ids === null,
    projectIds: row.project_ids && fromJson(row.project_ids),
    createdAt: isoTime(row.created_at),
    lastUsedAt: isoTime(row.last_used_at),
    revokedAt: isoTime(row.revoked_at),
    expiresAt: isoTime(row.expires_at),
  };
}

export async function insertApiKey(
  services: Services,
  tx: Transaction,
  actor: Actor,
  wanted: NewApiKey,
): Promise<CreatedApiKey> {
  for (const projectId of wanted.projectIds ?? []) await getProject(tx, actor, projectId);
  const expiresAt = wanted.expiresAt ? Date.parse(wanted.expiresAt) : null;
  if (expiresAt !== null && expiresAt <= services.clock.now())
    throw invalid('expiresAt', 'Choose a time in the future.');
  const key = `stw_${randomBytes(24).toString('hex')}`;
  const row: ApiKeyRow = {
    id: newId(),
    workspace_id: actor.workspaceId,
    name: wanted.name,
    prefix: key.slice(0, SHOWN_CHARACTERS),
    secret_hash: sha256Hex(key),
    permissions: toJson(KEY_PERMISSIONS.filter((permission) => wanted.permissions.includes(permission))),
    project_ids: wanted.projectIds ? toJson([...new Set(wanted.projectIds)]) : null,
    created_at: services.clock.now(),
    last_used_at: null,
    revoked_at: null,
    expires_at: expiresAt,
  };
  await tx.query.insertInto('api_keys').values(row).execute();
  const summary = `Created the API key "${row.name}"`;
  await recordAudit(services, tx, actor, { action: 'api_key.created', targetId: row.id, summary });
  return { apiKey: toApiKey(row), key };
}

export function createApiKey(services: Services, actor: Actor, wanted: NewApiKey): Promise<CreatedApiKey> {
  return services.db.transaction((tx) => insertApiKey(services, tx, actor, wanted));
}

export function revokeApiKey(services: Services, actor: Actor, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const revoked = await tx.query
      .updateTable('api_keys')
      .set({ revoked_at: services.clock.now() })
      .where('id', '=', id)
      .where('workspace_id', '=', actor.workspaceId)
      .where('revoked_at', 'is', null)
      .returning('name')
      .executeTakeFirst();
    if (revoked === undefined) throw notFound('API key');
    const summary = `Revoked the API key "${revoked.name}"`;
    await recordAudit(services, tx, actor, { action: 'api_key.revoked', targetId: id, summary });
  });
}

/** Oldest first. Without a status, the keys that are not revoked. */
export async function listApiKeys(
  db: Executor,
  scope: Scope,
  { limit, cursor, status }: PageQuery & { status?: KeyStatus },
): Promise<Page<ApiKey>> {
  const [afterId] = readCursor<[string]>(cursor, 'string') ?? [''];
  const rows = await db.query
    .selectFrom('api_keys')
    .selectAll()
    .where('workspace_id', '=', scope.workspaceId)
    .where('revoked_at', status === 'revoked' ? 'is not' : 'is', null)
    .where('id', '>', afterId)
    .orderBy('id')
    .limit(limit + 1)
    .execute();
  return toPage(rows, limit, (row) => [row.id], toApiKey);
}
