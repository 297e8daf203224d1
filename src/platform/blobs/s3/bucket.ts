import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { HeadObjectCommand, S3Client, S3ServiceException } from '@aws-sdk/client-s3';
import { state as sdkState } from '@aws-sdk/core/client';
import { loadConfig, NODE_REGION_CONFIG_FILE_OPTIONS, NODE_REGION_CONFIG_OPTIONS } from '@smithy/core/config';
import type { S3Settings } from '../../../config/settings.ts';
import { SECOND } from '../../clock.ts';
import { errorCode, UnavailableError } from '../../failures.ts';
import type { BlobInfo } from '../blob-store.ts';

/** A request that is silent for this long is sent again. Each repeat gets half of it more. */
export const IDLE_LIMIT_MS = 10 * SECOND;
/** For a store that is silent or cannot be reached. */
export const MAX_ATTEMPTS = 3;
/** How long to keep trying a store that is there, but busy. */
const PATIENCE_MS = 30 * SECOND;
const LONGEST_PAUSE_MS = 2 * SECOND;

// The SDK warns that its later releases need Node 22. We bundle this one, so the operator has nothing to do.
sdkState.warningEmitted = true;

export interface Attempt {
  abortSignal: AbortSignal;
  isRepeat: boolean;
  /** Restarts the idle limit. */
  progress(): void;
  /** Ends the request with an error that is not the store's. */
  fail(error: unknown): void;
}

interface RequestOptions {
  idleLimitMs?: number;
  /** Waits neither for a busy store nor, a second time, for a silent one. */
  inAHurry?: boolean;
}

/** Why an attempt failed, which decides how often it is repeated. */
type Trouble = 'busy' | 'silent' | 'unreachable' | 'corrected' | 'refused';

/** The SDK's client, with our own limits and retries: it cannot retry a streamed body. */
export class Bucket {
  readonly name: string;
  readonly client: S3Client;
  /** Object Lock demands this checksum. It costs a pass over the bytes, so other buckets go without. */
  wantsMd5 = false;
  #region: string | undefined;
  #isClosed = false;

  constructor({ bucket, endpoint, region, credentials }: S3Settings) {
    // No cap on sockets, or slow downloads would hold them all and stall every other request.
    const agent = { keepAlive: true, maxFreeSockets: 64, timeout: 10 * SECOND };
    const ignore = (): void => {};
    // The SDK's own default would ask the instance's metadata service, and fail anywhere but on EC2.
    const profileRegion = loadConfig(
      { ...NODE_REGION_CONFIG_OPTIONS, default: 'us-east-1' },
      NODE_REGION_CONFIG_FILE_OPTIONS,
    );
    this.name = bucket;
    this.#region = region;
    this.client = new S3Client({
      endpoint,
      region: async () => this.#region ?? profileRegion(),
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

  /** `send` must be safe to repeat. Whatever the store refuses becomes an `UnavailableError`: see `refusalOf`. */
  async request<Result>(
    send: (attempt: Attempt) => Promise<Result>,
    { idleLimitMs = IDLE_LIMIT_MS, inAHurry = false }: RequestOptions = {},
  ): Promise<Result> {
    const counts: Record<Trouble, number> = { busy: 0, silent: 0, unreachable: 0, corrected: 0, refused: 0 };
    let busyMs = 0;
    for (let repeats = 0; ; repeats++) {
      const [controller, began] = [new AbortController(), performance.now()];
      const silence = new Error('it stopped answering');
      const timer = setTimeout(() => controller.abort(silence), idleLimitMs * (1 + counts.silent / 2));
      const pauseMs = Math.min(100 * 2 ** repeats, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
      try {
        return await send({
          abortSignal: controller.signal,
          isRepeat: repeats > 0,
          progress: () => timer.refresh(),
          fail: (error) => controller.abort(error),
        });
      } catch (error) {
        const isSilent = controller.signal.reason === silence;
        if (!isSilent) controller.signal.throwIfAborted();
        // A refusal can come before the whole body has gone, which would leave the socket in use.
        controller.abort();
        const trouble = isSilent ? 'silent' : this.#learnFrom(error) ? 'corrected' : troubleOf(error);
        counts[trouble]++;
        if (trouble === 'busy') busyMs += performance.now() - began + pauseMs;
        const mayRepeat =
          trouble === 'busy' && !inAHurry
            ? busyMs < PATIENCE_MS
            : trouble !== 'refused' && !(isSilent && inAHurry) && counts[trouble] < MAX_ATTEMPTS;
        if (!mayRepeat || this.#isClosed) throw storeUnavailable(isSilent ? silence : error);
      } finally {
        clearTimeout(timer);
      }
      await sleep(pauseMs);
    }
  }

  /** Undefined for a missing blob, and for a missing bucket too. */
  async head(key: string): Promise<BlobInfo | undefined> {
    const command = new HeadObjectCommand({ Bucket: this.name, Key: key });
    try {
      const { ContentLength, LastModified } = await this.request((attempt) =>
        this.client.send(command, attempt),
      );
      return { key, size: ContentLength ?? 0, modifiedAt: LastModified?.getTime() ?? 0 };
    } catch (error) {
      if (refusalOf(error) !== 'NotFound') throw error;
      return undefined;
    }
  }

  close(): void {
    this.#isClosed = true;
    this.client.destroy();
  }

  /** True if the refusal says how to ask instead. */
  #learnFrom(error: unknown): boolean {
    if (!(error instanceof S3ServiceException)) return false;
    const status = error.$metadata.httpStatusCode ?? 0;
    if (status === 400 && /content-?md5/i.test(`${error.name} ${error.message}`)) {
      this.wantsMd5 = true;
      return true;
    }
    const isMisdirected = status === 301 || status === 307 || error.name === 'AuthorizationHeaderMalformed';
    const region = error.$response?.headers['x-amz-bucket-region'] ?? (error as { Region?: string }).Region;
    // The answer to a HEAD has no body, and so no name.
    if (
      region &&
      /^[\w-]+$/.test(region) &&
      (isMisdirected || (status === 400 && error.name === 'Unknown'))
    ) {
      this.#region = region;
      return true;
    }
    // The SDK has corrected its clock.
    return error.name === 'RequestTimeTooSkewed';
  }
}

function troubleOf(error: unknown): Trouble {
  const { name, $metadata } = error as Partial<S3ServiceException>;
  const status = $metadata?.httpStatusCode;
  if (/^(ECONNRESET|EPIPE)$/.test(errorCode(error) ?? '')) return 'busy';
  if (status === undefined) return 'unreachable';
  // S3 can report a failure in the body of a 200. Not among these are 501, never supported, and 507, full.
  const isBusy = [200, 408, 429, 500, 502, 503, 504].includes(status);
  return isBusy || name === 'RequestTimeout' || name === 'OperationAborted' ? 'busy' : 'refused';
}

export function storeUnavailable(cause: unknown): UnavailableError {
  if (cause instanceof S3ServiceException)
    cause.message = `${cause.name}, HTTP ${cause.$metadata.httpStatusCode}: ${cause.message}`;
  return new UnavailableError('The S3 store is unavailable.', { cause });
}

/** The store's name for what `request` threw, such as `NoSuchKey`. */
export function refusalOf(error: unknown): string | undefined {
  return error instanceof UnavailableError && error.cause instanceof Error ? error.cause.name : undefined;
}
