import type { IHasher } from 'hash-wasm';
import type { BlobStore } from '../../../platform/blobs/blob-store.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import { BodyCutError } from '../../../platform/http/request-bytes.ts';

/** A segment ends at whichever comes first, which bounds what a crash or a take-over can cost the sender. */
const MAX_SEGMENT_BYTES = 64 * 1024 * 1024;
const MAX_SEGMENT_MS = 10_000;
/** Silence this long ends a segment too, so that what came before a stall is safe when the sender reconnects. */
const STALL_MS = 750;

/** Cuts one request body into stretches, each of which is stored by itself. A cut connection just ends it. */
export class Segmenter {
  readonly #source: AsyncIterator<Buffer>;
  #next: Promise<Buffer | undefined> | undefined;

  constructor(source: AsyncIterable<Buffer>) {
    this.#source = source[Symbol.asyncIterator]();
  }

  /** Waits for more bytes, and resolves to false if the body has ended instead. */
  async hasMore(): Promise<boolean> {
    return (await this.#peek()) !== undefined;
  }

  async *segment(): AsyncGenerator<Buffer> {
    const endsAt = performance.now() + MAX_SEGMENT_MS;
    let onStall = (): void => {};
    const stall = setTimeout(() => onStall(), STALL_MS);
    try {
      for (let bytes = 0; bytes < MAX_SEGMENT_BYTES && performance.now() < endsAt; ) {
        stall.refresh();
        const chunk = await new Promise<Buffer | undefined>((resolve, reject) => {
          onStall = () => resolve(undefined);
          this.#peek().then(resolve, reject);
        });
        if (chunk === undefined) return;
        this.#next = undefined;
        bytes += chunk.length;
        yield chunk;
      }
    } finally {
      clearTimeout(stall);
    }
  }

  /** Lets go of the request, so that the rest of a refused body can be drained. */
  release(): void {
    this.#source.return?.().catch(() => {});
  }

  #peek(): Promise<Buffer | undefined> {
    this.#next ??= this.#source.next().then(
      (result): Buffer | undefined => result.value,
      (error: unknown) => {
        if (!(error instanceof BodyCutError)) throw error;
        return undefined;
      },
    );
    return this.#next;
  }
}

/** Shared, since each use of it loads a state first and does not wait. */
let hasher: IHasher | undefined;

/**
 * The SHA-256 of a resumable upload so far, so that its last PATCH can refuse a wrong file without reading the parts
 * back. Node's own hashes are faster, but cannot be saved between requests, so this serves only a declared `sha256`.
 */
export class RunningHash {
  readonly #hasher: IHasher;
  #state: Uint8Array;

  private constructor(hasher: IHasher, state: Uint8Array) {
    this.#hasher = hasher;
    this.#state = state;
  }

  /** Undefined also if the parts so far have no state that this version can load. Processing checks those. */
  static async of(
    blobs: BlobStore,
    { expected_sha256, resumable_offset, resumable_hash }: SessionRow,
  ): Promise<RunningHash | undefined> {
    if (expected_sha256 === null) return undefined;
    hasher ??= await (await import('hash-wasm')).default.createSHA256();
    try {
      const saved = Buffer.from(resumable_hash ?? '', 'base64');
      if (resumable_offset === 0) hasher.init();
      else hasher.load((await blobs.unseal?.(saved)) ?? saved);
    } catch {
      return undefined;
    }
    return new RunningHash(hasher, hasher.save());
  }

  async *watch(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of source) {
      this.#state = this.#hasher.load(this.#state).update(chunk).save();
      yield chunk;
    }
  }

  /** The state holds the last bytes that were hashed, so it is encrypted if the file is. */
  async save(blobs: BlobStore): Promise<string> {
    const state = Buffer.from(this.#state);
    return ((await blobs.seal?.(state)) ?? state).toString('base64');
  }

  get sha256(): string {
    return this.#hasher.load(this.#state).digest('hex');
  }
}
