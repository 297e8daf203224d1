/** Chunks that have arrived and are not yet on their way to the disk. */
export class Batch {
  readonly chunks: Buffer[] = [];
  bytes = 0;

  add(chunk: Buffer): void {
    if (chunk.length === 0) return;
    const last = this.chunks.at(-1);
    // Merged, so that a body sent a byte at a time does not cost an object a byte.
    if (last && last.length + chunk.length < 1024)
      this.chunks[this.chunks.length - 1] = Buffer.concat([last, chunk]);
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
}
