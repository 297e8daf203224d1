import type { ShareLogEntry, ShareLogQuery } from '../../../contract/intakes/sharing.ts';
import type { Page } from '../../../contract/schemas/common.ts';
import { DAY, isoTime } from '../../../platform/clock.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { IntakeMailRow } from '../../../platform/database/tables/intakes.ts';
import { newId } from '../../../platform/ids.ts';
import type { Job } from '../../../platform/queue/queue.ts';
import type { Services } from '../../../platform/services.ts';
import { newestFirst } from '../newest-first.ts';

export const SEND_MAIL: Job<{ mailId: string }> = { name: 'send-intake-mail', concurrency: 3 };
/** Apart from other mail, so that a long list of people never holds up a visitor's code. */
export const SEND_REQUEST_MAIL: Job<{ mailId: string }> = { name: 'send-request-mail', concurrency: 3 };

/** Anyone with the link can add an entry for a code, so those go sooner. */
const CODES_KEPT_MS = 30 * DAY;
const OTHERS_KEPT_MS = 400 * DAY;

type NewMail = Pick<IntakeMailRow, 'intake_id' | 'kind' | 'recipient'> & Partial<IntakeMailRow>;

export async function logMail(
  { clock }: Services,
  db: Executor,
  mail: NewMail & Pick<IntakeMailRow, 'status'>,
): Promise<string> {
  const now = clock.now();
  const id = newId();
  const keptUntil = now + (mail.kind === 'code' ? CODES_KEPT_MS : OTHERS_KEPT_MS);
  await db.query
    .insertInto('intake_mails')
    .values({
      id,
      sender: null,
      error: null,
      submission_id: null,
      created_at: now,
      kept_until: keptUntil,
      ...mail,
    })
    .execute();
  return id;
}

/** For mail that no visitor should wait for. It shows in the log once a worker has tried it. */
export async function queueMail(services: Services, tx: Transaction, mail: NewMail): Promise<string> {
  const mailId = await logMail(services, tx, { ...mail, status: 'queued' });
  await services.queue.enqueue(tx, SEND_MAIL, { mailId });
  return mailId;
}

export async function requeueMail({ db, queue }: Services): Promise<void> {
  for (const { id, kind } of await db.query
    .selectFrom('intake_mails')
    .select(['id', 'kind'])
    .where('status', '=', 'queued')
    .execute()) {
    const job = kind === 'link' || kind === 'reminder' ? SEND_REQUEST_MAIL : SEND_MAIL;
    await db.transaction((tx) => queue.enqueue(tx, job, { mailId: id }));
  }
}

export async function listMail(
  db: Executor,
  intakeId: string,
  { kind, ...page }: ShareLogQuery,
): Promise<Page<ShareLogEntry>> {
  let mails = db.query
    .selectFrom('intake_mails')
    .select(['id', 'kind', 'recipient', 'status', 'sender', 'error', 'created_at'])
    .where('intake_id', '=', intakeId)
    .where('status', 'not in', ['queued', 'sending'])
    .$narrowType<{ status: ShareLogEntry['status'] }>();
  if (kind !== undefined) mails = mails.where('kind', '=', kind);
  const { items, nextCursor } = await newestFirst(mails, 'id', page);
  return {
    items: items.map(({ created_at, ...entry }) => ({ ...entry, timestamp: isoTime(created_at) })),
    nextCursor,
  };
}
