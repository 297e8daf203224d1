import { ApiError } from '../../../contract/errors.ts';
import { SECOND } from '../../../platform/clock.ts';
import type { Database, Transaction } from '../../../platform/database/database.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import type { Job } from '../../../platform/queue/queue.ts';
import type { Services } from '../../../platform/services.ts';

/** Large files have slots of their own, so that a small one never waits behind them. */
const PROCESS_SMALL: Job<{ uploadId: string }> = { name: 'process-small-upload', concurrency: 32 };
const PROCESS_LARGE: Job<{ uploadId: string }> = { name: 'process-large-upload', concurrency: 4 };
/** So do uploads that will wait for a decoder. */
const PROCESS_MEDIA: Job<{ uploadId: string }> = { name: 'process-media-upload', concurrency: 8 };
export const PROCESSING_JOBS = [PROCESS_SMALL, PROCESS_LARGE, PROCESS_MEDIA];
export const LARGE_BYTES = 2 * 1024 * 1024;
const BACKLOG_MAX_AGE_MS = SECOND;

export function enqueueProcessing(
  { queue }: Services,
  tx: Transaction,
  session: Pick<SessionRow, 'id' | 'workspace_id' | 'size_bytes' | 'transform' | 'wants_info'>,
): Promise<void> {
  const bySize = session.size_bytes > LARGE_BYTES ? PROCESS_LARGE : PROCESS_SMALL;
  const job = session.transform !== null || session.wants_info ? PROCESS_MEDIA : bySize;
  return queue.enqueue(tx, job, { uploadId: session.id }, { group: session.workspace_id });
}

/** After a restore, which brings no jobs. */
export async function enqueueAllProcessing(services: Services): Promise<void> {
  await services.db.transaction(async (tx) => {
    const sessions = tx.query
      .selectFrom('upload_sessions')
      .select(['id', 'workspace_id', 'size_bytes', 'transform', 'wants_info']);
    for (const session of await sessions.where('queued_at', 'is not', null).execute())
      await enqueueProcessing(services, tx, session);
  });
}

let backlogs: { full: Promise<string[]>; countedAt: number } | undefined;

async function workspacesWithBacklog(db: Database, limit: number): Promise<string[]> {
  const rows = await db.query
    .selectFrom('upload_sessions')
    .select('workspace_id')
    .where('queued_at', '>', 0)
    .groupBy('workspace_id')
    .having(({ fn }) => fn.countAll(), '>=', limit)
    .execute();
  return rows.map((row) => row.workspace_id);
}

/** Refuses a new upload while the disk is short of room, or too many of the workspace's files wait to be scanned. */
export async function checkCapacity({ db, spool, settings }: Services, workspaceId: string): Promise<void> {
  spool.checkRoom();
  if (backlogs === undefined || performance.now() - backlogs.countedAt > BACKLOG_MAX_AGE_MS) {
    // If the database is down, the admission that follows will say so.
    const full = workspacesWithBacklog(db, settings.maxBacklog).catch(() => []);
    backlogs = { full, countedAt: performance.now() };
  }
  if (!(await backlogs.full).includes(workspaceId)) return;
  const message =
    'Uploads are paused: too many earlier files are still waiting to be scanned (STOWAGE_MAX_BACKLOG). Try again shortly.';
  throw new ApiError('UNAVAILABLE', message, { retryAfterSeconds: 15 });
}
