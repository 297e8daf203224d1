import { sql } from 'kysely';
import { toJson } from '../../platform/database/codec.ts';
import type { Transaction } from '../../platform/database/database.ts';
import type { Services } from '../../platform/services.ts';
import { emptyLog } from './log/prune-log.ts';
import { lockWebhooks } from './manage-webhooks.ts';

/** Nothing more is sent. The emptied rows go like those of any deleted endpoint, once nothing can add to their logs. */
export async function closeWebhooks(
  { clock }: Services,
  tx: Transaction,
  workspaceId: string,
): Promise<void> {
  await lockWebhooks(tx, { workspaceId });
  const emptied = { url: '', description: '', project_ids: toJson<string[]>([]) };
  const secrets = { sealed_secret: '', previous_sealed_secret: null };
  await tx.query
    .updateTable('webhooks')
    .set({
      ...emptied,
      ...secrets,
      notice_due_at: null,
      deleted_at: sql`coalesce(deleted_at, ${clock.now()})`,
    })
    .where('workspace_id', '=', workspaceId)
    .execute();
}

export async function purgeWebhooks(
  services: Services,
  { workspaceId }: { workspaceId: string },
): Promise<void> {
  const { db } = services;
  await db.transaction((tx) => closeWebhooks(services, tx, workspaceId));
  const webhooks = db.query.selectFrom('webhooks').select('id').where('workspace_id', '=', workspaceId);
  for (const { id } of await webhooks.execute()) await emptyLog(db, id);
}
