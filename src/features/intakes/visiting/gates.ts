import { ApiError } from '../../../contract/errors.ts';
import type { AccessMode } from '../../../contract/intakes/rules.ts';
import type { StartedSubmission } from '../../../contract/intakes/visitor.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Services } from '../../../platform/services.ts';
import { lockIntake, requirePublished } from '../intake-queries.ts';
import { checkOpenToVisitors } from '../intake-status.ts';
import { issueToken } from './tokens.ts';
import type { Caller } from './visit.ts';

const OPEN_GATE = 'This upload page has no gate. Start with POST /submissions.';
const WAY_IN: Record<AccessMode, string> = {
  public: OPEN_GATE,
  one_time: OPEN_GATE,
  personal: 'This upload page admits only personal links. Start with POST /open-request.',
  password: 'This upload page needs a password. Start with POST /verify-password.',
  email_verify: 'This upload page needs a verified email address. Start with POST /request-email-otp.',
};

export function checkGate(intake: IntakeRow, modes: AccessMode[]): void {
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
    return issueToken(tx, intake, { email: null }, now);
  });
}
