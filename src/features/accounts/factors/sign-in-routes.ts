/** Signing in with a passkey, and the second step of a sign-in that began with a password or at a provider. */
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { User } from '../../../contract/dashboard/accounts.ts';
import {
  codeRequest,
  type PendingSignIn,
  passkeyAnswer,
  type SignInOptions,
} from '../../../contract/dashboard/sign-in.ts';
import { ApiError, invalid } from '../../../contract/errors.ts';
import { DAY, MINUTE } from '../../../platform/clock.ts';
import type { SignInStepRow } from '../../../platform/database/tables/sign-in.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import { returnRate, takeRate } from '../../../platform/rate-limits/shared-window.ts';
import type { Services } from '../../../platform/services.ts';
import { admit, type Proof } from '../sessions/admit.ts';
import { refuseOtherOrigins } from '../sessions/same-origin.ts';
import { findStep, stepCookie, useStep } from '../sessions/steps.ts';
import { recordForUser } from '../users/account-audit.ts';
import { isSignUpOpen } from '../users/sign-ups.ts';
import { findUser } from '../users/users.ts';
import { factorsOf } from './factors.ts';
import { matchPasskey, requestOptions, unknownPasskey } from './passkeys.ts';
import { RECOVERY_CODE, tidyCode, useRecoveryCode } from './recovery-codes.ts';
import { matchTotp, TOTP_CODE, WRONG_TOTP } from './totp.ts';

/** For an account, wherever they come from: only somebody who is past the first step can use them up. */
const WRONG_CODES = [
  { policy: 'second-factor-day', limit: 30, windowMs: DAY },
  { policy: 'second-factor', limit: 10, windowMs: 10 * MINUTE },
];

interface Pending {
  user: User;
  method: 'password' | 'oidc';
  step: SignInStepRow;
}

const expired = (): ApiError => new ApiError('EXPIRED', 'This sign-in has expired. Start again.');

async function pendingSignIn(services: Services, request: FastifyRequest): Promise<Pending> {
  const step = await findStep(services, stepCookie(request, 'stowage.second_factor'));
  if (step?.kind !== 'password' && step?.kind !== 'oidc') throw expired();
  const user = await findUser(services.db, 'id', step.user_id ?? '');
  if (user === undefined) throw expired();
  return { user, method: step.kind, step };
}

/** A factor that does not hold leaves the sign-in open for another try. */
async function finish(
  services: Services,
  reply: FastifyReply,
  { user, method, step }: Pending,
  secondFactor: Proof['secondFactor'],
  use: Proof['holds'],
): Promise<boolean> {
  const holds: Proof['holds'] = async (tx) => {
    if (!(await use(tx))) return false;
    if (await useStep(tx, step)) return true;
    throw expired();
  };
  return (await admit(services, reply, user, { method, secondFactor, holds })) === 'admitted';
}

async function finishWithCode(services: Services, reply: FastifyReply, typed: string): Promise<User> {
  const { db, clock } = services;
  const pending = await pendingSignIn(services, reply.request);
  const { user } = pending;
  const code = tidyCode(typed);
  const isTotp = TOTP_CODE.test(code);
  if (!isTotp && !RECOVERY_CODE.test(code))
    throw invalid('code', 'A code from the app has 6 digits, and a recovery code has 16 characters.');

  // Counted apart, so that guesses at the app's codes leave the recovery codes working.
  const subject = `${user.id} ${isTotp ? 'totp' : 'recovery'}`;
  await db.transaction(async (tx) => {
    for (const rate of WRONG_CODES)
      await takeRate(tx, rate, { subject, now: clock.now(), cause: 'Too many wrong codes.' });
  });
  const use: Proof['holds'] | undefined = isTotp
    ? await matchTotp(services, user.id, code, { isConfirmed: true })
    : (tx) => useRecoveryCode(tx, user.id, code);
  const factor = isTotp ? 'an authenticator app' : 'a recovery code';
  const isIn = use !== undefined && (await finish(services, reply, pending, factor, use));

  await db.transaction(async (tx) => {
    if (isIn) for (const rate of WRONG_CODES) await returnRate(tx, rate, subject);
    else {
      await recordForUser(services, tx, user, reply.request.ip, {
        action: 'user.second_factor_failed',
        summary: `Somebody passed the first step of signing in as ${user.email}, and gave a wrong code`,
      });
    }
  });
  if (isIn) return user;
  const message = isTotp ? WRONG_TOTP : 'That recovery code is wrong, or has been used.';
  throw new ApiError('UNAUTHORIZED', message, { details: [{ field: 'code', message }] });
}

/** Under `/api/v1/auth`. */
export function signInRoutes(routes: Routes, services: Services): void {
  const { settings, db } = services;
  const { oidc } = settings;
  routes.addHook('onRequest', async (request) => refuseOtherOrigins(settings, request));

  /** Or somebody whom the provider has dropped would still get in. */
  function refuseIfOidcOnly(): void {
    if (oidc?.isOnly)
      throw new ApiError(
        'FORBIDDEN',
        'On this server a passkey is only a second factor. Use single sign-on.',
      );
  }

  routes.get(
    '/options',
    async (): Promise<SignInOptions> => ({
      passwords: !oidc?.isOnly,
      singleSignOn: oidc ? new URL(oidc.issuer).host : null,
      ...(isSignUpOpen(services.settings) && { signUp: true }),
    }),
  );

  routes.post('/sign-in/passkey/options', async ({ ip }) => {
    refuseIfOidcOnly();
    return requestOptions(services, undefined, ip);
  });

  routes.post('/sign-in/passkey', { schema: { body: passkeyAnswer } }, async ({ body }, reply) => {
    refuseIfOidcOnly();
    const { userId, use } = await matchPasskey(services, undefined, body);
    const user = await findUser(db, 'id', userId);
    if (user && (await admit(services, reply, user, { method: 'passkey', holds: use })) === 'admitted')
      return { user };
    throw unknownPasskey();
  });

  routes.get('/second-factor', async (request): Promise<PendingSignIn> => {
    const { user } = await pendingSignIn(services, request);
    return { email: user.email, ...(await factorsOf(db, user.id)) };
  });

  routes.post('/second-factor', { schema: { body: codeRequest } }, async ({ body }, reply) => ({
    user: await finishWithCode(services, reply, body.code),
  }));

  routes.post('/second-factor/passkey/options', async (request) =>
    requestOptions(services, (await pendingSignIn(services, request)).user, request.ip),
  );

  routes.post('/second-factor/passkey', { schema: { body: passkeyAnswer } }, async (request, reply) => {
    const pending = await pendingSignIn(services, request);
    const { use } = await matchPasskey(services, pending.user, request.body);
    if (await finish(services, reply, pending, 'a passkey', use)) return { user: pending.user };
    throw unknownPasskey();
  });
}
