export const ERROR_STATUS = {
  VALIDATION_ERROR: 400,
  UNAUTHORIZED: 401,
  QUOTA_EXCEEDED: 402,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  INVALID_STATE: 409,
  EXPIRED: 410,
  PAYLOAD_TOO_LARGE: 413,
  RATE_LIMITED: 429,
  UPLOAD_ABUSE_DETECTED: 429,
  INTERNAL_ERROR: 500,
  UNAVAILABLE: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

export interface FieldProblem {
  field: string;
  message: string;
}

export interface ApiErrorOptions {
  details?: FieldProblem[];
  retryAfterSeconds?: number;
  headers?: Record<string, string>;
  /** More members for the error body, such as a direct upload's `failedIndex`. */
  extra?: Record<string, unknown>;
  /** Only for protocols that fix their own status, such as a range past the end. */
  status?: number;
}

/** A refusal whose message is meant for the caller: the cause, and what to do. */
export class ApiError extends Error {
  readonly code: ErrorCode;
  readonly options: ApiErrorOptions;

  constructor(code: ErrorCode, message: string, options: ApiErrorOptions = {}) {
    super(message);
    this.name = 'ApiError';
    this.code = code;
    this.options = options;
  }

  get status(): number {
    return this.options.status ?? ERROR_STATUS[this.code];
  }
}

export function invalid(field: string, message: string): ApiError {
  return new ApiError('VALIDATION_ERROR', message, { details: [{ field, message }] });
}

/** The same answer for an unknown id and for somebody else's. */
export function notFound(resource: string, advice = 'Check the id.'): ApiError {
  return new ApiError('NOT_FOUND', `No such ${resource}. ${advice}`);
}
