import { randomBytes } from 'node:crypto';
import type { StartedSubmission } from '../../../contract/intakes/visitor.ts';
import { DAY, isoTime } from '../../../platform/clock.ts';
import { toJson } from '../../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type {
  IntakeRequestRow,
  IntakeRow,
  SubmissionRow,
} from '../../../platform/database/tables/intakes.ts';
import { newId, sha256Hex } from '../../../platform/ids.ts';
import { forgetSubmission } from '../remove-submission.ts';
import { isEditable } from '../review/review-state.ts';

export const TOKEN_LIFE_MS = DAY;
/** So that a visitor who comes back late is told that they are late, and not that their files are gone. */
export const LAPSED_TOKEN_KEPT_MS = 3 * DAY;

export type HeldSubmission = SubmissionRow & { token_expires_at: number; predates_password: number };

interface Entrant {
  /** The address that they have verified. */
  email: string | null;
  /** The token that they came with. */
  token?: string;
}

async function resume(
  tx: Transaction,
  intakeId: string,
  email: string,
  now: number,
): Promise<string | undefined> {
  const resumed = await tx.query
    .updateTable('intake_submissions')
    .set({ active_at: now })
    .where('intake_id', '=', intakeId)
    .where('email', '=', email)
    .where('completed_at', 'is', null)
    .returning('id')
    .executeTakeFirst();
  return resumed?.id;
}

async function begin(
  tx: Transaction,
  intakeId: string,
  owner: Pick<SubmissionRow, 'email' | 'request_id'>,
  now: number,
): Promise<string> {
  const row: SubmissionRow = {
    id: newId(),
    intake_id: intakeId,
    ...owner,
    answers: toJson({}),
    responses: null,
    review_status: null,
    times_sent: 0,
    has_removals: 0,
    has_uploads: 0,
    folder_name: null,
    created_at: now,
    active_at: now,
    completed_at: null,
  };
  await tx.query.insertInto('intake_submissions').values(row).execute();
  return row.id;
}

async function oldestSentBack(tx: Transaction, intakeId: string, email: string): Promise<string | undefined> {
  const sentBack = await tx.query
    .selectFrom('intake_submissions')
    .select('id')
    .where('intake_id', '=', intakeId)
    .where('email', '=', email)
    .where('review_status', '=', 'changes_requested')
    .orderBy('id')
    .executeTakeFirst();
  return sentBack?.id;
}

/** The submission that a change of gate has shut its visitor out of. It takes the address that they have just verified. */
async function reenter(
  tx: Transaction,
  intake: IntakeRow,
  { token, email }: Entrant,
  now: number,
): Promise<string | undefined> {
  const held = token === undefined ? undefined : await findByToken(tx, intake.id, token);
  if (!held || !isEditable(held) || held.token_expires_at <= now || !predatesGate(intake, held))
    return undefined;
  // An address has one unsent submission, so if it began one earlier, the files join that.
  const id = (email === null ? undefined : await resume(tx, intake.id, email, now)) ?? held.id;
  if (id !== held.id) {
    await tx.query
      .updateTable('intake_uploads')
      .set({ submission_id: id })
      .where('submission_id', '=', held.id)
      .execute();
    await forgetSubmission(tx, held);
  }
  await tx.query
    .updateTable('intake_submissions')
    .set({ email: email ?? held.email, active_at: now, has_uploads: held.has_uploads || undefined })
    .where('id', '=', id)
    .execute();
  // Or the old token would be let in by the address that the submission has gained.
  if (email !== null && id === held.id)
    await tx.query.deleteFrom('intake_tokens').where('submission_id', '=', id).execute();
  return id;
}

/** For a visitor who has passed the gate. Earlier tokens stay good, so a phone and a laptop can share the work. */
export async function issueToken(
  tx: Transaction,
  intake: IntakeRow,
  entrant: Entrant,
  now: number,
): Promise<StartedSubmission> {
  const { email } = entrant;
  const submissionId =
    (await reenter(tx, intake, entrant, now)) ??
    (email === null ? undefined : await oldestSentBack(tx, intake.id, email)) ??
    (email === null ? undefined : await resume(tx, intake.id, email, now)) ??
    (await begin(tx, intake.id, { email, request_id: null }, now));
  return grantToken(tx, submissionId, now);
}

/** A request has one submission, which is begun at the first visit, or again if that was abandoned and erased. */
export async function enterAsRequested(
  tx: Transaction,
  request: IntakeRequestRow,
  now: number,
): Promise<StartedSubmission> {
  const resumed = await tx.query
    .updateTable('intake_submissions')
    .set({ active_at: now })
    .where('request_id', '=', request.id)
    .returning('id')
    .executeTakeFirst();
  const id =
    resumed?.id ?? (await begin(tx, request.intake_id, { email: null, request_id: request.id }, now));
  return grantToken(tx, id, now);
}

export async function grantToken(
  tx: Transaction,
  submissionId: string,
  now: number,
): Promise<StartedSubmission> {
  const submissionToken = `sub_${randomBytes(32).toString('base64url')}`;
  const expiresAt = now + TOKEN_LIFE_MS;
  await tx.query
    .insertInto('intake_tokens')
    .values({
      token_hash: sha256Hex(submissionToken),
      submission_id: submissionId,
      expires_at: expiresAt,
      predates_password: 0,
    })
    .execute();
  return { submissionId, submissionToken, expiresAt: isoTime(expiresAt) };
}

/** Those who are in must enter the new password before they go on. */
export async function outdateTokens(tx: Transaction, intakeId: string): Promise<void> {
  // Also the submitted ones, which may yet be sent back.
  const submissions = tx.query
    .selectFrom('intake_submissions')
    .select('id')
    .where('intake_id', '=', intakeId);
  await tx.query
    .updateTable('intake_tokens')
    .set({ predates_password: 1 })
    .where('submission_id', 'in', submissions)
    .execute();
}

/** Whether its holder came in before the intake had the gate that it has now. */
export function predatesGate(intake: IntakeRow, held: HeldSubmission): boolean {
  if (intake.access_mode === 'password') return held.predates_password === 1;
  // A personal link, or that of a sent-back submission, takes the place of the other gates.
  if (held.request_id !== null || held.completed_at !== null) return false;
  if (intake.access_mode === 'personal') return true;
  return intake.access_mode === 'email_verify' && held.email === null;
}

/** Finds a lapsed token too. */
export function findByToken(
  db: Executor,
  intakeId: string,
  token: string,
): Promise<HeldSubmission | undefined> {
  return db.query
    .selectFrom('intake_tokens as token')
    .innerJoin('intake_submissions as submission', 'submission.id', 'token.submission_id')
    .selectAll('submission')
    .select(['token.expires_at as token_expires_at', 'token.predates_password'])
    .where('token.token_hash', '=', sha256Hex(token))
    .where('submission.intake_id', '=', intakeId)
    .executeTakeFirst();
}
