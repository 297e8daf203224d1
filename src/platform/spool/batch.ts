const PAGE_BYTES = 4096;

/** Bytes that have arrived and must be held for now, in the chunks that they came in. */
export class Batch {
  readonly chunks: Buffer[] = [];
  bytes = 0;
  /** The last chunk that was merged from small ones. It starts a page of its own, and can grow there. */
  #merged: Buffer | undefined;

  add(chunk: Buffer): void {
    if (chunk.length === 0) return;
    const last = this.chunks.at(-1);
    // Merged, so that a body sent a byte at a time does not cost an object a byte.
    if (last && last.length + chunk.length <= PAGE_BYTES)
      this.chunks[this.chunks.length - 1] = this.#merge(last, chunk);
    else this.chunks.push(chunk);
    this.bytes += chunk.length;
  }

  /** Removes the first `length` bytes, and gives them as a list. */
  take(length: number): Buffer[] {
    const taken: Buffer[] = [];
    this.bytes -= length;
    for (let left = length; left > 0; ) {
      const chunk = this.chunks.shift() as Buffer;
      if (chunk.length > left) this.chunks.unshift(chunk.subarray(left));
      taken.push(chunk.length > left ? chunk.subarray(0, left) : chunk);
      left -= chunk.length;
    }
    return taken;
  }

  /** Not `Buffer.concat`, whose small results would each keep a larger, shared allocation alive. */
  #merge(last: Buffer, chunk: Buffer): Buffer {
    const isInPage = last === this.#merged;
    const page = isInPage ? Buffer.from(last.buffer) : Buffer.allocUnsafeSlow(PAGE_BYTES);
    if (!isInPage) last.copy(page);
    chunk.copy(page, last.length);
    this.#merged = page.subarray(0, last.length + chunk.length);
    return this.#merged;
  }
}
