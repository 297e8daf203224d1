import { createHash } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { startWorker } from '../descriptors.ts';
import { UnavailableError } from '../failures.ts';
import { builtFile } from '../package-root.ts';
import type { HashAnswer, HashRequest } from './hash-thread.ts';

/** A thread takes about 10 MiB, so it ends after this long without work. */
const IDLE_MS = { spare: 2000, last: 20_000 };

const threads = new Set<HashThread>();
let lastId = 0;

class HashThread {
  /** How many files it is hashing. */
  files = 0;
  readonly #worker = startWorker(builtFile('server/hash-thread.js'), {
    resourceLimits: { maxYoungGenerationSizeMb: 1 },
  });
  readonly #unanswered: { resolve(answer: HashAnswer): void; reject(error: Error): void }[] = [];

  readonly #idle = [
    setTimeout(() => threads.size > 1 && this.#endIfIdle(), IDLE_MS.spare).unref(),
    setTimeout(() => this.#endIfIdle(), IDLE_MS.last).unref(),
  ];

  constructor() {
    let cause: unknown;
    this.#worker.on('message', (answer: HashAnswer) => {
      if (answer) for (const timer of this.#idle) timer.refresh();
      this.#unanswered.shift()?.resolve(answer);
      if (this.#unanswered.length === 0) this.#worker.unref();
    });
    this.#worker.on('error', (error) => {
      cause = error;
    });
    this.#worker.on('exit', () => {
      threads.delete(this);
      for (const { reject } of this.#unanswered.splice(0)) reject(stopped(cause));
    });
    this.#worker.unref();
    threads.add(this);
  }

  ask(request: HashRequest): Promise<HashAnswer> {
    if (!threads.has(this)) return Promise.reject(stopped());
    return new Promise((resolve, reject) => {
      // Or a process that waits for nothing else would simply end.
      this.#worker.ref();
      this.#unanswered.push({ resolve, reject });
      this.#worker.postMessage(request);
    });
  }

  #endIfIdle(): void {
    if (this.files > 0 || this.#unanswered.length > 0) return;
    threads.delete(this);
    void this.#worker.terminate();
  }
}

function stopped(cause?: unknown): UnavailableError {
  return new UnavailableError('A thread that hashes uploads has stopped.', { cause });
}

/** Threads start only when those that run are all in use, up to one for each core. */
function leastBusyThread(): HashThread {
  const [best] = [...threads].sort((one, other) => one.files - other.files);
  const thread =
    best && (best.files === 0 || threads.size >= availableParallelism()) ? best : new HashThread();
  thread.files++;
  return thread;
}

/**
 * The SHA-256 of one file. A large file is hashed in another thread, which also looks for `pattern` while it has the
 * bytes at hand. A small one is hashed here, since the trip would cost more, and is not searched.
 */
export class Digest {
  /** Both are set by `finish`. */
  sha256 = '';
  lacksPattern = false;
  readonly #request: Pick<HashRequest, 'id' | 'pattern'>;
  #thread: HashThread | undefined;

  constructor(pattern: string) {
    this.#request = { id: ++lastId, pattern };
  }

  /** `slab` is shared memory, which must stay as it is until this resolves. */
  async add(slab: Buffer): Promise<void> {
    this.#thread ??= leastBusyThread();
    await this.#thread.ask({ ...this.#request, bytes: slab });
  }

  /** Takes the last bytes. Call it on every path, so that the thread forgets the file. */
  async finish(rest: Buffer[]): Promise<void> {
    if (this.#thread) {
      this.#thread.files--;
      // A copy of its own, since a view would carry the whole of its buffer across.
      const bytes = new Uint8Array(Buffer.concat(rest));
      Object.assign(this, await this.#thread.ask({ ...this.#request, bytes, isLast: true }));
    } else {
      this.sha256 = rest.reduce((hash, chunk) => hash.update(chunk), createHash('sha256')).digest('hex');
    }
  }
}
