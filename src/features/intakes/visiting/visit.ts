import { ApiError } from '../../../contract/errors.ts';
import type { TokenFault } from '../../../contract/intakes/visitor.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Services } from '../../../platform/services.ts';
import { lockIntake, requirePublished } from '../intake-queries.ts';
import { admitsAddress } from '../intake-status.ts';
import { checkOpenTo, isEditable } from '../review/review-state.ts';
import { findByToken, type HeldSubmission, predatesGate } from './tokens.ts';

/** Somebody who has an intake's link. */
export interface Caller {
  intake: IntakeRow;
  /** What their per-address limits count against. */
  network: string;
  token: string | undefined;
}

/** A caller whose token is good. */
export interface Visit extends Caller {
  submission: HeldSubmission;
}

const TOKEN_FAULTS: Record<TokenFault, string> = {
  unknown:
    'The submission token is missing or wrong, or its submission was erased. Open the link and start again.',
  expired: 'The submission token is more than 24 hours old. Open the link and start again.',
  receipt_expired: 'The submission was submitted, and its token is more than 24 hours old.',
  unlisted: 'The address of this submission has been taken off the list. Ask whoever sent the link.',
  gate_changed: 'The gate has changed. Pass the new one with this token as the bearer, to keep the files.',
};

function turnedAway(reason: TokenFault): ApiError {
  return new ApiError('UNAUTHORIZED', TOKEN_FAULTS[reason], { extra: { reason } });
}

/** The submission of the caller's token. A closed one is reached only for its receipt, whatever became of the intake. */
export async function authenticate(
  { clock }: Services,
  db: Executor,
  caller: Caller,
  { forReceipt = false } = {},
): Promise<Visit> {
  const { intake, token } = caller;
  const now = clock.now();
  const submission = token === undefined ? undefined : await findByToken(db, intake.id, token);
  const hasLapsed = submission !== undefined && submission.token_expires_at <= now;
  if (forReceipt && submission && !isEditable(submission) && !hasLapsed) return { ...caller, submission };
  checkOpenTo(intake, submission, now);
  if (submission === undefined) throw turnedAway('unknown');
  if (hasLapsed) throw turnedAway(isEditable(submission) ? 'expired' : 'receipt_expired');
  if (submission.email !== null && !admitsAddress(intake, submission.email)) throw turnedAway('unlisted');
  if (!isEditable(submission)) {
    throw new ApiError('INVALID_STATE', 'The submission is submitted, so it cannot change any more.');
  }
  if (predatesGate(intake, submission)) throw turnedAway('gate_changed');
  return { ...caller, submission };
}

/** The visit as it stands under the intake's lock. */
export async function lockVisit(
  services: Services,
  tx: Transaction,
  caller: Caller,
  options?: { forReceipt: boolean },
): Promise<Visit> {
  const intake = requirePublished(await lockIntake(tx, caller.intake.id));
  return authenticate(services, tx, { ...caller, intake }, options);
}
