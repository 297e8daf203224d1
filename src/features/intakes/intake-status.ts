import { ApiError } from '../../contract/errors.ts';
import type { IntakeStatus } from '../../contract/intakes/rules.ts';
import { fromJson } from '../../platform/database/codec.ts';
import type { IntakeRow } from '../../platform/database/tables/intakes.ts';

export function statusOf(intake: IntakeRow, now: number): IntakeStatus {
  if (intake.state !== 'active') return intake.state;
  if (intake.max_submissions !== null && intake.submission_count >= intake.max_submissions)
    return 'completed';
  return intake.expires_at !== null && intake.expires_at <= now ? 'expired' : 'active';
}

export function checkOpenToVisitors(intake: IntakeRow, now: number): void {
  const status = statusOf(intake, now);
  if (status === 'active') return;
  throw new ApiError(
    'EXPIRED',
    `This upload page is ${status} and takes no more files. Ask whoever sent the link for a new one.`,
  );
}

export function wrongStatus(status: IntakeStatus, consequence: string): ApiError {
  return new ApiError('INVALID_STATE', `The intake is ${status}, so ${consequence}.`);
}

/** Only an email gate turns an address away. */
export function admitsAddress(intake: IntakeRow, email: string): boolean {
  return intake.access_mode !== 'email_verify' || fromJson(intake.allowed_emails).includes(email);
}
