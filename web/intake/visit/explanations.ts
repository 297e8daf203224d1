/** The server's errors are written for developers. These are the words for a visitor. */
import { StowageError } from '../../../sdk/src/error.ts';
import type { RetryNotice } from '../../../sdk/src/retry.ts';
import { errorMessage } from '../../ui/request-error.ts';

export const ASK_SENDER = 'the person who sent you this link';

export function statusOf(error: unknown): number {
  return error instanceof StowageError ? error.status : 0;
}

function describeWait(seconds: number): string {
  if (seconds > 5400) return `about ${Math.round(seconds / 3600)} hours`;
  return seconds > 60 ? `${Math.ceil(seconds / 60)} minutes` : 'a minute';
}

export function explainError(error: unknown): string {
  if (!(error instanceof StowageError)) return errorMessage(error);
  switch (error.code) {
    case 'NETWORK_ERROR':
      return 'The connection was lost. Check it, then try again.';
    case 'PAYLOAD_TOO_LARGE':
      return `This file is larger than the server lets through. Send a smaller one, or tell ${ASK_SENDER}.`;
    case 'QUOTA_EXCEEDED':
    case 'UPLOAD_ABUSE_DETECTED':
      return `There is no room for more files at the moment. Tell ${ASK_SENDER}.`;
    case 'RATE_LIMITED':
      return `There have been too many tries. Try again in ${describeWait(error.retryAfter ?? 0)}.`;
    case 'UNAVAILABLE':
    case 'INTERNAL_ERROR':
    case 'UNEXPECTED_RESPONSE':
      return 'The server has a problem just now. Try again in a moment.';
    default:
      return error.details?.[0]?.message ?? error.message;
  }
}

export function explainWait({ error, offline }: RetryNotice): string {
  if (offline) return 'You are offline. This carries on when you are back.';
  return statusOf(error) === 0 ? 'Reconnecting…' : 'The server is busy. This carries on by itself.';
}

/** `failureReason` is `<kind>: <sentence>`. */
export function explainRejection(failureReason: string): string {
  const [, kind, sentence = failureReason] = /^(\w+): (.*)$/s.exec(failureReason) ?? [];
  if (kind === 'malware') return 'This file did not pass the security check. Send a different one.';
  if (kind === 'scan_failed') return `This file could not be checked. Send it again, or tell ${ASK_SENDER}.`;
  return sentence;
}
