/**
 * The one gate through which every way of signing in gets its session. Whoever has a second factor must show it
 * here, and adding a first one ends their other sessions. So each session of such a person has passed one.
 */
import type { FastifyReply } from 'fastify';
import type { User } from '../../../contract/dashboard/accounts.ts';
import type { SignInMethod } from '../../../contract/dashboard/sign-in.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { Services } from '../../../platform/services.ts';
import { hasSecondFactor } from '../factors/factors.ts';
import { recordForUser } from '../users/account-audit.ts';
import { lockUser } from '../users/passwords.ts';
import type { OpenedSession } from './better-auth.ts';
import { authenticatorOf } from './sessions.ts';
import { beginStep, setStepCookie } from './steps.ts';

const MAX_USER_AGENT_LENGTH = 400;

export interface Proof {
  /** How the sign-in began. A passkey is both factors: the device, and what unlocks it. */
  method: SignInMethod;
  secondFactor?: 'an authenticator app' | 'a recovery code' | 'a passkey';
  /** Asked under the user's lock, since a reset or a removal may have come since it was checked. */
  holds(tx: Transaction): Promise<boolean>;
  /** If the check has opened a session already, whose cookie nobody has seen. */
  opened?: OpenedSession;
}

export type Admission = 'admitted' | 'second-factor-owed' | 'refused';

function summaryOf({ method, secondFactor }: Proof): string {
  const how = {
    password: 'Signed in',
    passkey: 'Signed in with a passkey',
    oidc: 'Signed in by single sign-on',
  };
  return secondFactor ? `${how[method]}, confirmed with ${secondFactor}` : how[method];
}

/** Sets the session's cookie on `reply`, or else the one with which to give the second factor. */
export async function admit(
  services: Services,
  reply: FastifyReply,
  user: User,
  proof: Proof,
): Promise<Admission> {
  const { method, secondFactor } = proof;
  const { ip, headers } = reply.request;
  const { token, cookies } = proof.opened ?? (await (await authenticatorOf(services)).openSession(user.id));

  const { isAdmitted, step } = await services.db.transaction(async (tx) => {
    await lockUser(tx, user.id);
    const holds = await proof.holds(tx);
    const isOwed = holds && method !== 'passkey' && !secondFactor && (await hasSecondFactor(tx, user.id));
    if (!holds || isOwed) {
      await tx.query.deleteFrom('user_sessions').where('token', '=', token).execute();
      return { isAdmitted: false, step: isOwed && (await beginStep(services, tx, method, user.id)) };
    }
    const userAgent = headers['user-agent']?.slice(0, MAX_USER_AGENT_LENGTH) ?? null;
    await tx.query
      .updateTable('user_sessions')
      .set({ method, ip_address: ip, user_agent: userAgent })
      .where('token', '=', token)
      .execute();
    await recordForUser(services, tx, user, ip, { action: 'user.signed_in', summary: summaryOf(proof) });
    return { isAdmitted: true };
  });

  if (step) {
    setStepCookie(services, reply, 'stowage.second_factor', step);
    return 'second-factor-owed';
  }
  if (!isAdmitted) return 'refused';
  reply.header('set-cookie', cookies);
  if (secondFactor) setStepCookie(services, reply, 'stowage.second_factor', '');
  return 'admitted';
}
