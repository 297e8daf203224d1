import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { S3Client, S3ServiceException } from '@aws-sdk/client-s3';
import { state as sdkState } from '@aws-sdk/core/client';
import type { S3Settings } from '../../../config/settings.ts';
import { SECOND } from '../../clock.ts';
import { errorMessage, UnavailableError } from '../../failures.ts';

export const IDLE_LIMIT_MS = 30 * SECOND;
const MAX_ATTEMPTS = 3;

// The SDK warns that its later releases need Node 22. We bundle this one, so the operator has nothing to do.
sdkState.warningEmitted = true;

export interface Attempt {
  abortSignal: AbortSignal;
  /** Restarts the idle limit. */
  progress(): void;
  /** Ends the request with an error that is not the store's. */
  fail(error: unknown): void;
}

/** The SDK's client, with our own limits and retries: it cannot retry a streamed body. */
export class Bucket {
  readonly name: string;
  readonly client: S3Client;

  constructor({ bucket, endpoint, region, credentials }: S3Settings) {
    // No cap on sockets, or slow downloads would hold them all and stall every other request.
    const agent = { keepAlive: true, maxFreeSockets: 64, timeout: 10 * SECOND };
    const ignore = (): void => {};
    this.name = bucket;
    this.client = new S3Client({
      endpoint,
      region: region ?? 'us-east-1',
      credentials: credentials && { ...credentials },
      forcePathStyle: endpoint !== undefined,
      // Many compatible stores refuse the checksum headers that the SDK otherwise adds.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      expectContinueHeader: false,
      maxAttempts: 1,
      logger: { debug: ignore, info: ignore, warn: ignore, error: ignore },
      requestHandler: {
        httpAgent: new HttpAgent(agent),
        httpsAgent: new HttpsAgent(agent),
        connectionTimeout: 5 * SECOND,
        // The SDK's idle limit would also cut a download whose reader has merely paused.
        socketTimeout: 0,
      },
    });
  }

  /** Whatever the store refuses becomes an `UnavailableError`: see `refusalOf`. */
  async request<Result>(
    send: (attempt: Attempt) => Promise<Result>,
    idleLimitMs = IDLE_LIMIT_MS,
  ): Promise<Result> {
    for (let attempts = 1; ; attempts++) {
      const controller = new AbortController();
      const fail = (error: unknown): void => controller.abort(error);
      const timer = setTimeout(() => fail(storeUnavailable(new Error('it stopped answering'))), idleLimitMs);
      try {
        return await send({ abortSignal: controller.signal, progress: () => timer.refresh(), fail });
      } catch (error) {
        controller.signal.throwIfAborted();
        // A refusal can come before the whole body has gone, which would leave the socket in use.
        controller.abort();
        if (attempts === MAX_ATTEMPTS || !isPassing(error)) throw storeUnavailable(error);
      } finally {
        clearTimeout(timer);
      }
      await sleep(Math.random() * 100 * attempts);
    }
  }
}

export function storeUnavailable(cause: unknown): UnavailableError {
  const code =
    cause instanceof S3ServiceException ? `${cause.name}, HTTP ${cause.$metadata.httpStatusCode}: ` : '';
  return new UnavailableError(`The S3 store is unavailable: ${code}${errorMessage(cause)}`, { cause });
}

/** The store's name for what `request` threw, such as `NoSuchKey`. */
export function refusalOf(error: unknown): string | undefined {
  return error instanceof UnavailableError && error.cause instanceof Error ? error.cause.name : undefined;
}

function isPassing(error: unknown): boolean {
  const { name, $metadata } = error as Partial<S3ServiceException>;
  const status = $metadata?.httpStatusCode;
  // S3 can report a failure in the body of a 200. The SDK corrects its clock after a skew error.
  if (status === undefined || status === 200 || status === 429 || status >= 500) return true;
  return name === 'RequestTimeout' || name === 'RequestTimeTooSkewed';
}
