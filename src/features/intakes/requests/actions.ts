/** What the owner does to requests. Each runs under the intake's lock, as opening a link and finalizing do. */
import { ApiError, invalid, notFound } from '../../../contract/errors.ts';
import type {
  BulkAction,
  BulkResult,
  RequestAction,
  RequestChange,
} from '../../../contract/intakes/requests.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { IntakeRequestRow, IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Member } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { auditIntake } from '../audit-intake.ts';
import { eraseWithAddress } from '../inbox/erase-visitor.ts';
import { lockOwnIntake } from '../intake-queries.ts';
import { cancelOpenUploads } from '../remove-submission.ts';
import { uploadsOf } from '../submission-files.ts';
import { identityOf, liveRequests, people, readDue, searchNameOf } from './ask.ts';
import { type BoardRow, boardRows, getBoardRow } from './board.ts';
import { newLinkSalt, submissionOf } from './links.ts';
import {
  forgetMail,
  forgetRequest,
  queueRequestMail,
  type RequestMailKind,
  whyNotMail,
} from './request-mail.ts';

interface Step extends Omit<BulkAction, 'requestIds'> {
  services: Services;
  tx: Transaction;
  member: Member;
  intake: IntakeRow;
}

/** Gives the reason, if the action does not apply to this request. */
type Action = (step: Step, request: BoardRow) => Promise<string | undefined>;

async function save(
  tx: Transaction,
  { id }: BoardRow,
  change: Partial<IntakeRequestRow>,
): Promise<undefined> {
  await tx.query.updateTable('intake_requests').set(change).where('id', '=', id).execute();
}

/** Ends every visit that the link has begun, with its upload URLs. The files that have arrived stay. */
async function endVisits(services: Services, tx: Transaction, request: BoardRow): Promise<void> {
  const submission = await submissionOf(tx, request);
  if (submission === undefined) return;
  await tx.query.deleteFrom('intake_tokens').where('submission_id', '=', submission.id).execute();
  await cancelOpenUploads(services, tx, await uploadsOf(tx, submission.id));
}

/** Reminders that the new date puts in the past are not made up for. */
function dueChange(
  request: BoardRow,
  { dueAt, timeZone }: RequestChange,
  now: number,
): Partial<IntakeRequestRow> {
  const due = dueAt === undefined ? request.due_at : readDue(dueAt);
  const until = due === request.due_at ? request.reminded_until : now;
  return { due_at: due, time_zone: timeZone ?? request.time_zone, reminded_until: until };
}

async function mail(
  { services, tx, member, intake }: Step,
  request: BoardRow,
  kind: RequestMailKind,
): Promise<string | undefined> {
  const reason = whyNotMail(intake, request, kind, services.clock.now());
  if (reason === undefined) await queueRequestMail(services, tx, intake, request, kind, member.label);
  return reason;
}

/** Each with the words that the audit log puts before the number of people. */
const ACTIONS: Record<RequestAction, { event: string; deed: string; run: Action }> = {
  resend: {
    event: 'resent',
    deed: 'Mailed the link again to',
    run: (step, request) => mail(step, request, 'link'),
  },
  remind: { event: 'reminded', deed: 'Reminded', run: (step, request) => mail(step, request, 'reminder') },
  new_link: {
    event: 'renewed',
    deed: 'Made a new link for',
    async run(step, request) {
      // The owner may be ending a leaked link, so a mail that cannot go does not hold this up.
      await endVisits(step.services, step.tx, request);
      await save(step.tx, request, { link_salt: newLinkSalt(), revoked_at: null });
      if (step.send !== false)
        await queueRequestMail(step.services, step.tx, step.intake, request, 'link', step.member.label);
      return undefined;
    },
  },
  revoke: {
    event: 'revoked',
    deed: 'Revoked the link of',
    async run({ services, tx }, request) {
      await endVisits(services, tx, request);
      return save(tx, request, { revoked_at: request.revoked_at ?? services.clock.now() });
    },
  },
  set_due: {
    event: 'updated',
    deed: 'Changed the due date of',
    run: (step, request) => save(step.tx, request, dueChange(request, step, step.services.clock.now())),
  },
  erase: {
    event: 'erased',
    deed: 'Erased the request to',
    async run({ services, tx }, request) {
      const submission = await submissionOf(tx, request);
      await (submission ? eraseWithAddress(services, tx, submission) : forgetRequest(tx, request));
      return undefined;
    },
  },
};

/** A request may have hundreds of files to erase, so few go in one transaction. */
const REQUESTS_AT_ONCE = 20;

export async function actOnRequests(
  services: Services,
  member: Member,
  intakeId: string,
  { requestIds, ...options }: BulkAction,
): Promise<BulkResult> {
  const { event, deed, run } = ACTIONS[options.action];
  const ids = [...new Set(requestIds)];
  if ((await boardRows(services.db, intakeId, ids)).length === 0) throw notFound('request');
  const result: BulkResult = { done: [], skipped: [] };
  for (let at = 0; at < ids.length; at += REQUESTS_AT_ONCE) {
    const batch = ids.slice(at, at + REQUESTS_AT_ONCE);
    const { done, skipped } = await services.db.transaction(async (tx) => {
      const intake = await lockOwnIntake(tx, member, intakeId);
      const rows = await boardRows(tx, intakeId, batch);
      const part: BulkResult = { done: [], skipped: [] };
      for (const id of batch) {
        const request = rows.find((row) => row.id === id);
        const reason = request
          ? await run({ ...options, services, tx, member, intake }, request)
          : 'No such request.';
        if (reason === undefined) part.done.push(id);
        else part.skipped.push({ id, reason });
      }
      if (part.done.length > 0)
        await auditIntake(
          services,
          tx,
          member,
          intake,
          `request.${event}`,
          `${deed} ${people(part.done.length)} in`,
        );
      return part;
    });
    result.done.push(...done);
    result.skipped.push(...skipped);
  }
  return result;
}

export async function actOnRequest(
  services: Services,
  member: Member,
  intakeId: string,
  id: string,
  options: Omit<BulkAction, 'requestIds'>,
): Promise<void> {
  const [skipped] = (await actOnRequests(services, member, intakeId, { ...options, requestIds: [id] }))
    .skipped;
  if (skipped) throw new ApiError('INVALID_STATE', skipped.reason);
}

/** The link may have reached a stranger, so another address starts afresh with a new one. */
async function readdress(
  services: Services,
  tx: Transaction,
  request: BoardRow,
): Promise<Partial<IntakeRequestRow>> {
  if (request.submission_id !== null) {
    throw new ApiError(
      'INVALID_STATE',
      'Files have come through this link, so its address cannot change. Ask the other address in a new request.',
    );
  }
  await endVisits(services, tx, request);
  await forgetMail(tx, request);
  return { link_salt: newLinkSalt(), mail_id: null, opened_at: null, reminders_stopped_at: null };
}

export function changeRequest(
  services: Services,
  member: Member,
  intakeId: string,
  id: string,
  change: RequestChange,
): Promise<void> {
  return services.db.transaction(async (tx) => {
    const intake = await lockOwnIntake(tx, member, intakeId);
    const request = await getBoardRow(tx, intakeId, id);
    const { email, name, reference, language } = { ...request, ...change };
    const person = { email, name: name || null, reference: reference || null };
    if (
      identityOf(person) !== identityOf(request) &&
      (await liveRequests(tx, intakeId, [email])).has(identityOf(person))
    )
      throw invalid(
        'email',
        'This address has a request with the same reference already. Give it another reference.',
      );
    await save(tx, request, {
      ...person,
      language,
      search_name: searchNameOf(person),
      ...dueChange(request, change, services.clock.now()),
      ...(email !== request.email && (await readdress(services, tx, request))),
    });
    await auditIntake(services, tx, member, intake, 'request.updated', 'Changed a request in');
  });
}
