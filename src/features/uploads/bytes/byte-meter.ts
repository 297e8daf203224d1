import { type ContentSample, SAMPLE_BYTES } from '../../../platform/content-check/content-sample.ts';
import { Batch } from '../../../platform/spool/batch.ts';

/** Counts a file's bytes as they pass, and keeps both its ends for the content check. */
export class ByteMeter {
  size = 0;
  readonly #head = new Batch();
  readonly #tail = new Batch();
  readonly #tailStart: number;

  /** Given the file's size, it holds nothing from the middle, and has a sample only once that size is reached. */
  constructor(expectedSize = 0) {
    this.#tailStart = expectedSize - SAMPLE_BYTES;
  }

  add(chunk: Buffer): void {
    if (this.size < SAMPLE_BYTES) this.#head.add(chunk);
    this.size += chunk.length;
    if (this.size <= this.#tailStart) return;
    this.#tail.add(chunk);
    if (this.#tail.bytes > SAMPLE_BYTES) this.#tail.take(this.#tail.bytes - SAMPLE_BYTES);
  }

  async *measure(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of source) {
      this.add(chunk);
      yield chunk;
    }
  }

  get sample(): ContentSample {
    const head = joined(this.#head).subarray(0, SAMPLE_BYTES);
    return { head, tail: this.size <= SAMPLE_BYTES ? head : joined(this.#tail), size: this.size };
  }
}

function joined({ chunks }: Batch): Buffer {
  return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
}
