import type { Transaction } from '../../../platform/database/database.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import type { Job } from '../../../platform/queue/queue.ts';
import type { Services } from '../../../platform/services.ts';
import { updateSession } from '../session-queries.ts';

/** Large files have slots of their own, so that a small one never waits behind them. */
export const PROCESS_SMALL: Job<{ uploadId: string }> = { name: 'process-small-upload', concurrency: 32 };
export const PROCESS_LARGE: Job<{ uploadId: string }> = { name: 'process-large-upload', concurrency: 4 };
const LARGE_BYTES = 2 * 1024 * 1024;

export function processingState(now: number): Partial<SessionRow> {
  return { status: 'PROCESSING', lapses_at: null, queued_at: now };
}

export function enqueueProcessing({ queue }: Services, tx: Transaction, session: SessionRow): Promise<void> {
  return queue.enqueue(tx, session.size_bytes > LARGE_BYTES ? PROCESS_LARGE : PROCESS_SMALL, {
    uploadId: session.id,
  });
}

/** Makes a locked session PROCESSING, with the job that will end it. */
export async function queueProcessing(
  services: Services,
  tx: Transaction,
  session: SessionRow,
): Promise<void> {
  await updateSession(tx, session, processingState(services.clock.now()));
  await enqueueProcessing(services, tx, session);
}
