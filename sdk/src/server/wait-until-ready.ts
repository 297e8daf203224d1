import { StowageError } from '../error.ts';
import { pause } from '../retry.ts';
import type { ReadyFile, SessionState } from '../types.ts';

export interface WaitOptions {
  /** Default 10 minutes. The upload carries on after a timeout, and can be waited for again. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export async function pollUntilReady(
  read: () => Promise<SessionState>,
  { timeoutMs = 600_000, signal }: WaitOptions,
): Promise<ReadyFile> {
  const deadline = Date.now() + timeoutMs;
  // Most files are ready within milliseconds, so start quickly.
  for (let delayMs = 25; ; delayMs = Math.min(delayMs * 2, 1000)) {
    const { session, file } = await read();
    if (file) return file;
    if (session.status === 'COMPLETED') throw new StowageError('NOT_FOUND', 'The file has been deleted.');
    if (session.status === 'FAILED' || session.status === 'CANCELLED') {
      throw new StowageError(
        'UPLOAD_FAILED',
        session.failureReason ?? 'cancelled: The upload was cancelled.',
      );
    }
    if (Date.now() >= deadline) {
      throw new StowageError(
        'TIMEOUT',
        `Upload ${session.id} is still ${session.status} after ${timeoutMs} ms.`,
      );
    }
    await pause(Math.min(delayMs, deadline - Date.now()), signal);
  }
}
