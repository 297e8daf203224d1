/** What goes with every change to a person's second factors. */
import type { User } from '../../../contract/dashboard/accounts.ts';
import type { AddedFactor } from '../../../contract/dashboard/sign-in.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { Services } from '../../../platform/services.ts';
import { getWorkspace } from '../../workspaces/index.ts';
import type { UserSession } from '../sessions/sessions.ts';
import { recordForUser } from '../users/account-audit.ts';
import { deleteSessions, lockUser, storePassword } from '../users/passwords.ts';
import { deleteSignInMethods, hasSecondFactor } from './factors.ts';
import { deleteRecoveryCodes, replaceRecoveryCodes } from './recovery-codes.ts';
import { workspacesClosedTo } from './workspace-rule.ts';

export interface Caller extends UserSession {
  address: string;
}

/** Under the user's lock, and only if nothing has ended the session since the request began. */
function asCaller<Result>(
  { db }: Services,
  { id, user }: Caller,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return db.transaction(async (tx) => {
    await lockUser(tx, user.id);
    const session = await tx.query.selectFrom('user_sessions').select('id').where('id', '=', id).execute();
    if (session.length === 0) throw new ApiError('UNAUTHORIZED', 'Your session has ended. Sign in.');
    return work(tx);
  });
}

/** A first factor brings recovery codes, and ends the other sessions, which have not passed it. */
export function addFactor(
  services: Services,
  caller: Caller,
  what: string,
  insert: (tx: Transaction) => Promise<void>,
): Promise<AddedFactor> {
  const { id, user, address } = caller;
  return asCaller(services, caller, async (tx) => {
    const isFirst = !(await hasSecondFactor(tx, user.id));
    await insert(tx);
    await recordForUser(services, tx, user, address, {
      action: 'user.factor_added',
      summary: `Added ${what}`,
    });
    if (!isFirst) return { recoveryCodes: null };
    await deleteSessions(tx, user.id, id);
    return { recoveryCodes: await replaceRecoveryCodes(tx, user.id) };
  });
}

/** `remove` says what it removed. */
export function removeFactor(
  services: Services,
  caller: Caller,
  remove: (tx: Transaction) => Promise<string>,
): Promise<void> {
  const { user, address } = caller;
  return asCaller(services, caller, async (tx) => {
    const summary = `Removed ${await remove(tx)}`;
    const [closed] = await workspacesClosedTo(tx, user.id);
    if (closed) {
      const { name } = await getWorkspace(tx, closed);
      throw new ApiError(
        'INVALID_STATE',
        `This is your only second factor, and the workspace "${name}" requires one. Add another first.`,
      );
    }
    if (!(await hasSecondFactor(tx, user.id))) await deleteRecoveryCodes(tx, user.id);
    await recordForUser(services, tx, user, address, { action: 'user.factor_removed', summary });
  });
}

export function renewRecoveryCodes(services: Services, caller: Caller): Promise<string[]> {
  const { user, address } = caller;
  return asCaller(services, caller, async (tx) => {
    if (!(await hasSecondFactor(tx, user.id)))
      throw new ApiError('INVALID_STATE', 'Add an authenticator app or a passkey first.');
    await recordForUser(services, tx, user, address, {
      action: 'user.recovery_codes_renewed',
      summary: 'Made new recovery codes',
    });
    return replaceRecoveryCodes(tx, user.id);
  });
}

/** For the command line alone. The password goes too, or whoever has stolen it would be first to get in. */
export function recoverAccount(services: Services, user: User): Promise<void> {
  return services.db.transaction(async (tx) => {
    await storePassword(services, tx, { userId: user.id, passwordHash: null });
    await deleteSignInMethods(tx, user.id);
    await recordForUser(services, tx, user, null, {
      action: 'user.recovered',
      summary: `Removed the password, second factors and sessions of ${user.email}`,
    });
  });
}
