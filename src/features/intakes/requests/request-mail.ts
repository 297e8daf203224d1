/**
 * Links and reminders. SMTP cannot tell whether a mail that was cut off arrived, so a worker claims one before it
 * sends it, and it is tried again only if the server certainly did not take it. Nobody gets one twice.
 */
import { DAY, MINUTE } from '../../../platform/clock.ts';
import { BATCH_SIZE, inBatches } from '../../../platform/database/batches.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type {
  IntakeMailRow,
  IntakeRequestRow,
  IntakeRow,
} from '../../../platform/database/tables/intakes.ts';
import type { Services } from '../../../platform/services.ts';
import { findWorkspace } from '../../workspaces/index.ts';
import { findIntake } from '../intake-queries.ts';
import { statusOf } from '../intake-status.ts';
import { logMail, SEND_REQUEST_MAIL } from '../mail/mail-log.ts';
import { type Outcome, skipped, tryMail } from '../mail/try-mail.ts';
import { type BoardRow, boardRows, OWING } from './board.ts';
import { noteLastMail } from './links.ts';
import { requestMessage } from './request-message.ts';

export type RequestMailKind = 'link' | 'reminder';

const CHECK_AFTER_MS = 10 * MINUTE;
const RETRIED_FOR_MS = DAY;
const CUT_OFF = 'Stowage stopped while it was handing the mail over, so it may not have arrived.';

function whyUnwanted(
  intake: IntakeRow,
  request: BoardRow,
  kind: IntakeMailRow['kind'],
  now: number,
): string | undefined {
  const status = statusOf(intake, now);
  const mayMend = request.status === 'changes_requested' && status !== 'disabled';
  if (request.status === 'revoked') return 'The link is revoked. Make a new one.';
  if (status !== 'active' && !mayMend) return `The intake is ${status}, so the link would not open.`;
  if (kind === 'link') return undefined;
  if (!OWING.includes(request.status)) return 'Nothing is owed.';
  return request.reminders_stopped_at === null ? undefined : 'The recipient has stopped reminders.';
}

export function whyNotMail(
  intake: IntakeRow,
  request: BoardRow,
  kind: RequestMailKind,
  now: number,
): string | undefined {
  const isWaiting =
    request.mail_status === 'queued' &&
    request.mail_error !== null &&
    (kind === 'reminder' || request.mail_kind === 'link');
  return (
    whyUnwanted(intake, request, kind, now) ?? (isWaiting ? 'The last mail is still being tried.' : undefined)
  );
}

/** `sender` is null for a reminder that sends itself. */
export async function queueRequestMail(
  services: Services,
  tx: Transaction,
  intake: IntakeRow,
  { id, email }: IntakeRequestRow,
  kind: RequestMailKind,
  sender: string | null,
): Promise<void> {
  const mail = { intake_id: intake.id, request_id: id, kind, recipient: email, sender };
  const mailId = await logMail(services, tx, { ...mail, status: 'queued' });
  await noteLastMail(tx, id, mailId);
  await services.queue.enqueue(tx, SEND_REQUEST_MAIL, { mailId }, { group: intake.workspace_id });
}

/** Written as things stand when it goes out, which may be a while after it was queued. */
async function send(services: Services, mail: IntakeMailRow): Promise<Outcome> {
  const { db, clock } = services;
  const intake = await findIntake(db, mail.intake_id);
  const [request] = await boardRows(db, mail.intake_id, [mail.request_id ?? '']);
  if (intake === undefined || request?.email !== mail.recipient) return skipped('The request is gone.');
  if ((await findWorkspace(db, intake.workspace_id))?.suspension)
    return skipped('The workspace was suspended.');
  const reason = whyUnwanted(intake, request, mail.kind, clock.now());
  if (reason !== undefined) return skipped(reason);
  const message = await requestMessage(services, intake, request, mail.kind === 'reminder');
  return tryMail(services, { to: request.email, replyTo: intake.reply_to, ...message });
}

export async function sendRequestMail(services: Services, mailId: string): Promise<void> {
  const { db, clock } = services;
  const thisMail = db.query.updateTable('intake_mails').where('id', '=', mailId);
  const mail = await thisMail
    .set({ status: 'sending', check_at: clock.now() + CHECK_AFTER_MS })
    .where('status', '=', 'queued')
    .returningAll()
    .executeTakeFirst();
  if (mail === undefined) return;
  const outcome = await send(services, mail).catch(async (error: unknown) => {
    // Only the reading before the mail throws, so the job's next run may claim it again.
    await thisMail.set({ status: 'queued', check_at: null }).execute();
    throw error;
  });
  const now = clock.now();
  const triesAgain =
    outcome.status === 'failed' && outcome.mayRetry && now - mail.created_at < RETRIED_FOR_MS;
  const next = triesAgain
    ? { status: 'queued' as const, check_at: now + CHECK_AFTER_MS }
    : { status: outcome.status, check_at: null };
  await thisMail.set({ ...next, error: outcome.error }).execute();
}

/** Tries again what the server could not take for a while, and gives up what a crash left half sent. */
export async function checkRequestMail({ db, clock, queue }: Services): Promise<void> {
  const now = clock.now();
  const waiting = db.query.selectFrom('intake_mails').select('id').where('check_at', '<=', now);
  if ((await waiting.limit(1).executeTakeFirst()) === undefined) return;
  await inBatches(db, async (tx) => {
    const due = tx.query.updateTable('intake_mails').where('check_at', '<=', now);
    await due
      .set({ status: 'failed', error: CUT_OFF, check_at: null })
      .where('status', '=', 'sending')
      .execute();
    const retried = await due
      .set({ check_at: null })
      .where('id', 'in', waiting.limit(BATCH_SIZE))
      .returning('id')
      .execute();
    for (const { id } of retried) await queue.enqueue(tx, SEND_REQUEST_MAIL, { mailId: id });
    return retried.length;
  });
}

/** Takes a request's address out of the mail log, and drops what has not gone out yet. */
export async function forgetMail(
  tx: Transaction,
  request: IntakeRequestRow,
  submissionId = '',
): Promise<void> {
  await tx.query
    .deleteFrom('intake_mails')
    .where('intake_id', '=', request.intake_id)
    .where('recipient', '=', request.email)
    .where((where) => where('request_id', '=', request.id).or('submission_id', '=', submissionId))
    .execute();
}

export async function forgetRequest(
  tx: Transaction,
  request: IntakeRequestRow,
  submissionId?: string,
): Promise<void> {
  await forgetMail(tx, request, submissionId);
  await tx.query.deleteFrom('intake_requests').where('id', '=', request.id).execute();
}
