const DIGEST_BYTES = 32;

/** SHA-256 digests, packed in order in memory that threads share, so that a million cost 32 MB once. */
export class Blocklist {
  readonly memory: SharedArrayBuffer;
  readonly size: number;
  readonly #digests: Buffer;

  constructor(memory: SharedArrayBuffer) {
    this.memory = memory;
    this.size = memory.byteLength / DIGEST_BYTES;
    this.#digests = Buffer.from(memory);
  }

  static of(hexDigests: string[]): Blocklist {
    const blocklist = new Blocklist(new SharedArrayBuffer(hexDigests.length * DIGEST_BYTES));
    const sorted = hexDigests.map((digest) => digest.toLowerCase()).sort();
    for (const [index, digest] of sorted.entries())
      blocklist.#digests.write(digest, index * DIGEST_BYTES, 'hex');
    return blocklist;
  }

  has(digest: Buffer): boolean {
    let low = 0;
    let high = this.size;
    while (low < high) {
      const middle = (low + high) >>> 1;
      const order = digest.compare(this.#digests, middle * DIGEST_BYTES, (middle + 1) * DIGEST_BYTES);
      if (order === 0) return true;
      if (order < 0) high = middle;
      else low = middle + 1;
    }
    return false;
  }
}
