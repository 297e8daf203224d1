import { MINUTE } from '../../../platform/clock.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import { UnavailableError } from '../../../platform/failures.ts';
import type { Services } from '../../../platform/services.ts';
import { addFile, type ClearedUpload } from '../../files/index.ts';
import { hasProject } from '../../projects/index.ts';
import { discardSession, failSession } from '../end-session.ts';
import { findSession, lockSession, updateSession } from '../session-queries.ts';
import { type Judgement, judgeUpload } from './judge-upload.ts';

const MAX_SCAN_ERRORS = 3;

function isProcessing(session: SessionRow | undefined): session is ClearedUpload {
  return session?.status === 'PROCESSING' && session.blob_key !== null && session.sha256 !== null;
}

/** The job. It may run twice, even at once: only the run that still finds the session PROCESSING ends it. */
export async function processUpload(services: Services, uploadId: string): Promise<void> {
  const { db, log, metrics } = services;
  const upload = await findSession(db, uploadId);
  if (!isProcessing(upload)) return;

  const startedAt = performance.now();
  const judgement = await judgeUpload(services, upload).catch((error: unknown) =>
    giveUpOrRetry(services, upload, error),
  );
  await db.transaction(async (tx) => {
    const session = await lockSession(tx, uploadId);
    if (!isProcessing(session)) return;
    await applyJudgement(services, tx, session, judgement);
    tx.afterCommit(() => {
      metrics.processed(judgement.kind, (performance.now() - startedAt) / 1000);
      if (judgement.kind !== 'completed') log.warn({ uploadId, kind: judgement.kind }, 'An upload failed');
    });
  });
}

async function applyJudgement(
  services: Services,
  tx: Transaction,
  session: ClearedUpload,
  judgement: Judgement,
): Promise<void> {
  if (!(await hasProject(tx, { workspaceId: session.workspace_id }, session.project_id))) {
    await discardSession(services, tx, session);
  } else if (judgement.kind === 'completed') {
    const handedOver = { blob_key: null, original_name: '', metadata: null };
    await updateSession(tx, session, {
      status: 'COMPLETED',
      queued_at: null,
      ended_at: services.clock.now(),
      ...handedOver,
    });
    await addFile(services, tx, session, judgement.scannedBy);
  } else {
    await failSession(services, tx, session, judgement);
  }
}

/** An outage is no fault of the file, which waits for as long as it takes. Other errors count against it. */
async function giveUpOrRetry(
  { db, clock, log }: Services,
  upload: ClearedUpload,
  error: unknown,
): Promise<Judgement> {
  const isOutage = error instanceof UnavailableError;
  if (!isOutage && upload.scan_errors + 1 >= MAX_SCAN_ERRORS) {
    log.error({ err: error, uploadId: upload.id }, 'Gave up scanning a file');
    return { kind: 'scan_failed', sentence: `The scanner failed on this file ${MAX_SCAN_ERRORS} times.` };
  }
  if (!isOutage || clock.now() - (upload.queued_at ?? 0) > MINUTE) {
    await db.query
      .updateTable('upload_sessions')
      .set({ queued_at: clock.now(), scan_errors: upload.scan_errors + (isOutage ? 0 : 1) })
      .where('id', '=', upload.id)
      .where('status', '=', 'PROCESSING')
      .execute();
  }
  throw error;
}
