/** One row's dealings with the server. */
import { type CreatedSession, type FileDeclaration, uploadFile } from '../../../sdk/src/browser.ts';
import type { VisitorSubmission } from '../../../src/contract/intakes/visitor.ts';
import type { SessionReply } from '../../../src/contract/schemas/uploads.ts';
import { explainWait, statusOf } from './explanations.ts';
import { type FileRow, mayBeUploadOf, RESUMABLE_BYTES } from './file-rows.ts';
import type { IntakeApi } from './intake-api.ts';
import type { SavedPlace } from './saved-place.ts';

/** Long enough for any limit that counts by the hour. */
export const PATIENCE = { maxRetryAfterMs: 3_700_000 };

export interface UploadContext {
  api: IntakeApi;
  place: SavedPlace;
  /** The ids of the files taken back. */
  discarded: Set<string>;
  rows(): FileRow[];
  update(key: string, changes: Partial<FileRow>): void;
}

async function discardFile({ api, place, discarded }: UploadContext, fileId: string): Promise<void> {
  await api.call('DELETE', `/files/${fileId}`).catch((error: unknown) => {
    if (statusOf(error) !== 404) throw error;
  });
  discarded.add(fileId);
  place.saveSession(fileId, undefined);
}

/** Frees the row's slot in its field. */
export async function discardUpload(context: UploadContext, key: string): Promise<void> {
  const fileId = context.rows().find((row) => row.key === key)?.fileId;
  if (!fileId) return;
  await discardFile(context, fileId);
  context.update(key, { fileId: undefined });
}

/** A create whose answer was lost has left a session that nobody will use, in one of the field's slots. */
async function discardUnheard(context: UploadContext, row: FileRow): Promise<void> {
  const { files } = await context.api.call<VisitorSubmission>('GET', '/submission');
  const unheard = files.find(
    (file) =>
      mayBeUploadOf(row, file) &&
      file.name === row.name &&
      !context.rows().some(({ fileId }) => fileId === file.fileId),
  );
  if (unheard) await discardFile(context, unheard.fileId);
}

/** A repeat is refused if the file has failed its check meanwhile. The next poll tells the visitor why. */
async function complete(api: IntakeApi, uploadId: string): Promise<void> {
  try {
    await api.call('POST', '/uploads/complete', { uploadId });
  } catch (error) {
    if (statusOf(error) !== 409) throw error;
    const { session } = await api.call<SessionReply>('GET', `/uploads/session/${uploadId}`);
    if (session.status !== 'FAILED') throw error;
  }
}

/** Files whose last create may have reached the server, although no answer came. */
const askedBefore = new WeakSet<File>();

export async function sendFile(
  context: UploadContext,
  row: FileRow,
  file: File,
  signal: AbortSignal,
): Promise<void> {
  const { api, place } = context;
  const stamp = JSON.stringify([file.name, file.size, file.lastModified]);
  const saved = row.fileId ? place.current.sessions?.[row.fileId] : undefined;

  // It is never cut short: a session whose id we did not learn could not be taken back.
  const createSession = async (declared: FileDeclaration): Promise<CreatedSession> => {
    await api.ensureSubmission();
    await discardUpload(context, row.key);
    if (askedBefore.has(file)) await discardUnheard(context, row);
    const session = await api
      .call<CreatedSession>('POST', '/uploads/session', { ...declared, fieldId: row.fieldId })
      .catch((error: unknown) => {
        if (statusOf(error) === 0 || statusOf(error) >= 500) askedBefore.add(file);
        throw error;
      });
    askedBefore.delete(file);
    context.update(row.key, { fileId: session.fileId, loaded: 0, message: undefined });
    place.saveSession(session.fileId, { session, stamp });
    return session;
  };

  const { fileId } = await uploadFile(file, {
    ...PATIENCE,
    signal,
    session: saved?.stamp === stamp ? saved.session : undefined,
    resumableThreshold: RESUMABLE_BYTES,
    createSession,
    complete: ({ uploadId }) => complete(api, uploadId),
    onProgress: ({ loaded }) => context.update(row.key, { loaded, message: undefined }),
    onRetry: (notice) => context.update(row.key, { message: explainWait(notice) }),
  });
  place.saveSession(fileId, undefined);
}
