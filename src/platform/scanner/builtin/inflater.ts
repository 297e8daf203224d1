import { createInflateRaw, type InflateRaw } from 'node:zlib';
import type { ScanBudget } from './scan-budget.ts';
import type { Sink } from './sink.ts';

const OUTPUT_BYTES = 64 * 1024;
/** Starting a stream takes about as long as unpacking this much. */
const START_COST = 32 * 1024;

/** Unpacks one deflate stream into a sink, no faster than the sink takes it and no further than the budget. */
export class Inflater {
  readonly #stream: InflateRaw = createInflateRaw({ chunkSize: OUTPUT_BYTES });
  readonly #output: Sink;
  readonly #budget: ScanBudget;
  #fed = 0;
  #wake = (): void => {};

  constructor(output: Sink, budget: ScanBudget) {
    this.#output = output;
    this.#budget = budget;
    budget.spend(START_COST);
    // Damaged data destroys the stream, which is how `write` learns of it.
    for (const event of ['readable', 'error', 'close']) this.#stream.on(event, () => this.#wake());
  }

  /**
   * Resolves to the part of the chunk that lies after the stream's end, which is empty while the stream
   * goes on; or to undefined when nothing more can be unpacked.
   */
  async write(chunk: Buffer): Promise<Buffer | undefined> {
    let isConsumed = false;
    this.#fed += chunk.length;
    this.#stream.write(chunk, () => {
      isConsumed = true;
      this.#wake();
    });

    while (!this.#budget.isSpent) {
      const unpacked: Buffer | null = this.#stream.read();
      if (unpacked) {
        this.#budget.spend(unpacked.length);
        await this.#output.write(unpacked);
      } else if (this.#stream.errored) {
        return undefined;
      } else if (isConsumed || this.#stream.destroyed) {
        return chunk.subarray(chunk.length - (this.#fed - this.#stream.bytesWritten));
      } else {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
      await this.#budget.pause();
    }
    return undefined;
  }

  close(): void {
    this.#stream.destroy();
  }
}
