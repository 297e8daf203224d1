import type { CreatedSession } from '../../contract/schemas/uploads.ts';
import type { Transaction } from '../../platform/database/database.ts';
import type { SessionRow } from '../../platform/database/tables/uploads.ts';
import type { RateStanding } from '../../platform/rate-limits/rate-limit.ts';
import type { Services } from '../../platform/services.ts';
import { admitUpload } from './admit-upload.ts';
import { checkProject, declareUpload, type Uploader, type UploadRequest } from './declare-upload.ts';
import { type IdempotencyKey, recallUploads, rememberUploads, requestHash } from './idempotency.ts';
import { toCreatedSession } from './upload-tokens.ts';

export interface SessionOptions {
  idempotencyKey?: IdempotencyKey;
  /** Runs first in the transaction, and throws to refuse. For a caller with limits of its own, such as an intake. */
  beforeAdmission?(tx: Transaction): Promise<void>;
  /** Runs last in the transaction, to tie the new session to the caller's own rows. */
  afterAdmission?(tx: Transaction, session: SessionRow): Promise<void>;
}

export async function createSession(
  services: Services,
  uploader: Uploader,
  request: UploadRequest,
  { idempotencyKey, beforeAdmission, afterAdmission }: SessionOptions = {},
): Promise<{ created: CreatedSession; standing?: RateStanding }> {
  await checkProject(services.db, uploader, request.projectId);
  const upload = declareUpload(uploader, request);
  services.spool.checkRoom();

  return services.db.transaction(async (tx) => {
    const now = services.clock.now();
    const hash = idempotencyKey ? requestHash(['session', request]) : '';
    const [earlier] = idempotencyKey
      ? await recallUploads(tx, idempotencyKey, { hash, now, holdsClaim: false })
      : [];
    if (earlier) return { created: toCreatedSession(services, earlier.uploadId, earlier.fileId) };

    await beforeAdmission?.(tx);
    const { session, standing } = await admitUpload(services, tx, uploader, upload);
    await afterAdmission?.(tx, session);
    if (idempotencyKey) {
      const uploads = [{ uploadId: session.id, fileId: session.file_id }];
      await rememberUploads(tx, idempotencyKey, { hash, now, uploads, succeeded: true });
    }
    return { created: toCreatedSession(services, session.id, session.file_id), standing };
  });
}
