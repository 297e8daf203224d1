import { randomBytes } from 'node:crypto';
import type { StartedSubmission } from '../../../contract/intakes/visitor.ts';
import { DAY, isoTime } from '../../../platform/clock.ts';
import { toJson } from '../../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { SubmissionRow } from '../../../platform/database/tables/intakes.ts';
import { newId, sha256Hex } from '../../../platform/ids.ts';

export const TOKEN_LIFE_MS = DAY;

export type HeldSubmission = SubmissionRow & { token_expires_at: number };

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

async function begin(tx: Transaction, intakeId: string, email: string | null, now: number): Promise<string> {
  const row: SubmissionRow = {
    id: newId(),
    intake_id: intakeId,
    email,
    answers: toJson({}),
    has_uploads: 0,
    created_at: now,
    active_at: now,
    completed_at: null,
  };
  await tx.query.insertInto('intake_submissions').values(row).execute();
  return row.id;
}

/** For a visitor who has passed the gate. Earlier tokens stay good, so a phone and a laptop can share the work. */
export async function issueToken(
  tx: Transaction,
  intakeId: string,
  email: string | null,
  now: number,
): Promise<StartedSubmission> {
  const resumedId = email === null ? undefined : await resume(tx, intakeId, email, now);
  const submissionId = resumedId ?? (await begin(tx, intakeId, email, now));
  const submissionToken = `sub_${randomBytes(32).toString('base64url')}`;
  const expiresAt = now + TOKEN_LIFE_MS;
  await tx.query
    .insertInto('intake_tokens')
    .values({ token_hash: sha256Hex(submissionToken), submission_id: submissionId, expires_at: expiresAt })
    .execute();
  return { submissionId, submissionToken, expiresAt: isoTime(expiresAt) };
}

export function findByToken(
  db: Executor,
  intakeId: string,
  token: string,
  now: number,
): Promise<HeldSubmission | undefined> {
  return db.query
    .selectFrom('intake_tokens as token')
    .innerJoin('intake_submissions as submission', 'submission.id', 'token.submission_id')
    .selectAll('submission')
    .select('token.expires_at as token_expires_at')
    .where('token.token_hash', '=', sha256Hex(token))
    .where('token.expires_at', '>', now)
    .where('submission.intake_id', '=', intakeId)
    .executeTakeFirst();
}
