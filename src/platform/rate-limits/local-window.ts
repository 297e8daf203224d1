import { type RateLimit, type RateLimitStatus, rateLimited } from './rate-limit.ts';

const MAX_SUBJECTS = 50_000;

/** Fixed windows in this process's memory, for requests that must not each cost a write to the database. */
export class LocalWindows {
  readonly #windows = new Map<string, { used: number; endsAt: number }>();

  /** Uses one of the allowance, or throws `RATE_LIMITED` with `cause`. */
  take(
    rate: RateLimit,
    { subject, now, cause }: { subject: string; now: number; cause: string },
  ): RateLimitStatus {
    let window = this.#windows.get(subject);
    if (window === undefined || window.endsAt <= now) {
      if (this.#windows.size >= MAX_SUBJECTS) this.#windows.clear();
      window = { used: 0, endsAt: now + rate.windowMs };
      this.#windows.set(subject, window);
    }
    // The clock may have been set back.
    window.endsAt = Math.min(window.endsAt, now + rate.windowMs);
    const rateStatus = {
      ...rate,
      remaining: Math.max(0, rate.limit - window.used - 1),
      resetMs: window.endsAt - now,
    };
    if (window.used >= rate.limit) throw rateLimited(rateStatus, cause);
    window.used++;
    return rateStatus;
  }
}
