/** A link is signed and not stored, so every reminder can hold it although the database does not. */
import { randomBytes } from 'node:crypto';
import type { RequestSummary } from '../../../contract/intakes/parts.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type {
  IntakeRequestRow,
  IntakeRow,
  SubmissionRow,
} from '../../../platform/database/tables/intakes.ts';
import type { Services } from '../../../platform/services.ts';
import type { Signer } from '../../../platform/signing/signer.ts';
import { linkTo } from '../intake-shapes.ts';

export function newLinkSalt(): string {
  return randomBytes(12).toString('base64url');
}

/** In hex, since mail programs leave a last `-` or `_` out of a link. */
export function signedToken(signer: Signer, purpose: string, id: string, salt: string): string {
  const signature = Buffer.from(signer.sign(purpose, `${id}:${salt}`), 'base64url');
  return `${id}.${signature.toString('hex', 0, 16)}`;
}

/** The token that stops reminders can do nothing else, so it outlives a new link. */
const TOKENS = {
  open: (signer: Signer, request: IntakeRequestRow): string =>
    signedToken(signer, 'intake-request', request.id, request.link_salt),
  stop: (signer: Signer, request: IntakeRequestRow): string =>
    signedToken(signer, 'intake-reminders', request.id, request.email),
};

export function linkOf(services: Services, intake: IntakeRow, request: IntakeRequestRow): string {
  return `${linkTo(services, intake)}#r=${TOKENS.open(services.signer.current, request)}`;
}

export function stopLinkOf(services: Services, intake: IntakeRow, request: IntakeRequestRow): string {
  return `${linkTo(services, intake)}/reminders/${TOKENS.stop(services.signer.current, request)}`;
}

export function findRequest(
  db: Executor,
  intakeId: string,
  id: string,
): Promise<IntakeRequestRow | undefined> {
  return db.query
    .selectFrom('intake_requests')
    .selectAll()
    .where('id', '=', id)
    .where('intake_id', '=', intakeId)
    .executeTakeFirst();
}

/** Finds a revoked request too. */
export async function findByLink(
  services: Services,
  db: Executor,
  intakeId: string,
  use: keyof typeof TOKENS,
  token: string,
): Promise<IntakeRequestRow | undefined> {
  const request = await findRequest(db, intakeId, /^[\da-f-]*/.exec(token)?.[0] ?? '');
  return request && services.signer.recognises(token, (signer) => TOKENS[use](signer, request))
    ? request
    : undefined;
}

export async function requestOf(
  db: Executor,
  { intake_id, request_id }: Pick<SubmissionRow, 'intake_id' | 'request_id'>,
): Promise<IntakeRequestRow | undefined> {
  return request_id === null ? undefined : findRequest(db, intake_id, request_id);
}

export function submissionOf(db: Executor, request: IntakeRequestRow): Promise<SubmissionRow | undefined> {
  return db.query
    .selectFrom('intake_submissions')
    .selectAll()
    .where('request_id', '=', request.id)
    .executeTakeFirst();
}

export function toSummary({ id, email, name, reference }: IntakeRequestRow): RequestSummary {
  return { id, email, name, reference };
}

/** Of the requests that these rows name, by their id. */
export async function requestSummaries(
  db: Executor,
  rows: Pick<SubmissionRow, 'request_id'>[],
): Promise<Map<string | null, RequestSummary>> {
  const ids = rows.flatMap(({ request_id }) => request_id ?? []);
  if (ids.length === 0) return new Map();
  const requests = await db.query.selectFrom('intake_requests').selectAll().where('id', 'in', ids).execute();
  return new Map(requests.map((request) => [request.id, toSummary(request)]));
}

export async function hasRequests(db: Executor, intakeId: string): Promise<boolean> {
  const requests = db.query.selectFrom('intake_requests').select('id').where('intake_id', '=', intakeId);
  return (await requests.limit(1).executeTakeFirst()) !== undefined;
}

/** The board shows what became of this mail. */
export async function noteLastMail(db: Executor, requestId: string, mailId: string): Promise<void> {
  await db.query
    .updateTable('intake_requests')
    .set({ mail_id: mailId })
    .where('id', '=', requestId)
    .execute();
}
