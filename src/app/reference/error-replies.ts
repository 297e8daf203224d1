import { ERROR_STATUS, type ErrorCode } from '../../contract/errors.ts';
import type { Reply, Schema } from './openapi-types.ts';

export const ERROR_MEANINGS: Record<ErrorCode, string> = {
  VALIDATION_ERROR: 'The input is invalid. `details` names the fields.',
  UNAUTHORIZED: 'The key, cookie, token, password or code is missing or wrong.',
  QUOTA_EXCEEDED: "The month's uploads, or the storage, are used up.",
  FORBIDDEN: 'A permission is missing, or the project, signature or origin is not allowed.',
  NOT_FOUND: "There is no such thing. Somebody else's looks the same.",
  INVALID_STATE: 'The status of the resource forbids it, or the same `Idempotency-Key` is still running.',
  EXPIRED: 'The URL or session has lapsed, or the intake is closed.',
  PAYLOAD_TOO_LARGE: 'The JSON body is over 1 MiB, or over 64 KiB on a route for intake visitors.',
  RATE_LIMITED: 'There are too many requests or pending sessions.',
  UPLOAD_ABUSE_DETECTED: "The month's upload attempts are used up.",
  INTERNAL_ERROR: 'Stowage has a bug. The `requestId` finds it in the log.',
  UNAVAILABLE: 'The database or storage is down, the disk is full, or the server is stopping.',
};

/** Any request can meet these. */
const ALWAYS: ErrorCode[] = [
  'VALIDATION_ERROR',
  'FORBIDDEN',
  'RATE_LIMITED',
  'INTERNAL_ERROR',
  'UNAVAILABLE',
];
const MAY_ASK_TO_WAIT = [409, 429, 503];
const RETRY_AFTER = {
  'Retry-After': { description: 'Seconds to wait before trying again.', schema: { type: 'integer' } },
};

/** One reply for each status among the codes. `body` is absent for HEAD. */
export function errorReplies(codes: ErrorCode[], body: Schema | undefined): Record<string, Reply> {
  const replies: Record<string, Reply> = {};
  for (const code of new Set([...ALWAYS, ...codes])) {
    const status = ERROR_STATUS[code];
    replies[status] = {
      description: `${replies[status]?.description ?? ''} \`${code}\`: ${ERROR_MEANINGS[code]}`.trim(),
      headers: MAY_ASK_TO_WAIT.includes(status) ? RETRY_AFTER : undefined,
      content: body && { 'application/json': { schema: body } },
    };
  }
  return replies;
}
