import type { User } from '../../../contract/dashboard/accounts.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { Actor } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { type AuditEvent, commandLineActor, recordAudit } from '../../audit/index.ts';
import { workspacesOf } from '../team/memberships.ts';

export function actorOf(user: User, workspaceId: string, address: string): Actor & { userId: string } {
  return { workspaceId, userId: user.id, label: user.email, address };
}

/** What happens to an account concerns each of its workspaces. Without an address, the command line did it. */
export async function recordForUser(
  services: Services,
  tx: Transaction,
  user: User,
  address: string | null,
  event: AuditEvent,
): Promise<void> {
  for (const { id } of await workspacesOf(tx, user.id)) {
    const actor = address === null ? commandLineActor(id) : actorOf(user, id, address);
    await recordAudit(services, tx, actor, { ...event, targetId: user.id });
  }
}

/** Anybody can type an address, so the entry names the account as its target and nobody as its actor. */
export async function recordWrongPassword(
  services: Services,
  tx: Transaction,
  user: User,
  address: string,
): Promise<void> {
  const summary = `Somebody tried to sign in as ${user.email} with a wrong password`;
  for (const { id } of await workspacesOf(tx, user.id)) {
    const stranger = { workspaceId: id, userId: null, label: 'unknown', address };
    await recordAudit(services, tx, stranger, { action: 'user.sign_in_failed', targetId: user.id, summary });
  }
}
