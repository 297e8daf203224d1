import { ApiError } from '../../../contract/errors.ts';
import type { AccessMode } from '../../../contract/intakes/rules.ts';
import type { StartedSubmission } from '../../../contract/intakes/visitor.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import { sha256Hex } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';
import { verifyPassword } from '../../../platform/signing/passwords.ts';
import { lockIntake, requirePublished } from '../intake-queries.ts';
import { checkOpenToVisitors } from '../intake-status.ts';
import { ALL_WRONG_PASSWORDS, checkUnspent, spend, WRONG_PASSWORDS } from './limits.ts';
import { issueToken } from './tokens.ts';
import type { Caller } from './visit.ts';

const OPEN_GATE = 'This upload page has no gate. Start with POST /submissions.';
const WAY_IN: Record<AccessMode, string> = {
  public: OPEN_GATE,
  one_time: OPEN_GATE,
  password: 'This upload page needs a password. Start with POST /verify-password.',
  email_verify: 'This upload page needs a verified email address. Start with POST /request-email-otp.',
};

function checkGate(intake: IntakeRow, modes: AccessMode[]): void {
  if (!modes.includes(intake.access_mode)) throw new ApiError('FORBIDDEN', WAY_IN[intake.access_mode]);
}

/** The intake as it stands under its lock, if it is open and has one of these gates. */
export async function lockGate(
  tx: Transaction,
  caller: Caller,
  modes: AccessMode[],
  now: number,
): Promise<IntakeRow> {
  const intake = requirePublished(await lockIntake(tx, caller.intake.id));
  checkOpenToVisitors(intake, now);
  checkGate(intake, modes);
  return intake;
}

export function startSubmission({ db, clock }: Services, caller: Caller): Promise<StartedSubmission> {
  return db.transaction(async (tx) => {
    const now = clock.now();
    const intake = await lockGate(tx, caller, ['public', 'one_time'], now);
    return issueToken(tx, intake.id, null, now);
  });
}

export async function passPasswordGate(
  { db, clock }: Services,
  caller: Caller,
  password: string,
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
  const matches = await verifyPassword(password, hash);

  const started = await db.transaction(async (tx) => {
    const now = clock.now();
    const intake = await lockGate(tx, caller, ['password'], now);
    const isRight = matches && intake.password_hash === hash;
    for (const [limit, subject] of limits) await (isRight ? checkUnspent : spend)(tx, limit, subject, now);
    return isRight ? issueToken(tx, intake.id, null, now) : undefined;
  });
  if (started) return started;
  throw new ApiError('UNAUTHORIZED', 'The password is wrong. Check it with whoever sent the link.');
}
