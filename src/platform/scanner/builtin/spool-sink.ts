import { randomUUID } from 'node:crypto';
import { closeSync, openSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { borrowBuffer, CHUNK_BYTES, returnBuffer } from './buffer-pool.ts';
import { type ByteSource, fileSource, memorySource } from './byte-source.ts';
import type { ScanBudget } from './scan-budget.ts';
import type { Sink } from './sink.ts';

/** Without a name, the file goes when it is closed or the process dies. */
function openNamelessFile(): number {
  const path = join(tmpdir(), `stowage-scan-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}

/** Keeps an inner ZIP until it is whole, since a ZIP is read from its end: in memory if small, else on disk. */
export class SpoolSink implements Sink {
  readonly #onWhole: (source: ByteSource) => Promise<void>;
  readonly #budget: ScanBudget;
  readonly #memory = borrowBuffer();
  #descriptor: number | undefined;
  #size = 0;

  constructor(onWhole: (source: ByteSource) => Promise<void>, budget: ScanBudget) {
    this.#onWhole = onWhole;
    this.#budget = budget;
  }

  async write(chunk: Buffer): Promise<void> {
    if (this.#budget.isSpent) return;
    this.#budget.spend(chunk.length);
    if (this.#descriptor === undefined && this.#size + chunk.length > CHUNK_BYTES) {
      this.#descriptor = openNamelessFile();
      writeFileSync(this.#descriptor, this.#memory.subarray(0, this.#size));
    }
    if (this.#descriptor === undefined) chunk.copy(this.#memory, this.#size);
    else writeFileSync(this.#descriptor, chunk);
    this.#size += chunk.length;
  }

  end(): Promise<void> {
    return this.#onWhole(
      this.#descriptor === undefined
        ? memorySource(this.#memory.subarray(0, this.#size))
        : fileSource(this.#descriptor, this.#size),
    );
  }

  close(): void {
    returnBuffer(this.#memory);
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
  }
}
