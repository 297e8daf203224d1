/** Tokens that carry a sign-in, or a passkey's challenge, from one request to the next. Each works once. */
import type { FastifyReply, FastifyRequest } from 'fastify';
import { MINUTE } from '../../../platform/clock.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { SignInStepRow } from '../../../platform/database/tables/sign-in.ts';
import { sha256Hex } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';
import { newLinkToken } from '../link-tokens.ts';

const LIFE_MS = 10 * MINUTE;

type StepCookie = 'stowage.second_factor' | 'stowage.oidc';

export async function beginStep(
  { clock }: Services,
  db: Executor,
  kind: SignInStepRow['kind'],
  userId: string | null,
): Promise<string> {
  const { token, tokenHash } = newLinkToken();
  const row = { token_hash: tokenHash, kind, user_id: userId, expires_at: clock.now() + LIFE_MS };
  await db.query.insertInto('sign_in_steps').values(row).execute();
  return token;
}

export function findStep({ db, clock }: Services, token: string): Promise<SignInStepRow | undefined> {
  return db.query
    .selectFrom('sign_in_steps')
    .selectAll()
    .where('token_hash', '=', sha256Hex(token))
    .where('expires_at', '>', clock.now())
    .executeTakeFirst();
}

/** False if another request has used it, or a new password has ended it. */
export async function useStep(tx: Transaction, step: SignInStepRow): Promise<boolean> {
  const used = tx.query.deleteFrom('sign_in_steps').where('token_hash', '=', step.token_hash);
  return (await used.returning('kind').execute()).length > 0;
}

/** An empty value removes it. Lax, because the way back from an OpenID provider starts on another site. */
export function setStepCookie(
  { settings }: Services,
  reply: FastifyReply,
  name: StepCookie,
  value: string,
): void {
  const secure = settings.publicUrl.startsWith('https:') ? '; Secure' : '';
  const maxAge = value === '' ? 0 : LIFE_MS / 1000;
  reply.header(
    'set-cookie',
    `${name}=${value}; Max-Age=${maxAge}; Path=/api/v1/auth; HttpOnly; SameSite=Lax${secure}`,
  );
}

export function stepCookie({ headers }: FastifyRequest, name: StepCookie): string {
  const pair = headers.cookie?.split(/;\s*/).find((each) => each.startsWith(`${name}=`));
  return pair?.slice(name.length + 1) ?? '';
}
