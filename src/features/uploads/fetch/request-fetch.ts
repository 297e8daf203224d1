/** Admits an upload from a URL. Its session is PROCESSING from the start, and has no bytes until a worker fetches them. */
import { ApiError } from '../../../contract/errors.ts';
import { acceptedExtension } from '../../../contract/file-names.ts';
import { fileTypeOf } from '../../../contract/file-types.ts';
import type { AcceptedUpload, UrlUpload } from '../../../contract/schemas/uploads.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import { newId } from '../../../platform/ids.ts';
import type { SealedColumn } from '../../../platform/keys/sealed-columns.ts';
import type { Job } from '../../../platform/queue/queue.ts';
import type { RateLimitStatus } from '../../../platform/rate-limits/rate-limit.ts';
import type { Services } from '../../../platform/services.ts';
import type { Signer } from '../../../platform/signing/signer.ts';
import { checkCapacity } from '../process/jobs.ts';
import { admitUpload, checkProject, declareUpload, type Uploader } from '../sessions/admission.ts';
import { recallUploads, rememberUploads, requestHash } from '../sessions/idempotency.ts';
import type { SessionOptions } from '../sessions/operations.ts';
import { nameInUrl } from './remote-names.ts';

/** With slots of its own, so that a slow site delays no scan. */
export const FETCH_UPLOAD: Job<{ uploadId: string }> = { name: 'fetch-upload', concurrency: 16 };
const PURPOSE = 'upload-source';
export const SEALED_SOURCE: SealedColumn = {
  table: 'upload_sessions',
  column: 'sealed_source',
  owner: 'id',
  purpose: PURPOSE,
};

/** What a session keeps, sealed, until its fetch has ended. */
export interface Source {
  url: string;
  /** The folders, ending in `/` if there are any, when the file is to take the name that its server gives it. */
  nameUnder?: string;
}

export function sourceOf({ signer }: Services, { id, sealed_source: sealed }: SessionRow): Source {
  return JSON.parse(signer.unseal(PURPOSE, id, sealed ?? ''));
}

function enqueueFetch(
  { queue }: Services,
  tx: Transaction,
  session: Pick<SessionRow, 'id' | 'workspace_id'>,
): Promise<void> {
  return queue.enqueue(tx, FETCH_UPLOAD, { uploadId: session.id }, { group: session.workspace_id });
}

/** After a restore, which brings no jobs. */
export function enqueueAllFetches(services: Services): Promise<void> {
  return services.db.transaction(async (tx) => {
    const sessions = tx.query.selectFrom('upload_sessions').select(['id', 'workspace_id']);
    for (const session of await sessions.where('sealed_source', 'is not', null).execute())
      await enqueueFetch(services, tx, session);
  });
}

/** Counted apart from the files that wait for a scan, so that a long import pauses no other upload. */
async function checkFetchBacklog(db: Executor, workspaceId: string, limit: number): Promise<void> {
  const { count } = await db.query
    .selectFrom('upload_sessions')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('workspace_id', '=', workspaceId)
    .where('sealed_source', 'is not', null)
    .executeTakeFirstOrThrow();
  if (count < limit) return;
  const message = `${count} of this workspace's URLs are still waiting to be fetched (STOWAGE_MAX_BACKLOG). Try again shortly.`;
  throw new ApiError('UNAVAILABLE', message, { retryAfterSeconds: 15 });
}

export async function requestFetch(
  services: Services,
  uploader: Uploader,
  request: UrlUpload & { folderId?: string },
  { idempotencyKey, afterAdmission }: SessionOptions = {},
): Promise<{ accepted: AcceptedUpload; rate?: RateLimitStatus }> {
  const { db, signer, settings } = services;
  const { url, filename = '', ...options } = request;
  const nameUnder = /(^|[/\\])$/.test(filename) ? filename : undefined;
  const isCorrected = nameUnder !== undefined || request.correctType;
  const rules = await checkProject(db, uploader, request.projectId);
  // What the other server has yet to say is taken at its best, one byte of a picture, and is judged again later.
  const extension = acceptedExtension(filename, rules);
  const upload = declareUpload(
    uploader,
    {
      ...options,
      filename: nameUnder === undefined ? filename : `${nameUnder}download`,
      contentType: fileTypeOf(isCorrected ? 'jpg' : (extension ?? '')).mime,
      correctType: isCorrected,
      size: 1,
    },
    rules,
  );
  await checkCapacity(services, uploader.workspaceId);

  return db.transaction(async (tx) => {
    const now = services.clock.now();
    // Signed, because a plain digest would let a weak password in the URL be guessed.
    const hashWith = (key: Signer): string =>
      requestHash(['url', { ...request, url: key.sign(PURPOSE, url) }]);
    const [hash, aliases] = [hashWith(signer.current), signer.accepted.map(hashWith)];
    const [earlier] = idempotencyKey
      ? await recallUploads(tx, idempotencyKey, { hash, aliases, now, holdsClaim: false })
      : [];
    if (earlier) return { accepted: { ...earlier, status: 'processing' } };

    await checkFetchBacklog(tx, uploader.workspaceId, settings.maxBacklog);
    const id = newId();
    const { folders, name } = upload.name;
    const { session, rate } = await admitUpload(services, tx, uploader, upload, {
      id,
      status: 'PROCESSING',
      lapses_at: null,
      sealed_source: signer.seal(PURPOSE, id, JSON.stringify({ url, nameUnder } satisfies Source)),
      original_name: [...folders, nameUnder === undefined ? name : nameInUrl(new URL(url))].join('/'),
      expected_mime: '',
      size_bytes: 0,
    });
    await enqueueFetch(services, tx, session);
    await afterAdmission?.(tx, session);
    const ids = { uploadId: id, fileId: session.file_id };
    if (idempotencyKey)
      await rememberUploads(tx, idempotencyKey, { hash, now, uploads: [ids], succeeded: true });
    return { accepted: { ...ids, status: 'processing' }, rate };
  });
}
