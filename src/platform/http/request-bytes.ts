import type { IncomingMessage } from 'node:http';
import { ApiError } from '../../contract/errors.ts';

const LINGER_MS = 30_000;

/** The client went away, or fell silent, before the end of its body. */
export class BodyCutError extends ApiError {
  constructor() {
    super('VALIDATION_ERROR', 'The connection closed before the whole body had arrived. Send it again.');
  }
}

/** The body as it arrives. Leaving the loop early keeps the connection, so that an error can still be sent. */
export async function* requestBytes(request: IncomingMessage): AsyncGenerator<Buffer> {
  const { socket } = request;
  try {
    yield* request.iterator({ destroyOnReturn: false });
  } catch {
    throw new BodyCutError();
  }
  // From here the wait is ours, not the client's. Node sets the timeout again after the reply.
  socket.setTimeout(0);
}

/**
 * Reads and drops the rest of a refused body, for a bounded time. Closing on unread bytes would reset the
 * connection, and many clients would then never see the error.
 */
export function discardBody(request: IncomingMessage): void {
  if (request.destroyed) return;
  if (!request.complete) {
    const timer = setTimeout(() => request.destroy(), LINGER_MS).unref();
    request.once('close', () => clearTimeout(timer));
  }
  request.resume();
}
