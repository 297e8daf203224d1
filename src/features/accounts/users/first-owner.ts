import type { Transaction } from '../../../platform/database/database.ts';
import { OperatorError } from '../../../platform/failures.ts';
import type { Services } from '../../../platform/services.ts';
import { hashPassword } from '../../../platform/signing/passwords.ts';
import { commandLineActor, recordAudit } from '../../audit/index.ts';
import { insertMembership } from '../team/memberships.ts';
import { isPasswordOf } from './passwords.ts';
import { findUser, insertUser } from './users.ts';

export type AddOwner = (tx: Transaction, workspaceId: string) => Promise<void>;

/** Does the slow work on the password, and returns the step for the transaction that makes the workspace. */
export async function prepareOwner(services: Services, email: string, password: string): Promise<AddOwner> {
  const existing = await findUser(services.db, 'email', email);
  if (existing && !(await isPasswordOf(services.db, existing.id, password))) {
    throw new OperatorError(
      `${email} already has an account, with another password. Give that one, or run \`stowage reset-password\` first.`,
    );
  }
  const passwordHash = existing ? '' : await hashPassword(password);
  return async (tx, workspaceId) => {
    const user = existing ?? (await insertUser(services, tx, { email, passwordHash }));
    await insertMembership(services, tx, { workspaceId, userId: user.id, role: 'owner' });
    await recordAudit(services, tx, commandLineActor(workspaceId), {
      action: 'member.added',
      targetId: user.id,
      summary: `Added ${email} as owner`,
    });
  };
}
