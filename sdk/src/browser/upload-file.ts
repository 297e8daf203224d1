import { declaredTypeOf } from '../content-type.ts';
import { isTransient, randomKey, withRetries } from '../retry.ts';
import { runUpload } from '../transfer/run-upload.ts';
import type { TransferOptions, UploadTarget } from '../transfer/send-bytes.ts';
import type { CreatedSession, FileDeclaration } from '../types.ts';
import type { CallContext } from './post-json.ts';
import { xhrTransport } from './xhr-transport.ts';

export interface UploadFileOptions<Session extends UploadTarget = CreatedSession> extends TransferOptions {
  /** Asks your server for a session. Called just before the bytes go, and again if the session expires. */
  createSession(file: FileDeclaration, context: CallContext): Promise<Session>;
  /** Asks your server to complete the upload. Without it, that is left to you. */
  complete?(session: Session, context: CallContext): Promise<unknown>;
  /** Gives up a session after an abort or a final refusal. Leave it out to use abort as pause. */
  cancel?(session: Session): unknown;
  /** Called with each new session. Save it to resume after a reload. */
  onSession?(session: Session): void;
  /** A saved session for this same file. If it is no longer usable, a new one is made. */
  session?: Session;
  /** Default: the file's own name. May hold a folder path. */
  filename?: string;
}

/** What fetch throws when the network fails, in Chromium and Node, Firefox and Safari. */
function isFetchFailure(error: unknown): boolean {
  return (
    error instanceof TypeError && /failed to fetch|fetch failed|network|load failed/i.test(error.message)
  );
}

/**
 * Uploads one file and gives the session that holds it. It retries, resumes large files and waits while offline.
 * It rejects with a StowageError, with what a callback threw, or with the signal's reason.
 */
export function uploadFile<Session extends UploadTarget = CreatedSession>(
  file: Blob & { name?: string },
  options: UploadFileOptions<Session>,
): Promise<Session> {
  const { complete, signal } = options;
  const filename = options.filename ?? file.name ?? '';
  const declared = { filename, contentType: declaredTypeOf(filename, file), size: file.size };
  const retrying = <T>(call: () => Promise<T>): Promise<T> =>
    withRetries(call, options, (error) => isTransient(error) || isFetchFailure(error));

  return runUpload<Session>(
    { file: declared, transport: xhrTransport(file), options },
    {
      saved: options.session,
      async create() {
        const context = { signal, idempotencyKey: randomKey() };
        const session = await retrying(() => options.createSession(declared, context));
        options.onSession?.(session);
        return session;
      },
      complete: complete && (async (session) => void (await retrying(() => complete(session, { signal })))),
      cancel: options.cancel,
    },
  );
}
