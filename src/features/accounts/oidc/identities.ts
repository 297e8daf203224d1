/** A verified address finds the account the first time. From then on the provider's own id for the person does. */
import { accountEmail, type User } from '../../../contract/dashboard/accounts.ts';
import type { OidcProblem } from '../../../contract/dashboard/sign-in.ts';
import { label } from '../../../contract/schemas/common.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { Services } from '../../../platform/services.ts';
import { acceptAsVerifiedUser } from '../team/accept-invitation.ts';
import { recordForUser } from '../users/account-audit.ts';
import { lockUser } from '../users/passwords.ts';
import { findUser } from '../users/users.ts';
import type { Identity } from './provider.ts';

/** Lower-casing turns some other letters into ASCII, and so one person's address into another's. */
const ASCII_LOCAL_PART = /^[!-~]+@[^@]+$/;

export async function linkedUser(db: Executor, { issuer, subject }: Identity): Promise<User | undefined> {
  const link = await db.query
    .selectFrom('user_identities')
    .select('user_id')
    .where('issuer', '=', issuer)
    .where('subject', '=', subject)
    .executeTakeFirst();
  return link && findUser(db, 'id', link.user_id);
}

export async function userOf(
  services: Services,
  identity: Identity,
  address: string,
): Promise<User | OidcProblem> {
  const { db } = services;
  const { issuer, subject, verifiedEmail } = identity;
  const known = await linkedUser(db, identity);
  if (known) return known;
  if (verifiedEmail === undefined) return 'unverified';
  const email = ASCII_LOCAL_PART.test(verifiedEmail) ? accountEmail.safeParse(verifiedEmail).data : undefined;
  if (email === undefined) return 'uninvited';

  if (!(await findUser(db, 'email', email)))
    await acceptAsVerifiedUser(services, { email, name: label.safeParse(identity.name).data }, address);
  const user = await findUser(db, 'email', email);
  if (user === undefined) return 'uninvited';

  return db.transaction(async (tx) => {
    await lockUser(tx, user.id);
    const link = tx.query.insertInto('user_identities').values({ issuer, subject, user_id: user.id });
    const added = await link
      .onConflict((conflict) => conflict.doNothing())
      .returning('user_id')
      .execute();
    // An address that has passed to somebody else does not bring the account along.
    if (added.length === 0) return (await linkedUser(tx, identity)) ?? 'other-person';
    await recordForUser(services, tx, user, address, {
      action: 'user.identity_linked',
      summary: `Linked their account to ${issuer}`,
    });
    return user;
  });
}
