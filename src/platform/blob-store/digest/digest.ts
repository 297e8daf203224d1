import { createHash } from 'node:crypto';
import { Worker } from 'node:worker_threads';
import { UnavailableError } from '../../failures.ts';
import { builtFile } from '../../package-root.ts';
import type { HashRequest } from './hash-thread.ts';

class HashThread {
  isAlive = true;
  readonly #worker = new Worker(builtFile('server/hash-thread.js'), {
    resourceLimits: { maxYoungGenerationSizeMb: 1 },
  });
  readonly #unanswered: { resolve(answer: string): void; reject(error: Error): void }[] = [];

  constructor() {
    let cause: unknown;
    this.#worker.on('message', (answer: string) => this.#unanswered.shift()?.resolve(answer));
    this.#worker.on('error', (error) => {
      cause = error;
    });
    this.#worker.on('exit', () => {
      this.isAlive = false;
      for (const { reject } of this.#unanswered.splice(0)) reject(stopped(cause));
    });
    this.#worker.unref();
  }

  ask(request: HashRequest): Promise<string> {
    if (!this.isAlive) return Promise.reject(stopped());
    return new Promise((resolve, reject) => {
      this.#unanswered.push({ resolve, reject });
      this.#worker.postMessage(request);
    });
  }
}

function stopped(cause?: unknown): UnavailableError {
  return new UnavailableError('The thread that hashes uploads has stopped.', { cause });
}

let sharedThread: HashThread | undefined;
let lastId = 0;

/** The SHA-256 of one file. A large file is hashed in another thread; for a small one the trip would cost more. */
export class Digest {
  readonly #id = ++lastId;
  #thread: HashThread | undefined;

  /** `slab` is shared memory, which must stay as it is until this resolves. */
  async add(slab: Buffer): Promise<void> {
    if (!sharedThread?.isAlive) sharedThread = new HashThread();
    this.#thread ??= sharedThread;
    await this.#thread.ask({ id: this.#id, bytes: slab });
  }

  /** Takes the last bytes, and gives the digest in hex. Call it on every path, so that the thread forgets the file. */
  async finish(rest: Buffer[] = []): Promise<string> {
    // A copy of its own, since a view would carry the whole of its buffer across.
    if (this.#thread)
      return this.#thread.ask({ id: this.#id, bytes: new Uint8Array(Buffer.concat(rest)), isLast: true });
    const hash = createHash('sha256');
    for (const chunk of rest) hash.update(chunk);
    return hash.digest('hex');
  }
}
