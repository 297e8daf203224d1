export interface RetryNotice {
  error: Error;
  /** How long until the next try. While offline, it comes when the connection does. */
  delayMs: number;
  offline: boolean;
}

export interface RetryOptions {
  /** Failures in a row to try again after. Default 6, which spans about half a minute. */
  maxRetries?: number;
  /** The longest that one step may wait in all on `Retry-After`. Default 65 s, which outlasts a per-minute limit. */
  maxRetryAfterMs?: number;
  /** Called before each wait. Throw from it to give up. */
  onRetry?(notice: RetryNotice): void;
  signal?: AbortSignal;
}

/** Read by shape, so that a caller's own error class works too. */
type Failure = Error & { status?: number; code?: string; retryAfter?: number };

export function failureOf(error: unknown): Failure {
  return error instanceof Error ? error : new Error(String(error));
}

/** Whether the same request may succeed later. */
export function isTransient(error: unknown): boolean {
  const { status = 0, code, retryAfter } = failureOf(error);
  if (code === 'NETWORK_ERROR') return true;
  // A request whose Idempotency-Key is still running.
  if (status === 409) return retryAfter !== undefined;
  if (status === 429) return code !== 'UPLOAD_ABUSE_DETECTED';
  return [408, 423, 500, 502, 503, 504].includes(status);
}

/** Resolves after the delay, or sooner if a browser comes back online. */
export function pause(delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      globalThis.removeEventListener?.('online', wake);
      if (signal?.aborted) reject(signal.reason);
      else resolve();
    };
    const timer = setTimeout(wake, delayMs);
    signal?.addEventListener('abort', wake);
    globalThis.addEventListener?.('online', wake);
  });
}

/** Runs `attempt` until it succeeds. It may call `madeProgress` to have earlier failures forgiven. */
export async function withRetries<T>(
  attempt: (madeProgress: () => void) => Promise<T>,
  { maxRetries = 6, maxRetryAfterMs = 65_000, onRetry, signal }: RetryOptions,
  mayRetry: (error: unknown) => boolean = isTransient,
): Promise<T> {
  let failures = 0;
  let askedToWaitMs = 0;
  const madeProgress = (): void => {
    failures = 0;
    askedToWaitMs = 0;
  };
  for (;;) {
    signal?.throwIfAborted();
    try {
      return await attempt(madeProgress);
    } catch (thrown) {
      signal?.throwIfAborted();
      if (maxRetries === 0 || !mayRetry(thrown)) throw thrown;
      const error = failureOf(thrown);
      // Browsers can be wrong about being offline, so we still try now and then. Those tries are free.
      const offline = !error.status && globalThis.navigator?.onLine === false;
      let delayMs = 15_000;
      if (error.retryAfter !== undefined) {
        delayMs = Math.max(error.retryAfter * 1000, 250);
        askedToWaitMs += delayMs;
        if (askedToWaitMs > maxRetryAfterMs) throw thrown;
        delayMs += Math.random() * 250;
      } else if (!offline) {
        if (failures >= maxRetries) throw thrown;
        delayMs = Math.min(500 * 2 ** failures++, delayMs) * (0.75 + Math.random() / 2);
      }
      onRetry?.({ error, delayMs, offline });
      await pause(delayMs, signal);
    }
  }
}

/** `crypto.randomUUID` is missing on pages served over plain HTTP. */
export function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
