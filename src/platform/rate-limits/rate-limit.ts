import { ApiError } from '../../contract/errors.ts';

export interface RateLimit {
  /** The name that the `RateLimit` headers give it. */
  policy: string;
  limit: number;
  windowMs: number;
}

export interface RateLimitStatus extends RateLimit {
  remaining: number;
  /** Until more can be used. */
  resetMs: number;
}

export function wholeSeconds(milliseconds: number): number {
  return Math.max(1, Math.ceil(milliseconds / 1000));
}

/** The fields of the IETF draft "RateLimit header fields for HTTP". */
export function rateLimitHeaders(rateStatus: RateLimitStatus | undefined): Record<string, string> {
  if (rateStatus === undefined) return {};
  const { policy, limit, windowMs, remaining, resetMs } = rateStatus;
  return {
    'ratelimit-policy': `"${policy}";q=${limit};w=${wholeSeconds(windowMs)}`,
    ratelimit: `"${policy}";r=${remaining};t=${wholeSeconds(resetMs)}`,
  };
}

/** `cause` is a sentence; the wait is added to it. */
export function rateLimited(rateStatus: RateLimitStatus, cause: string): ApiError {
  const retryAfterSeconds = wholeSeconds(rateStatus.resetMs);
  const wait =
    retryAfterSeconds > 120 ? `${Math.ceil(retryAfterSeconds / 60)} minutes` : `${retryAfterSeconds} s`;
  return new ApiError('RATE_LIMITED', `${cause} Try again in ${wait}.`, {
    retryAfterSeconds,
    headers: rateLimitHeaders(rateStatus),
  });
}
