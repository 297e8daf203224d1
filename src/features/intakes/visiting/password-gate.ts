import { ApiError } from '../../../contract/errors.ts';
import type { StartedSubmission } from '../../../contract/intakes/visitor.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import { sha256Hex } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';
import { verifyPassword } from '../../../platform/signing/passwords.ts';
import { lockIntake, requirePublished } from '../intake-queries.ts';
import { checkOpenToVisitors } from '../intake-status.ts';
import { checkGate } from './gates.ts';
import { ALL_WRONG_PASSWORDS, checkUnspent, spend, WRONG_PASSWORDS } from './limits.ts';
import { issueToken } from './tokens.ts';
import type { Caller } from './visit.ts';

/** The latest try on each intake, while one is waiting or running in this process. */
const latestTries = new Map<string, Promise<unknown>>();

/** Pasting often brings a space along. What was typed comes first, since a password may itself end in one. */
async function isPassword(typed: string, hash: string): Promise<boolean> {
  if (await verifyPassword(typed, hash)) return true;
  return typed.trim() !== typed && verifyPassword(typed.trim(), hash);
}

/** Lets in somebody who has given the password, under the intake's lock. It judges whether the intake is open to them. */
type Entrance = (tx: Transaction, intake: IntakeRow, now: number) => Promise<StartedSubmission>;

async function tryPassword(
  { db, clock }: Services,
  caller: Caller,
  password: string,
  enter: Entrance,
): Promise<StartedSubmission> {
  checkGate(caller.intake, ['password']);
  const hash = caller.intake.password_hash ?? '';
  // Counted for each password, so that the owner can end a lock-out by setting a new one.
  const guessed = `${caller.intake.id}:${sha256Hex(hash).slice(0, 16)}`;
  const limits = [
    [WRONG_PASSWORDS, `${guessed}:${caller.network}`],
    [ALL_WRONG_PASSWORDS, guessed],
  ] as const;
  for (const [limit, subject] of limits) await checkUnspent(db, limit, subject, clock.now());
  const matches = await isPassword(password, hash);

  const started = await db.transaction(async (tx) => {
    const now = clock.now();
    const intake = requirePublished(await lockIntake(tx, caller.intake.id));
    checkGate(intake, ['password']);
    const isRight = matches && intake.password_hash === hash;
    for (const [limit, subject] of limits) await (isRight ? checkUnspent : spend)(tx, limit, subject, now);
    return isRight ? enter(tx, intake, now) : undefined;
  });
  if (started) return started;
  throw new ApiError('UNAUTHORIZED', 'The password is wrong. Check it with whoever sent the link.');
}

/** One try at a time for an intake: a burst of guesses meets the limit before it can fill the threads that uploads need. */
function withPassword(
  services: Services,
  caller: Caller,
  password: string,
  enter: Entrance,
): Promise<StartedSubmission> {
  const { id } = caller.intake;
  const run = (): Promise<StartedSubmission> => tryPassword(services, caller, password, enter);
  const attempt = (latestTries.get(id) ?? Promise.resolve()).then(run, run);
  latestTries.set(id, attempt);
  return attempt.finally(() => {
    if (latestTries.get(id) === attempt) latestTries.delete(id);
  });
}

export function passPasswordGate(
  services: Services,
  caller: Caller,
  password: string,
): Promise<StartedSubmission> {
  return withPassword(services, caller, password, (tx, intake, now) => {
    checkOpenToVisitors(intake, now);
    return issueToken(tx, intake, { email: null, token: caller.token }, now);
  });
}

/** A link of one's own takes the place of every gate but the password. `language` is the one to ask for that in. */
export function enterByLink(
  services: Services,
  caller: Caller,
  { password, language }: { password?: string; language?: string | null },
  enter: Entrance,
): Promise<StartedSubmission> {
  if (caller.intake.access_mode === 'password' && password !== undefined)
    return withPassword(services, caller, password, enter);
  return services.db.transaction(async (tx) => {
    const intake = requirePublished(await lockIntake(tx, caller.intake.id));
    if (intake.access_mode !== 'password') return enter(tx, intake, services.clock.now());
    throw new ApiError('UNAUTHORIZED', 'This upload page needs a password too. Send it as `password`.', {
      extra: { reason: 'password_needed', language },
    });
  });
}
