/** The job that puts a URL's bytes through `ingest`, and hands the session on to the steps that every upload takes. */
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from '../../../contract/errors.ts';
import { acceptedExtension } from '../../../contract/file-names.ts';
import { fileTypeOf } from '../../../contract/file-types.ts';
import { abandonBlobs, commitBlobs } from '../../../platform/blobs/blob-removal.ts';
import { SECOND } from '../../../platform/clock.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import { UnavailableError } from '../../../platform/failures.ts';
import { fetchPolicy } from '../../../platform/outbound/address-rules.ts';
import { OutboundClient } from '../../../platform/outbound/outbound-client.ts';
import type { Services } from '../../../platform/services.ts';
import { getWorkspace } from '../../workspaces/index.ts';
import { ingest, keep } from '../receive/ingest.ts';
import { checkProject, declareUpload, overQuota, tooLarge, type Uploader } from '../sessions/admission.ts';
import { findSession, lockSession } from '../sessions/queries.ts';
import { attachFetched, type FetchedFile, fail } from '../sessions/transitions.ts';
import { type Download, FetchError, openDownload } from './download.ts';
import { remoteName } from './remote-names.ts';
import { FETCH_UPLOAD, type Source, sourceOf } from './request-fetch.ts';

/** The waits before the second and third tries, when the other server is busy or hangs up. */
const RETRY_DELAYS_MS = [SECOND, 4 * SECOND];
const PAGE_START = /^\s*<(!doctype html|html)/i;

interface Fetch {
  session: SessionRow;
  uploader: Uploader;
  client: OutboundClient;
  signal: AbortSignal;
}

/** Registers the job. Returns the function that breaks off the fetches under way, which the next worker starts again. */
export function workOnFetches(services: Services): () => Promise<void> {
  const { queue, blobs, spool, settings } = services;
  const client = new OutboundClient(fetchPolicy(settings));
  const running = new Set<AbortController>();
  const stopping = new UnavailableError('The server is shutting down.');
  let isStopping = false;

  async function run({ uploadId }: { uploadId: string }): Promise<void> {
    if (isStopping) throw stopping;
    const control = new AbortController();
    const seconds = settings.fetchTimeoutSeconds;
    const tooSlow = `The file did not arrive within ${seconds} s (STOWAGE_FETCH_TIMEOUT_SECONDS).`;
    const timer = setTimeout(() => control.abort(new FetchError(tooSlow)), seconds * SECOND);
    running.add(control);
    try {
      await fetchUpload(services, uploadId, client, control.signal);
    } finally {
      clearTimeout(timer);
      running.delete(control);
    }
  }

  queue.work(FETCH_UPLOAD, run, { checkReady: () => blobs.check().then(() => spool.checkRoom()) });
  return () => {
    isStopping = true;
    for (const control of running) control.abort(stopping);
    return client.close();
  };
}

/** It may run twice, even at once: only the first run to end changes the session. */
async function fetchUpload(
  services: Services,
  uploadId: string,
  client: OutboundClient,
  signal: AbortSignal,
): Promise<void> {
  const { db, log, metrics } = services;
  const session = await findSession(db, uploadId);
  if (!session?.sealed_source) return;
  const startedAt = performance.now();
  const { id: workspaceId, limits } = await getWorkspace(db, session.workspace_id);
  const uploader = { workspaceId, limits, via: session.uploaded_via };
  try {
    const file = await fetchWithRetries(services, { session, uploader, client, signal });
    const isTaken = await commitBlobs(services, [file.blob_key], (tx) =>
      takeFile(services, tx, uploader, uploadId, file),
    );
    if (isTaken) metrics.bytesReceived(file.size_bytes);
    else await abandonBlobs(services, [file.blob_key]);
  } catch (error) {
    const isRefusal = error instanceof ApiError && error.code !== 'UNAVAILABLE';
    if (!(error instanceof FetchError || isRefusal)) throw error;
    await db.transaction(async (tx) => {
      const current = await lockSession(tx, uploadId);
      if (!current?.sealed_source) return;
      await fail(services, tx, current, { kind: 'fetch_failed', sentence: error.message });
      tx.afterCommit(() => {
        metrics.processed('fetch_failed', (performance.now() - startedAt) / 1000);
        log.warn({ uploadId, kind: 'fetch_failed' }, 'An upload failed');
      });
    });
  }
}

/** False if the session no longer waits for it. Its upload was counted at admission, which leaves its bytes. */
async function takeFile(
  services: Services,
  tx: Transaction,
  uploader: Uploader,
  uploadId: string,
  file: FetchedFile,
): Promise<boolean> {
  const session = await lockSession(tx, uploadId);
  if (!session?.sealed_source) return false;
  const limits = { ...uploader.limits, monthlyUploads: null, monthlyAttempts: null, pendingSessions: null };
  const wanted = { projectId: session.project_id, size: file.size_bytes };
  const refusal = await overQuota(tx, { ...uploader, limits }, wanted, services.clock.now());
  if (refusal) throw refusal;
  await attachFetched(services, tx, session, file);
  return true;
}

async function fetchWithRetries(services: Services, fetch: Fetch): Promise<FetchedFile> {
  for (const delayMs of RETRY_DELAYS_MS) {
    try {
      return await fetchOnce(services, fetch);
    } catch (error) {
      if (!(error instanceof FetchError && error.isPassing)) throw error;
    }
    await sleep(delayMs, undefined, { signal: fetch.signal }).catch(() => fetch.signal.throwIfAborted());
  }
  return fetchOnce(services, fetch);
}

async function fetchOnce(services: Services, fetch: Fetch): Promise<FetchedFile> {
  const { session, uploader, client, signal } = fetch;
  services.spool.checkRoom();
  const source = sourceOf(services, session);
  const idleSeconds = services.settings.idleTimeoutSeconds;
  const download = await openDownload(client, new URL(source.url), { signal, idleSeconds });
  try {
    const { path, extension } = await declareDownload(services, fetch, source, download);
    const bytes = download.read(extension === 'gz' || extension === 'tgz');
    const file = await ingest(services, withinLimit(uploader, bytes));
    // A sign-in page, or one that only shows the file, would otherwise pass as a text file.
    const isPage = download.contentType === 'text/html' && PAGE_START.test(file.sample.head.toString());
    if (isPage && extension !== 'html') {
      await file.writer.close();
      throw webPage(download);
    }
    const stored = await keep(file, { ...session, extension });
    return {
      ...stored,
      original_name: path,
      expected_mime: fileTypeOf(extension).mime,
      size_bytes: file.size,
    };
  } finally {
    download.close();
  }
}

function webPage({ url }: Download): FetchError {
  return new FetchError(
    `${url.host} gave a web page, and not a file. Use a link that downloads the file itself.`,
  );
}

/** Judges the name, the size and the options as any other way in would, now that the other server has told them. */
async function declareDownload(
  { db }: Services,
  { session, uploader }: Fetch,
  { url, nameUnder }: Source,
  download: Download,
): Promise<{ path: string; extension: string }> {
  const rules = await checkProject(db, uploader, session.project_id);
  const filename =
    nameUnder === undefined
      ? session.original_name
      : nameUnder + remoteName(download.filename, download.url, new URL(url), rules);
  const correctType = Boolean(session.correct_type);
  const contentType = correctType ? download.contentType : fileTypeOf(session.extension).mime;
  const isTaken = acceptedExtension(filename, { ...rules, correctType, contentType }) !== undefined;
  if (!isTaken && contentType === 'text/html') throw webPage(download);
  const transform = session.transform ? fromJson(session.transform) : undefined;
  const declared = { filename, contentType, correctType, transform, size: download.declaredSize };
  return declareUpload(uploader, { ...declared, projectId: session.project_id }, rules).name;
}

/** Counts the bytes as they are unpacked, whatever length was declared. */
async function* withinLimit({ limits }: Uploader, bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > limits.maxFileSize) throw tooLarge(limits, 'url');
    yield chunk;
  }
  if (size === 0) throw new FetchError('The file at that URL is empty.');
}
