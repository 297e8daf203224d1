import { createInflateRaw, type InflateRaw } from 'node:zlib';
import type { ScanBudget } from './scan-budget.ts';

/**
 * Takes one file's bytes in order. Sinks nest as archives do: a gzip sink writes to a sink for its content,
 * which writes to a tar sink, and so on. One that meets bytes it cannot read notes the gap and ignores
 * the rest.
 */
export interface Sink {
  /** The chunk's memory is reused once this resolves. */
  write(chunk: Buffer): Promise<void>;
  end(): Promise<void>;
  /** Frees what it holds. Its maker always calls this, whether or not it ended. */
  close(): void;
}

/** Makes the sink for a file inside an archive. */
export type OpenEntry = (name: string) => Sink;

const OUTPUT_BYTES = 64 * 1024;
/** Starting a stream takes about as long as unpacking this much. */
const START_COST = 32 * 1024;

/** Unpacks one deflate stream into a sink, no faster than the sink takes it and no further than the budget. */
export class Inflater {
  unpackedBytes = 0;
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
        this.unpackedBytes += unpacked.length;
        this.#budget.spend(unpacked.length);
        await this.#output.write(unpacked);
      } else if (this.#stream.errored) {
        this.#budget.noteGap('damaged');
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
