/** What a browser may be told. Only an UploadError reaches it, and every other error stays on the server. */
import { type ErrorFacts, StowageError } from '../error.ts';
import { CODE_OF_STATUS } from '../reply.ts';
import { failureOf, isTransient } from '../retry.ts';

type Facts = Pick<ErrorFacts, 'status' | 'details' | 'retryAfter' | 'cause'>;

/** Throw it from a route's step to show the user its message. */
export class UploadError extends Error {
  override readonly name = 'UploadError';
  /** Default 403. After a 400 the page does not offer to try again. */
  readonly status: number;
  readonly details: Facts['details'];
  readonly retryAfter: Facts['retryAfter'];

  constructor(message: string, { status = 403, details, retryAfter, cause }: Facts = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.status = status;
    this.details = details;
    this.retryAfter = retryAfter;
  }
}

export function invalid(field: string, message: string): UploadError {
  return new UploadError(message, { status: 400, details: [{ field, message }] });
}

export function replyTo(error: unknown): Response {
  const { status, message, details, retryAfter } =
    error instanceof UploadError
      ? error
      : new UploadError('The upload failed because of a problem on the server.', { status: 500 });
  const code = CODE_OF_STATUS[status] ?? (status < 500 ? 'VALIDATION_ERROR' : 'INTERNAL_ERROR');
  const headers: HeadersInit = retryAfter === undefined ? {} : { 'Retry-After': `${Math.ceil(retryAfter)}` };
  return Response.json({ error: code, message, details }, { status, headers });
}

/** Rethrows a failed call to Stowage: as an UploadError if the user can act on it, and otherwise as it is. */
export function rethrowForBrowser(error: unknown): never {
  if (!(error instanceof StowageError)) throw error;
  if (isTransient(error)) {
    const facts = { status: 503, retryAfter: error.retryAfter, cause: error };
    throw new UploadError('Uploads are not available just now. Try again in a moment.', facts);
  }
  const fault = error.details?.find(({ field }) => field === 'filename' || field === 'size');
  // Advice on the project's settings is no use to a visitor.
  if (fault?.message.includes('extraExtensions'))
    throw invalid('filename', 'This type of file is not accepted.');
  throw fault ? invalid(fault.field, fault.message) : error;
}

/** The queue goes by these statuses, to start again or to ask for the verdict. */
const MESSAGE_OF_STATUS: Record<number, string> = {
  404: 'This upload is unknown. Choose the file again.',
  409: 'This upload cannot be finished. Send the file again.',
  410: 'This upload has expired. Send the file again.',
};

/** `rethrowForBrowser`, for a call about an upload that has begun. */
export function rethrowAboutUpload(error: unknown): never {
  const { status = 0 } = failureOf(error);
  const message = MESSAGE_OF_STATUS[status];
  if (message) throw new UploadError(message, { status });
  rethrowForBrowser(error);
}

const SENTENCE_OF_KIND: Record<string, string> = {
  malware: 'The file did not pass the malware scan.',
  expired: 'The file did not arrive in time. Send it again.',
};

/** Stowage's sentences can name scanners, signatures and limits. Only that on wrong content helps the sender. */
export function reasonForBrowser(kind: string, sentence: string): string {
  if (kind === 'content_mismatch') return `${kind}: ${sentence}`;
  return `${kind}: ${SENTENCE_OF_KIND[kind] ?? 'The file could not be checked. Send it again.'}`;
}
