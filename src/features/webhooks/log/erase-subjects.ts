/** Takes what was deleted out of the delivery log. A delivery that is still owed keeps it until it has ended, except in an erasure. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { HOUR, MINUTE } from '../../../platform/clock.ts';
import { BATCH_SIZE, inBatches } from '../../../platform/database/batches.ts';
import { toJson } from '../../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { MentionRow } from '../../../platform/database/tables/webhooks.ts';
import type { Services } from '../../../platform/services.ts';
import { type AnyData, eraseSubject, NOT_RESENT_ONCE_ERASED } from '../event-data.ts';

/** Long enough to look into a delivery that went wrong, and well within the day that is promised. */
const ERASE_AFTER_MS = 6 * HOUR;
/** How long an erasure waits for a delivery's first attempt. */
const FIRST_ATTEMPT_MS = MINUTE;

const markSubject = prepared((db, { id, at }: { id: string; at: number }) =>
  db.query
    .updateTable('webhook_mentions')
    .set({ erase_at: at })
    .where('subject_id', '=', id)
    .where('erase_at', 'is', null),
);

/** Has the details of these files and submissions erased within a day. Deleting a file does so by itself. */
export async function eraseFromWebhookLog(
  { clock }: Services,
  tx: Transaction,
  subjectIds: string[],
): Promise<void> {
  for (const id of subjectIds) await markSubject(tx, { id, at: clock.now() + ERASE_AFTER_MS });
}

export function eraseProjectFromLog(services: Services, projectId: string): Promise<void> {
  return inBatches(services.db, async (tx) => {
    const mentions = await tx.query
      .selectFrom('webhook_mentions')
      .select('subject_id')
      .where('project_id', '=', projectId)
      .where('erase_at', 'is', null)
      .limit(BATCH_SIZE)
      .execute();
    await eraseFromWebhookLog(services, tx, [...new Set(mentions.map((mention) => mention.subject_id))]);
    return mentions.length;
  });
}

/** The update holds the row against a resend until the erasure commits. */
const markErased = prepared((db, { id }: { id: string }) =>
  db.query
    .updateTable('webhook_deliveries')
    .set({ is_erased: 1 })
    .where('id', '=', id)
    .where('next_attempt_at', 'is', null)
    .returning('data'),
);

const replaceData = prepared((db, { id, data }: { id: string; data: string }) =>
  db.query.updateTable('webhook_deliveries').set({ data }).where('id', '=', id),
);

const selectBodies = prepared((db, { id }: { id: string }) =>
  db.query.selectFrom('webhook_attempts').select(['number', 'request_body']).where('delivery_id', '=', id),
);

/** A reply can echo anything that it was sent, so all but its status goes. */
const replaceBody = prepared((db, { id, number, body }: { id: string; number: number; body: string }) =>
  db.query
    .updateTable('webhook_attempts')
    .set({ request_body: body, response_headers: toJson({}), response_body: '', is_truncated: 0 })
    .where('delivery_id', '=', id)
    .where('number', '=', number),
);

type MentionKey = Pick<MentionRow, 'delivery_id' | 'subject_id'>;

const isMention = (key: MentionKey): ReturnType<typeof sql<boolean>> =>
  sql<boolean>`delivery_id = ${key.delivery_id} and subject_id = ${key.subject_id}`;
const dropMention = prepared((db, key: MentionKey) =>
  db.query.deleteFrom('webhook_mentions').where(isMention(key)),
);
const postponeMention = prepared((db, key: MentionKey & { at: number }) =>
  db.query.updateTable('webhook_mentions').set({ erase_at: key.at }).where(isMention(key)),
);

async function eraseMention(tx: Transaction, key: MentionKey, delivery: { data: string }): Promise<void> {
  const { delivery_id: id, subject_id } = key;
  const data: AnyData = JSON.parse(delivery.data);
  eraseSubject(data, subject_id);
  await replaceData(tx, { id, data: JSON.stringify(data) });
  for (const { number, request_body } of await selectBodies(tx, { id })) {
    const body: { data: AnyData } = JSON.parse(request_body);
    eraseSubject(body.data, subject_id);
    await replaceBody(tx, { id, number, body: JSON.stringify(body) });
  }
  await dropMention(tx, key);
}

export function eraseDueMentions({ db, clock }: Services): Promise<void> {
  const now = clock.now();
  return inBatches(db, async (tx) => {
    const due = await tx.query
      .selectFrom('webhook_mentions')
      .select(['delivery_id', 'subject_id'])
      .where('erase_at', '<=', now)
      .limit(BATCH_SIZE)
      .execute();
    for (const key of due) {
      const [ended] = await markErased(tx, { id: key.delivery_id });
      if (ended) await eraseMention(tx, key, ended);
      else await postponeMention(tx, { ...key, at: now + ERASE_AFTER_MS });
    }
    return due.length;
  });
}

/** The ids of a project's deleted files and dismissed uploads that the log still tells of, and that match. */
export async function findGoneInLog(
  db: Executor,
  projectId: string,
  matches: (file: AnyData) => boolean,
): Promise<Set<string>> {
  const mentions = await db.query
    .selectFrom('webhook_mentions')
    .select(['delivery_id', 'subject_id'])
    .where('erase_at', 'is not', null)
    .where('project_id', '=', projectId)
    .execute();
  const gone = new Set(mentions.map((mention) => mention.subject_id));
  const deliveryIds = [...new Set(mentions.map((mention) => mention.delivery_id))];
  const found = new Set<string>();
  for (let at = 0; at < deliveryIds.length; at += BATCH_SIZE) {
    const batch = deliveryIds.slice(at, at + BATCH_SIZE);
    for (const row of await db.query
      .selectFrom('webhook_deliveries')
      .select('data')
      .where('id', 'in', batch)
      .execute()) {
      const data: AnyData = JSON.parse(row.data);
      for (const file of data.files ?? [data])
        if (file.fileId && gone.has(file.fileId) && matches(file)) found.add(file.fileId);
    }
    // SQLite answers without a turn of the event loop.
    await nextTurn();
  }
  return found;
}

/**
 * For an erasure, which cannot wait a day for an endpoint that is down: a delivery gets its first attempt whole, and
 * any retry goes out with ids alone. Resolves to the subjects that have to wait for an attempt to end.
 */
export async function eraseFromWebhookLogNow(
  { clock }: Services,
  tx: Transaction,
  subjectIds: string[],
): Promise<Set<string>> {
  const now = clock.now();
  const waiting = new Set<string>();
  if (subjectIds.length === 0) return waiting;
  const mentions = tx.query.selectFrom('webhook_mentions').select(['delivery_id', 'subject_id']);
  for (const key of await mentions.where('subject_id', 'in', subjectIds).orderBy('delivery_id').execute()) {
    const delivery = await tx.query
      .selectFrom('webhook_deliveries')
      .selectAll()
      .where('id', '=', key.delivery_id)
      .$if(tx.kind === 'postgres', (query) => query.forUpdate())
      .executeTakeFirst();
    if (delivery === undefined) continue;
    const { id, type, next_attempt_at: dueAt, attempt_count: attempts } = delivery;
    const isUnderWay = delivery.leased_by !== null && dueAt !== null && dueAt > now;
    const isNew = dueAt !== null && attempts === 0 && Math.abs(now - delivery.created_at) < FIRST_ATTEMPT_MS;
    if (isUnderWay || isNew) {
      waiting.add(key.subject_id);
      continue;
    }
    const givenUp = {
      status: attempts === 0 ? 'skipped' : 'failed',
      next_attempt_at: null,
      ended_at: now,
    } as const;
    await tx.query
      .updateTable('webhook_deliveries')
      .set({
        is_erased: 1,
        leased_by: null,
        ...(dueAt !== null && NOT_RESENT_ONCE_ERASED.includes(type) && givenUp),
      })
      .where('id', '=', id)
      .execute();
    await eraseMention(tx, key, delivery);
  }
  return waiting;
}
