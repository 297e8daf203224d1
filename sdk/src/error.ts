import type { AcceptedUpload } from './types.ts';

export type ApiErrorCode =
  | 'VALIDATION_ERROR'
  | 'UNAUTHORIZED'
  | 'QUOTA_EXCEEDED'
  | 'FORBIDDEN'
  | 'NOT_FOUND'
  | 'INVALID_STATE'
  | 'EXPIRED'
  | 'PAYLOAD_TOO_LARGE'
  | 'RATE_LIMITED'
  | 'UPLOAD_ABUSE_DETECTED'
  | 'INTERNAL_ERROR'
  | 'UNAVAILABLE';

/** Codes that the SDK gives when there is no refusal from the server to pass on. */
export type ClientErrorCode =
  | 'NETWORK_ERROR'
  | 'UNEXPECTED_RESPONSE'
  | 'UNREADABLE_FILE'
  | 'UPLOAD_FAILED'
  | 'TIMEOUT'
  | 'INVALID_SIGNATURE';

export type ErrorCode = ApiErrorCode | ClientErrorCode;

export interface ErrorFacts {
  status?: number;
  requestId?: string;
  details?: { field: string; message: string }[];
  retryAfter?: number;
  failedIndex?: number;
  files?: AcceptedUpload[];
  cause?: unknown;
}

export class StowageError extends Error {
  override readonly name = 'StowageError';
  readonly code: ErrorCode;
  /** The HTTP status, or 0 when the error is not a reply. */
  readonly status: number;
  /** Finds the request in the server's log. */
  declare readonly requestId?: string;
  declare readonly details?: { field: string; message: string }[];
  /** Seconds that the server asked us to wait. */
  declare readonly retryAfter?: number;
  /** In a direct upload of several files: the one that failed, and those stored before it. */
  declare readonly failedIndex?: number;
  declare readonly files?: AcceptedUpload[];

  constructor(code: ErrorCode, message: string, { status = 0, cause, ...facts }: ErrorFacts = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.status = status;
    Object.assign(this, Object.fromEntries(Object.entries(facts).filter(([, fact]) => fact !== undefined)));
  }
}
