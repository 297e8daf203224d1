import { createHash } from 'node:crypto';
import { Worker } from 'node:worker_threads';
import { UnavailableError } from '../failures.ts';
import { builtFile } from '../package-root.ts';
import type { Digested, HashRequest } from './hash-thread.ts';

export type { Digested };

class HashThread {
  isAlive = true;
  readonly #worker = new Worker(builtFile('server/hash-thread.js'), {
    resourceLimits: { maxYoungGenerationSizeMb: 1 },
  });
  readonly #unanswered: { resolve(answer: Digested): void; reject(error: Error): void }[] = [];

  constructor() {
    let cause: unknown;
    this.#worker.on('message', (answer: Digested) => this.#unanswered.shift()?.resolve(answer));
    this.#worker.on('error', (error) => {
      cause = error;
    });
    this.#worker.on('exit', () => {
      this.isAlive = false;
      for (const { reject } of this.#unanswered.splice(0)) reject(stopped(cause));
    });
    this.#worker.unref();
  }

  /** Only the answer to a last request holds anything. */
  ask(request: HashRequest): Promise<Digested> {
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

/**
 * The SHA-256 of one file. A large file is hashed in another thread, and searched there in the same pass so that
 * the scanner need not read it all back. For a small one the trip would cost more.
 */
export class Digest {
  readonly #id = ++lastId;
  #thread: HashThread | undefined;

  /** `slab` is shared memory, which must stay as it is until this resolves. */
  async add(slab: Buffer): Promise<void> {
    if (!sharedThread?.isAlive) sharedThread = new HashThread();
    this.#thread ??= sharedThread;
    await this.#thread.ask({ id: this.#id, bytes: slab });
  }

  /** Takes the last bytes. Call it on every path, so that the thread forgets the file. */
  async finish(rest: Buffer[] = []): Promise<Digested> {
    // A copy of its own, since a view would carry the whole of its buffer across.
    if (this.#thread)
      return this.#thread.ask({ id: this.#id, bytes: new Uint8Array(Buffer.concat(rest)), isLast: true });
    const hash = createHash('sha256');
    for (const chunk of rest) hash.update(chunk);
    return { sha256: hash.digest('hex'), lacksSignature: false };
  }
}
