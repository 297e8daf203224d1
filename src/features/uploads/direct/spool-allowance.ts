import { ApiError } from '../../../contract/errors.ts';
import type { Limits } from '../../../contract/plans.ts';

/** Eight full forms at once, or many more ordinary ones. */
const FILES_WORTH = 80;
const AT_LEAST_BYTES = 64 * 1024 * 1024;

export interface SpoolShare {
  /** Throws `RATE_LIMITED` if the key would hold too much. */
  take(bytes: number): void;
  release(): void;
}

/** Direct uploads are on disk before any limit has admitted them, so each key may hold only so much there. */
export class SpoolAllowance {
  readonly #held = new Map<string, number>();

  share(apiKeyId: string, limits: Limits): SpoolShare {
    const allowed = Math.max(AT_LEAST_BYTES, FILES_WORTH * limits.maxFileSize);
    let mine = 0;
    return {
      take: (bytes) => {
        const held = (this.#held.get(apiKeyId) ?? 0) + bytes;
        if (held > allowed) {
          const message = 'This API key has too many direct uploads under way. Send fewer at once.';
          throw new ApiError('RATE_LIMITED', message, { retryAfterSeconds: 5 });
        }
        this.#held.set(apiKeyId, held);
        mine += bytes;
      },
      release: () => {
        const held = (this.#held.get(apiKeyId) ?? 0) - mine;
        if (held > 0) this.#held.set(apiKeyId, held);
        else this.#held.delete(apiKeyId);
      },
    };
  }
}
