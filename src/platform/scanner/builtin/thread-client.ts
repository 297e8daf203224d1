import type { Worker } from 'node:worker_threads';
import { startWorker } from '../../descriptors.ts';
import { errorMessage, UnavailableError } from '../../failures.ts';
import type { EndsTarget, ScanTarget, ScanVerdict } from '../scanner.ts';
import type { ScanRequest, ThreadMessage } from './scan-thread.ts';

/** The machine ran out of something, which is no fault of the file. */
const SHORTAGES = new Set(['ENOSPC', 'EDQUOT', 'EMFILE', 'ENFILE', 'ENOMEM']);

/** The thread crashed or hung with this scan in it, perhaps through another scan's fault. */
export class ThreadLostError extends Error {
  override name = 'ThreadLostError';
}

export interface ThreadOptions {
  url: URL;
  blocklist: SharedArrayBuffer;
  /** How long a scan may go without progress before the thread counts as hung. */
  stallMs: number;
}

interface PendingScan {
  resolve(verdict: ScanVerdict | undefined): void;
  reject(error: Error): void;
  watchdog: NodeJS.Timeout;
}

/** The main thread's end of one scanning thread, for as long as that thread lives. */
export class ThreadClient {
  /** Rejects with `UnavailableError` if the thread cannot start. */
  readonly ready: Promise<void>;
  readonly #worker: Worker;
  readonly #stallMs: number;
  readonly #pending = new Map<number, PendingScan>();
  #lastId = 0;
  #failure: Error | undefined;

  constructor({ url, blocklist, stallMs }: ThreadOptions) {
    this.#stallMs = stallMs;
    // A small young generation has zlib's output buffers collected before they pile up.
    const resourceLimits = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 256 };
    this.#worker = startWorker(url, { workerData: blocklist, resourceLimits });
    this.#worker.on('message', (message: ThreadMessage) => this.#receive(message));
    this.ready = new Promise((resolve, reject) => {
      const lose = (cause: string): void => {
        reject(new UnavailableError(`The scanning thread could not start: ${cause}`));
        this.stop(new ThreadLostError(`The scanning thread crashed: ${cause}`));
      };
      this.#worker.on('error', (error) => lose(errorMessage(error)));
      this.#worker.on('exit', (code) => lose(`it exited with code ${code}`));
      this.#worker.once('message', () => {
        // From here on only a scan's watchdog keeps the process alive.
        this.#worker.unref();
        resolve();
      });
    });
  }

  get isAlive(): boolean {
    return this.#failure === undefined;
  }

  scan(target: ScanTarget): Promise<ScanVerdict>;
  scan(target: EndsTarget): Promise<ScanVerdict | undefined>;
  async scan(target: ScanTarget | EndsTarget): Promise<ScanVerdict | undefined> {
    await this.ready;
    if (this.#failure) throw this.#failure;
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      const watchdog = setTimeout(
        () => this.stop(new ThreadLostError(`The scan made no progress for ${this.#stallMs / 1000} s`)),
        this.#stallMs,
      );
      this.#pending.set(id, { resolve, reject, watchdog });
      this.#worker.postMessage({ id, target } satisfies ScanRequest);
    });
  }

  /** Ends the thread, and with `reason` every scan in it. */
  stop(reason: Error): void {
    this.#failure ??= reason;
    for (const scan of this.#pending.values()) {
      clearTimeout(scan.watchdog);
      scan.reject(reason);
    }
    this.#pending.clear();
    // Not awaited: a thread that is stuck in a read ends only when the read does.
    void this.#worker.terminate();
  }

  #receive(message: ThreadMessage): void {
    if (message.kind === 'ready') return;
    const scan = this.#pending.get(message.id);
    if (!scan) return;
    if (message.kind === 'progress') {
      scan.watchdog.refresh();
      return;
    }
    clearTimeout(scan.watchdog);
    this.#pending.delete(message.id);
    if (message.kind === 'verdict') scan.resolve(message.verdict);
    else scan.reject(new (SHORTAGES.has(message.code ?? '') ? UnavailableError : Error)(message.message));
  }
}
