import { ApiError } from '../../../contract/errors.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Services } from '../../../platform/services.ts';
import { lockIntake, requirePublished } from '../intake-queries.ts';
import { admitsAddress, checkOpenToVisitors } from '../intake-status.ts';
import { findByToken, type HeldSubmission } from './tokens.ts';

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

/** The submission of the caller's token. A finalized one is reached only for its receipt, whatever became of the intake. */
export async function authenticate(
  { clock }: Services,
  db: Executor,
  caller: Caller,
  { forReceipt = false } = {},
): Promise<Visit> {
  const { intake, token } = caller;
  const now = clock.now();
  const submission = token === undefined ? undefined : await findByToken(db, intake.id, token, now);
  if (forReceipt && submission?.completed_at) return { ...caller, submission };
  checkOpenToVisitors(intake, now);
  if (submission === undefined || (submission.email !== null && !admitsAddress(intake, submission.email))) {
    throw new ApiError(
      'UNAUTHORIZED',
      'The submission token is missing, wrong or more than 24 hours old. Open the link and start again.',
    );
  }
  if (submission.completed_at !== null) {
    throw new ApiError('INVALID_STATE', 'The submission is submitted, so it cannot change any more.');
  }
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
