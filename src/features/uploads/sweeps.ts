import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import { removeBlobsLater } from '../../platform/blobs/blob-removal.ts';
import { HOUR, MINUTE, SECOND } from '../../platform/clock.ts';
import { BATCH_SIZE, deleteOlderThan, inBatches } from '../../platform/database/batches.ts';
import type { Transaction } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables/index.ts';
import type { SessionRow } from '../../platform/database/tables/uploads.ts';
import type { Schedule } from '../../platform/queue/queue.ts';
import type { Services } from '../../platform/services.ts';
import { discardSession, expireIfLapsed } from './end-session.ts';
import { queueProcessing } from './process/jobs.ts';
import { lockSession, updateSession } from './session-queries.ts';
import { ENDED_SESSIONS_KEPT_MS } from './session-rules.ts';

/** A PROCESSING session whose job has shown no sign of life for this long gets another. */
const JOB_PRESUMED_LOST_MS = 15 * MINUTE;

type Condition = (where: ExpressionBuilder<Tables, 'upload_sessions'>) => Expression<SqlBool>;

/** Runs `handle` on each matching session, locked and as it then stands. It must leave the session unmatched. */
function forEachSession(
  { db }: Services,
  matches: Condition,
  handle: (tx: Transaction, session: SessionRow) => Promise<unknown>,
): Promise<void> {
  return inBatches(db, async (tx) => {
    const rows = await tx.query
      .selectFrom('upload_sessions')
      .select('id')
      .where(matches)
      .limit(BATCH_SIZE)
      .execute();
    for (const { id } of rows) {
      const session = await lockSession(tx, id);
      if (session) await handle(tx, session);
    }
    return rows.length;
  });
}

function expireLapsed(services: Services): Promise<void> {
  const now = services.clock.now();
  return forEachSession(
    services,
    (where) => where('lapses_at', '<=', now).and('leased_until', '<=', now),
    (tx, { id }) => expireIfLapsed(services, tx, id),
  );
}

/** Enqueues a job for each PROCESSING session whose last one was seen before `time`. */
export function requeueProcessing(services: Services, time: number): Promise<void> {
  return forEachSession(
    services,
    (where) => where('queued_at', '<', time),
    async (tx, session) => session.status === 'PROCESSING' && queueProcessing(services, tx, session),
  );
}

async function applyRetention(services: Services): Promise<void> {
  const { db, clock } = services;
  const now = clock.now();
  await forEachSession(
    services,
    (where) => where('bytes_kept_until', '<=', now),
    async (tx, session) => {
      if (session.bytes_kept_until === null) return;
      await removeBlobsLater(services, tx, [session.blob_key]);
      await updateSession(tx, session, { blob_key: null, bytes_kept_until: null });
    },
  );
  await deleteOlderThan(db, 'upload_sessions', 'ended_at', now - ENDED_SESSIONS_KEPT_MS);
  await deleteOlderThan(db, 'idempotency_keys', 'expires_at', now);
}

export function uploadSchedules(services: Services): Schedule[] {
  return [
    { name: 'expire-sessions', everyMs: 5 * SECOND, run: () => expireLapsed(services) },
    {
      name: 'requeue-processing',
      everyMs: 5 * MINUTE,
      run: () => requeueProcessing(services, services.clock.now() - JOB_PRESUMED_LOST_MS),
    },
    { name: 'prune-sessions', everyMs: HOUR, run: () => applyRetention(services) },
  ];
}

export async function purgeProjectSessions(services: Services, projectId: string): Promise<void> {
  const discard = (tx: Transaction, session: SessionRow): Promise<void> =>
    discardSession(services, tx, session);
  await forEachSession(
    services,
    (where) => where('project_id', '=', projectId).and('ended_at', 'is', null),
    discard,
  );
  await forEachSession(
    services,
    (where) => where('project_id', '=', projectId).and('failure_reason', 'is not', null),
    discard,
  );
}
