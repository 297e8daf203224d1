/** What a caller does to a session: create, read, complete and cancel it. */
import type { Completion, CreatedSession, SessionReply } from '../../../contract/schemas/uploads.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import type { Scope } from '../../../platform/http/routes.ts';
import type { RateLimitStatus } from '../../../platform/rate-limits/rate-limit.ts';
import type { Services } from '../../../platform/services.ts';
import { findFile, toFileObject } from '../../files/index.ts';
import { checkCapacity } from '../process/jobs.ts';
import { toCreatedSession } from '../receive/upload-urls.ts';
import { admitUpload, checkProject, declareUpload, type Uploader, type UploadRequest } from './admission.ts';
import { type IdempotencyKey, recallUploads, rememberUploads, requestHash } from './idempotency.ts';
import { findSession, foundIn, lockSession } from './queries.ts';
import { hasLapsed, toUploadSession } from './states.ts';
import { cancel, complete, erase, expire } from './transitions.ts';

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
): Promise<{ created: CreatedSession; rate?: RateLimitStatus }> {
  const upload = declareUpload(
    uploader,
    request,
    await checkProject(services.db, uploader, request.projectId),
  );
  await checkCapacity(services, uploader.workspaceId);

  return services.db.transaction(async (tx) => {
    const now = services.clock.now();
    const hash = idempotencyKey ? requestHash(['session', request]) : '';
    const [earlier] = idempotencyKey
      ? await recallUploads(tx, idempotencyKey, { hash, now, holdsClaim: false })
      : [];
    if (earlier) return { created: toCreatedSession(services, earlier.uploadId, earlier.fileId) };

    await beforeAdmission?.(tx);
    const { session, rate } = await admitUpload(services, tx, uploader, upload);
    await afterAdmission?.(tx, session);
    if (idempotencyKey) {
      const uploads = [{ uploadId: session.id, fileId: session.file_id }];
      await rememberUploads(tx, idempotencyKey, { hash, now, uploads, succeeded: true });
    }
    return { created: toCreatedSession(services, session.id, session.file_id), rate };
  });
}

/** A lapsed session reads as FAILED at once, without waiting for the sweep. */
export async function currentSession(services: Services, scope: Scope, id: string): Promise<SessionRow> {
  const session = foundIn(scope, await findSession(services.db, id));
  if (!hasLapsed(session, services.clock.now())) return session;
  return services.db.transaction(async (tx) =>
    expire(services, tx, foundIn(scope, await lockSession(tx, id))),
  );
}

export async function readSession(services: Services, scope: Scope, id: string): Promise<SessionReply> {
  const session = await currentSession(services, scope, id);
  const file = session.status === 'COMPLETED' ? await findFile(services.db, session.file_id) : undefined;
  return { session: toUploadSession(session), file: file && toFileObject(services, file) };
}

/** Repeating it changes nothing. */
export function completeUpload(services: Services, scope: Scope, id: string): Promise<Completion> {
  return services.db.transaction(async (tx) => {
    const session = foundIn(scope, await lockSession(tx, id));
    if (session.status !== 'PROCESSING' && session.status !== 'COMPLETED')
      await complete(services, tx, session);
    return { fileId: session.file_id, status: 'processing' };
  });
}

export function cancelSession(services: Services, scope: Scope, id: string): Promise<void> {
  return services.db.transaction(async (tx) =>
    cancel(services, tx, foundIn(scope, await lockSession(tx, id))),
  );
}

/** For when what a session belongs to goes. It stays locked until `tx` ends, so it cannot become a file meanwhile. */
export async function eraseSession(
  services: Services,
  tx: Transaction,
  id: string,
  { onlyIfOpen = false } = {},
): Promise<void> {
  const session = await lockSession(tx, id);
  if (session && (!onlyIfOpen || session.lapses_at !== null)) await erase(services, tx, session);
}
