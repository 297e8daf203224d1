import { toFlag, toJson } from '../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import type { BillingAccountRow } from '../../platform/database/tables/billing.ts';
import { NEW_STANDING } from './rules.ts';

export function findAccount(db: Executor, workspaceId: string): Promise<BillingAccountRow | undefined> {
  const accounts = db.query.selectFrom('billing_accounts').selectAll();
  return accounts.where('workspace_id', '=', workspaceId).executeTakeFirst();
}

/** Under the workspace's own lock, which a change of plan by hand and a deletion also take. */
export async function lockAccount(
  tx: Transaction,
  workspaceId: string,
): Promise<BillingAccountRow | undefined> {
  await tx.lock(`workspace:${workspaceId}`);
  return findAccount(tx, workspaceId);
}

export async function workspaceOfCustomer(db: Executor, customerId: string): Promise<string | undefined> {
  const accounts = db.query.selectFrom('billing_accounts').select('workspace_id');
  return (await accounts.where('customer_id', '=', customerId).executeTakeFirst())?.workspace_id;
}

export async function updateAccount(
  db: Executor,
  workspaceId: string,
  change: Partial<BillingAccountRow>,
): Promise<void> {
  await db.query
    .updateTable('billing_accounts')
    .set(change)
    .where('workspace_id', '=', workspaceId)
    .execute();
}

export async function deleteAccount(db: Executor, workspaceId: string): Promise<void> {
  await db.query.deleteFrom('billing_accounts').where('workspace_id', '=', workspaceId).execute();
}

export async function saveCustomer(
  tx: Transaction,
  workspaceId: string,
  { id, isLive, nextReadAt }: { id: string; isLive: boolean; nextReadAt: number },
): Promise<void> {
  const customer = { customer_id: id, is_live: toFlag(isLive), next_read_at: nextReadAt };
  await tx.query
    .insertInto('billing_accounts')
    .values({
      workspace_id: workspaceId,
      ...customer,
      standing: toJson(NEW_STANDING),
      reads_begun: 0,
      read_applied: 0,
      closed_at: null,
    })
    .onConflict((conflict) => conflict.column('workspace_id').doUpdateSet(customer))
    .execute();
}

/** The account, whose `reads_begun` is this read's number. */
export function beginRead(db: Executor, workspaceId: string): Promise<BillingAccountRow | undefined> {
  return db.query
    .updateTable('billing_accounts')
    .set((row) => ({ reads_begun: row('reads_begun', '+', 1) }))
    .where('workspace_id', '=', workspaceId)
    .returningAll()
    .executeTakeFirst();
}

/** Some of those whose next read does not lie between `now` and `latest`. Only a clock set back leaves one later. */
export async function dueWorkspaces(
  db: Executor,
  now: number,
  latest: number,
  limit: number,
): Promise<string[]> {
  const rows = await db.query
    .selectFrom('billing_accounts')
    .select('workspace_id')
    .where((row) => row.or([row('next_read_at', '<=', now), row('next_read_at', '>', latest)]))
    .limit(limit)
    .execute();
  return rows.map(({ workspace_id }) => workspace_id);
}

export async function makeAllDue(db: Executor, now: number): Promise<void> {
  await db.query.updateTable('billing_accounts').set({ next_read_at: now }).execute();
}
