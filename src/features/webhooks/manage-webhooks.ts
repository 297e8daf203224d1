import {
  DEFAULT_EVENTS,
  type NewWebhook,
  type Rotation,
  type Webhook,
  type WebhookChanges,
  type WebhookWithSecret,
} from '../../contract/dashboard/webhooks.ts';
import { ApiError } from '../../contract/errors.ts';
import { EVENT_TYPES } from '../../contract/events.ts';
import { checkExpected } from '../../contract/schemas/expected.ts';
import { UPLOAD_SOURCES } from '../../contract/schemas/files.ts';
import { DAY } from '../../platform/clock.ts';
import { toJson } from '../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import type { WebhookRow } from '../../platform/database/tables/webhooks.ts';
import type { Actor, Scope } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { type AuditedSetting, describeChanges, recordAudit } from '../audit/index.ts';
import { checkAddress, checkProjects } from './check-endpoint.ts';
import { newSecret } from './secrets.ts';
import { getWebhookRow, hostOf, toWebhook, webhooksOf } from './webhook-queries.ts';

/** Every upload's transaction writes a delivery for each of them. */
const MAX_WEBHOOKS = 50;
const OVERLAP_MS = DAY;

const HEALTHY = { failing_since: null, last_failed_at: null } as const;

const listed = (json: string): string => JSON.parse(json).join(', ');

/** A URL is only named, since its path can hold a token. */
const AUDITED: AuditedSetting<WebhookRow>[] = [
  ['URL', (row) => row.url],
  ['host', hostOf, hostOf],
  ['description', (row) => row.description, (row) => `"${row.description}"`],
  ['events', (row) => row.events, (row) => listed(row.events)],
  ['sources', (row) => row.sources, (row) => listed(row.sources)],
  ['projects', (row) => row.project_ids],
];

/** `did` is completed by "the webhook to <host>". */
export function auditWebhook(
  services: Services,
  db: Executor,
  actor: Actor,
  row: WebhookRow,
  verb: string,
  did: string,
  changes = '',
): Promise<void> {
  const summary = `${did} the webhook to ${hostOf(row)}${changes && `: ${changes}`}`;
  return recordAudit(services, db, actor, { action: `webhook.${verb}`, targetId: row.id, summary });
}

export function lockWebhooks(tx: Transaction, { workspaceId }: Scope): Promise<void> {
  return tx.lock(`webhooks:${workspaceId}`);
}

function columnsOf({ url, description, events, sources, projectIds }: WebhookChanges): Partial<WebhookRow> {
  return {
    ...(url !== undefined && { url }),
    ...(description !== undefined && { description }),
    ...(events && { events: toJson(EVENT_TYPES.filter((type) => events.includes(type))) }),
    ...(sources && { sources: toJson(UPLOAD_SOURCES.filter((source) => sources.includes(source))) }),
    ...(projectIds !== undefined && { project_ids: projectIds && toJson([...new Set(projectIds)]) }),
  };
}

export async function createWebhook(
  services: Services,
  actor: Actor,
  wanted: NewWebhook,
): Promise<WebhookWithSecret> {
  await checkAddress(services, wanted.url);
  const id = newId();
  const now = services.clock.now();
  const { secret, sealed } = newSecret(services.signer, id);
  const row: WebhookRow = {
    id,
    workspace_id: actor.workspaceId,
    url: wanted.url,
    description: '',
    events: toJson(DEFAULT_EVENTS),
    sources: toJson([...UPLOAD_SOURCES]),
    project_ids: null,
    sealed_secret: sealed,
    previous_sealed_secret: null,
    previous_secret_expires_at: null,
    ...HEALTHY,
    disabled_reason: null,
    notice_due_at: null,
    created_at: now,
    updated_at: now,
    deleted_at: null,
    ...columnsOf(wanted),
  };
  await services.db.transaction(async (tx) => {
    await lockWebhooks(tx, actor);
    await checkProjects(tx, actor, wanted.projectIds ?? []);
    if ((await webhooksOf(tx, actor).select('id').execute()).length >= MAX_WEBHOOKS)
      throw new ApiError(
        'VALIDATION_ERROR',
        `A workspace may have ${MAX_WEBHOOKS} webhooks. Delete one first.`,
      );
    await tx.query.insertInto('webhooks').values(row).execute();
    await auditWebhook(services, tx, actor, row, 'created', 'Created');
  });
  return { webhook: toWebhook(services, row), secret };
}

interface Change {
  columns: Partial<WebhookRow>;
  audit: [verb: string, did: string];
}

function changeWebhook(
  services: Services,
  actor: Actor,
  id: string,
  decide: (row: WebhookRow, tx: Transaction) => Change | Promise<Change>,
): Promise<Webhook> {
  return services.db.transaction(async (tx) => {
    await lockWebhooks(tx, actor);
    const before = await getWebhookRow(tx, actor, id);
    const { columns, audit } = await decide(before, tx);
    const row = await tx.query
      .updateTable('webhooks')
      .set({ ...columns, updated_at: services.clock.now() })
      .where('id', '=', id)
      .returningAll()
      .executeTakeFirstOrThrow();
    await auditWebhook(services, tx, actor, row, ...audit, describeChanges(AUDITED, before, row));
    return toWebhook(services, row);
  });
}

/** Owed deliveries follow a new URL. New filters apply to new events only. */
export async function updateWebhook(
  services: Services,
  actor: Actor,
  id: string,
  changes: WebhookChanges,
): Promise<Webhook> {
  const { url } = await getWebhookRow(services.db, actor, id);
  if (changes.url !== undefined && changes.url !== url) await checkAddress(services, changes.url);
  return changeWebhook(services, actor, id, async (row, tx) => {
    checkExpected(toWebhook(services, row), changes.expected);
    await checkProjects(tx, actor, changes.projectIds ?? []);
    const columns = { ...columnsOf(changes), ...((changes.url ?? row.url) !== row.url && HEALTHY) };
    const wasEnabled = row.disabled_reason === null;
    if ((changes.enabled ?? wasEnabled) === wasEnabled) return { columns, audit: ['updated', 'Changed'] };
    if (wasEnabled)
      return { columns: { ...columns, disabled_reason: 'manual' }, audit: ['disabled', 'Disabled'] };
    return {
      columns: { ...columns, ...HEALTHY, disabled_reason: null, notice_due_at: null },
      audit: ['enabled', 'Enabled'],
    };
  });
}

export async function rotateSecret(
  services: Services,
  actor: Actor,
  id: string,
  { overlap, expected }: Rotation,
): Promise<WebhookWithSecret> {
  const { secret, sealed } = newSecret(services.signer, id);
  const webhook = await changeWebhook(services, actor, id, (row) => {
    checkExpected(toWebhook(services, row), expected);
    return {
      columns: {
        sealed_secret: sealed,
        previous_sealed_secret: overlap ? row.sealed_secret : null,
        previous_secret_expires_at: overlap ? services.clock.now() + OVERLAP_MS : null,
      },
      audit: ['secret_rotated', 'Rotated the secret of'],
    };
  });
  return { webhook, secret };
}

/** Nothing more is sent to it. Its log is removed in the background. */
export async function deleteWebhook(services: Services, actor: Actor, id: string): Promise<void> {
  await changeWebhook(services, actor, id, () => ({
    columns: {
      deleted_at: services.clock.now(),
      sealed_secret: '',
      previous_sealed_secret: null,
      notice_due_at: null,
    },
    audit: ['deleted', 'Deleted'],
  }));
}
