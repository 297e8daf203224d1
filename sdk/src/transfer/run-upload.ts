import { StowageError } from '../error.ts';
import { failureOf, isTransient } from '../retry.ts';
import { sendBytes, type Transfer, type UploadTarget } from './send-bytes.ts';

/** A device can sleep through more than one session, but a server that expires them all needs an error. */
const MAX_SESSIONS = 4;

export interface SessionSteps<Session> {
  create(): Promise<Session>;
  complete?(session: Session): Promise<void>;
  cancel?(session: Session): unknown;
  saved?: Session;
}

/** A saved session that takes no more bytes was completed or cancelled. Completing it again tells which. */
async function isComplete<Session>(session: Session, { complete }: SessionSteps<Session>): Promise<boolean> {
  try {
    await complete?.(session);
    return complete !== undefined;
  } catch (error) {
    if (isTransient(error)) throw error;
    return false;
  }
}

/** Takes a file through create, send and complete, and starts again in a new session if one lapses. */
export async function runUpload<Session extends UploadTarget>(
  transfer: Transfer,
  steps: SessionSteps<Session>,
): Promise<Session> {
  for (let count = 1; ; count++) {
    const saved = count === 1 ? steps.saved : undefined;
    const session = saved ?? (await steps.create());
    if (typeof session?.uploadUrl !== 'string') {
      throw new StowageError(
        'UNEXPECTED_RESPONSE',
        'createSession must return a session with its uploadUrl.',
      );
    }
    try {
      await sendBytes(transfer, session, !saved);
      await steps.complete?.(session);
      return session;
    } catch (error) {
      const aborted = transfer.options.signal?.aborted;
      // The session stays open after an outage, so that the caller can resume it.
      if (!aborted && isTransient(error)) throw error;
      const { status = 0 } = failureOf(error);
      if (saved && status === 409 && (await isComplete(saved, steps))) return saved;
      try {
        await steps.cancel?.(session);
      } catch {
        // It lapses by itself, and the first error is the one that matters.
      }
      const isLost = status === 410 || (saved && [403, 404, 409].includes(status));
      if (aborted || !isLost || count === MAX_SESSIONS) throw error;
    }
  }
}
