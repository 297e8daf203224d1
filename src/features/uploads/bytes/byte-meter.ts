import { type ContentSample, SAMPLE_BYTES } from '../../../platform/content-check/content-sample.ts';

/** Counts a file's bytes as they pass, and keeps both its ends for the content check. */
export class ByteMeter {
  size = 0;
  readonly #head: Buffer[] = [];
  readonly #tail: Buffer[] = [];
  #tailBytes = 0;

  add(chunk: Buffer): void {
    if (this.size < SAMPLE_BYTES) keep(this.#head, chunk);
    this.size += chunk.length;
    keep(this.#tail, chunk);
    this.#tailBytes += chunk.length;
    while (this.#tailBytes - (this.#tail[0]?.length ?? 0) >= SAMPLE_BYTES) {
      this.#tailBytes -= this.#tail.shift()?.length ?? 0;
    }
  }

  async *measure(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of source) {
      this.add(chunk);
      yield chunk;
    }
  }

  get sample(): ContentSample {
    const head = joined(this.#head).subarray(0, SAMPLE_BYTES);
    const tail = this.size <= SAMPLE_BYTES ? head : joined(this.#tail).subarray(-SAMPLE_BYTES);
    return { head, tail, size: this.size };
  }
}

const SMALL_CHUNK = 1024;

/** Small chunks are merged, so that a body sent a byte at a time does not cost an object a byte. */
function keep(chunks: Buffer[], chunk: Buffer): void {
  const last = chunks.at(-1);
  if (last !== undefined && last.length + chunk.length < SMALL_CHUNK)
    chunks[chunks.length - 1] = Buffer.concat([last, chunk]);
  else chunks.push(chunk);
}

function joined(chunks: Buffer[]): Buffer {
  return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
}
