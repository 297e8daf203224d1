import { abandonBlobs, commitBlobs, removeBlobsLater } from '../../../platform/blobs/blob-removal.ts';
import { isLostBlob } from '../../../platform/blobs/blob-store.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import { isOutage } from '../../../platform/failures.ts';
import type { Services } from '../../../platform/services.ts';
import { addFile } from '../../files/index.ts';
import { hasProject } from '../../projects/index.ts';
import { hasRoomToGrow } from '../sessions/admission.ts';
import { findSession, lockSession } from '../sessions/queries.ts';
import { erase, type Failure, fail, succeed } from '../sessions/transitions.ts';
import { type Step, Upload } from './step.ts';
import { joinParts } from './steps/join-parts.ts';
import { analyze, transform } from './steps/media.ts';
import { scan } from './steps/scan.ts';
import { verify } from './steps/verify.ts';

/** Every upload goes through these in order, and becomes a file unless one of them fails it. */
const STEPS: Step[] = [joinParts, verify, scan, transform, analyze];

const MAX_ERRORS = 3;
const NO_ROOM: Failure = {
  kind: 'storage_error',
  sentence:
    "The transformed image is larger than the upload, and the workspace's storage has no room for it.",
};

/** The job. It may run twice, even at once: only a run whose bytes are still the PROCESSING session's ends it. */
export async function processUpload(services: Services, uploadId: string): Promise<void> {
  const { db, log, metrics } = services;
  const found = await findSession(db, uploadId);
  if (found?.status !== 'PROCESSING') return;

  const startedAt = performance.now();
  const upload = new Upload(services, found);
  const verdict = await runSteps(services, upload).catch(async (error: unknown) => {
    await abandonBlobs(services, madeKeys(upload));
    return giveUpOrRetry(services, found, error);
  });
  await commitBlobs(services, madeKeys(upload), async (tx) => {
    const [session, isWanted] = await Promise.all([
      lockSession(tx, uploadId),
      hasProject(tx, { workspaceId: found.workspace_id }, found.project_id),
    ]);
    if (session?.status !== 'PROCESSING' || session.blob_key !== upload.session.blob_key)
      return removeBlobsLater(services, tx, madeKeys(upload));
    upload.session = session;
    const failure = await finish(services, tx, upload, { verdict, isWanted });
    tx.afterCommit(() => {
      metrics.processed(failure?.kind ?? 'completed', (performance.now() - startedAt) / 1000);
      if (failure) log.warn({ uploadId, kind: failure.kind }, 'An upload failed');
    });
  });
}

function madeKeys({ replacement }: Upload): string[] {
  return replacement ? [replacement.blob_key] : [];
}

/** Ends the locked session, and removes whichever of its bytes no file takes over. */
async function finish(
  services: Services,
  tx: Transaction,
  upload: Upload,
  { verdict, isWanted }: { verdict: Failure | undefined; isWanted: boolean },
): Promise<Failure | undefined> {
  const { session, replacement } = upload;
  const growth = replacement && !verdict ? replacement.size_bytes - session.size_bytes : 0;
  const failure = (await hasRoomToGrow(tx, session, growth, services.clock.now())) ? verdict : NO_ROOM;
  if (!isWanted) {
    await erase(services, tx, session);
  } else if (failure) {
    await fail(services, tx, session, failure);
  } else {
    await succeed(services, tx, session);
    if (replacement) await removeBlobsLater(services, tx, [session.blob_key]);
    await addFile(services, tx, upload.whole, upload.facts);
    return undefined;
  }
  await removeBlobsLater(services, tx, madeKeys(upload));
  return failure;
}

/** Rejects while processing would only meet an outage. */
export async function checkCanProcess({ blobs, scanners }: Services): Promise<void> {
  await Promise.all(scanners.map((scanner) => scanner.check()));
  await blobs.check();
}

async function runSteps(services: Services, upload: Upload): Promise<Failure | undefined> {
  try {
    for (const step of STEPS) {
      const failure = await step(services, upload);
      if (failure) return failure;
    }
    return undefined;
  } catch (error) {
    if (!isLostBlob(error)) throw error;
    return {
      kind: 'storage_error',
      sentence: 'The stored bytes are missing or damaged. Upload the file again.',
    };
  } finally {
    await upload.releaseCopy();
  }
}

/** An outage is no fault of the file, which waits for as long as it takes. Other errors count against it. */
async function giveUpOrRetry({ db, log }: Services, session: SessionRow, error: unknown): Promise<Failure> {
  if (isOutage(error)) throw error;
  if (session.scan_errors + 1 >= MAX_ERRORS) {
    log.error({ err: error, uploadId: session.id }, 'Gave up scanning a file');
    return { kind: 'scan_failed', sentence: `The scanner failed on this file ${MAX_ERRORS} times.` };
  }
  await db.query
    .updateTable('upload_sessions')
    .set({ scan_errors: session.scan_errors + 1 })
    .where('id', '=', session.id)
    .execute();
  throw error;
}
