import { type CreatedSession, postJson, uploadFile } from '../../../../../sdk/src/browser.ts';
import type { SessionReply } from '../../../../../src/contract/schemas/uploads.ts';
import { errorMessage, RequestError } from '../../../../ui/index.ts';
import { readFailure } from '../labels.ts';
import { RESUMABLE_BYTES, savedSession, saveSession } from './saved-sessions.ts';
import type { Upload } from './upload.ts';

/** Sends the bytes and completes the session. An abort leaves the session open, to be resumed. */
export async function sendUpload(
  upload: Upload,
  signal: AbortSignal,
  update: (change: Partial<Upload>) => void,
): Promise<void> {
  const { api, projectId } = upload;
  const session = await uploadFile<CreatedSession>(upload.file, {
    filename: upload.path,
    signal,
    resumableThreshold: RESUMABLE_BYTES,
    session: upload.session ?? savedSession(upload),
    createSession: (declared) => postJson(api.url('/uploads/session'), { ...declared, projectId }),
    complete: ({ uploadId }, context) => postJson(api.url('/uploads/complete'), { uploadId }, context),
    onSession(session) {
      update({ session });
      saveSession(upload, session);
    },
    onProgress: ({ loaded }) => update({ sentBytes: loaded, note: undefined }),
    onRetry: ({ offline, error }) =>
      update({ note: offline ? 'Waiting for a connection' : `Trying again. ${errorMessage(error)}` }),
  });
  saveSession(upload);
  update({ session });
}

/** Frees the session's place among the project's pending ones. If that fails, it lapses by itself. */
export function abandonSession(upload: Upload): void {
  const session = upload.session ?? savedSession(upload);
  saveSession(upload);
  if (session) upload.api.delete(`/uploads/session/${session.uploadId}`).catch(() => undefined);
}

/** How a completed upload ended, or undefined while it is still being checked. */
export async function readVerdict({ api, session }: Upload): Promise<Partial<Upload> | undefined> {
  try {
    const { status, failureReason } = (await api.get<SessionReply>(`/uploads/session/${session?.uploadId}`))
      .session;
    if (status === 'PROCESSING') return undefined;
    if (status === 'COMPLETED') return { state: 'done' };
    const { kind, sentence } = readFailure(failureReason ?? 'The upload was cancelled.');
    return {
      state: kind === 'malware' || kind === 'content_mismatch' ? 'refused' : 'failed',
      note: sentence,
      session: undefined,
    };
  } catch (error) {
    const isFinal = error instanceof RequestError && [401, 403, 404].includes(error.status);
    return isFinal ? { state: 'refused', note: errorMessage(error) } : undefined;
  }
}
