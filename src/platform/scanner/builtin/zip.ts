import { randomUUID } from 'node:crypto';
import { closeSync, openSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import {
  type ByteSource,
  borrowBuffer,
  CHUNK_BYTES,
  chunksOf,
  fileSource,
  memorySource,
  returnBuffer,
} from './byte-source.ts';
import type { ScanBudget } from './scan-budget.ts';
import { Inflater, type OpenEntry, type Sink } from './unpacking.ts';
import { contentOffset, type ZipEntry, zipEntries } from './zip-directory.ts';

const METHOD = { stored: 0, deflate: 8, deflate64: 9, bzip2: 12 };
const SMALL_ENTRY_BYTES = 32 * 1024;

/** Hands each file in a ZIP to a sink of its own. One that cannot be unpacked still has its name seen. */
export async function unpackZip(source: ByteSource, openEntry: OpenEntry, budget: ScanBudget): Promise<void> {
  for (const entry of zipEntries(source, () => budget.noteGap('damaged'))) {
    if (!budget.takeEntry()) return;
    await budget.pause();
    if (entry.packedSize === 0) continue;
    const sink = openEntry(entry.name);
    try {
      await unpackEntry(source, entry, sink, budget);
      await sink.end();
    } finally {
      sink.close();
    }
  }
}

async function unpackEntry(
  source: ByteSource,
  entry: ZipEntry,
  sink: Sink,
  budget: ScanBudget,
): Promise<void> {
  const { method } = entry;
  if (entry.isEncrypted) return budget.noteGap('encrypted');
  if (method === METHOD.bzip2) return budget.noteGap('compression');
  if (method === METHOD.deflate64) {
    // It differs from deflate only in its longest matches, so reading it as that is worth a try, and proves nothing.
    budget.noteGap('compression');
    return budget.ignoringDamage(() => readContent(source, entry, sink, budget));
  }
  if (method !== METHOD.stored && method !== METHOD.deflate) return budget.noteGap('format');
  return readContent(source, entry, sink, budget);
}

async function readContent(
  source: ByteSource,
  entry: ZipEntry,
  sink: Sink,
  budget: ScanBudget,
): Promise<void> {
  const start = contentOffset(source, entry);
  if (start === undefined || start + entry.packedSize > source.size) budget.noteGap('damaged');
  if (start === undefined) return;

  let inflater: Inflater | undefined;
  try {
    for (const chunk of chunksOf(source, start, entry.packedSize)) {
      if (budget.isSpent) return;
      // Reading counts as well as unpacking, because entries may overlap.
      budget.spend(chunk.length);
      if (entry.method === METHOD.stored) {
        await sink.write(chunk);
        continue;
      }
      const whole = entry.packedSize <= SMALL_ENTRY_BYTES && inflateSmall(chunk, budget);
      if (whole) return await sink.write(whole);
      inflater ??= new Inflater(sink, budget);
      if ((await inflater.write(chunk))?.length !== 0) break;
    }
    if (inflater && inflater.unpackedBytes < entry.size) budget.noteGap('damaged');
  } finally {
    inflater?.close();
  }
}

/** A document is many small parts, and one call is far cheaper than a stream for each. */
function inflateSmall(packed: Buffer, budget: ScanBudget): Buffer | undefined {
  try {
    const content = inflateRawSync(packed, { maxOutputLength: CHUNK_BYTES });
    budget.spend(content.length);
    return content;
  } catch {
    // Too large or damaged: the stream deals with both.
    budget.spend(CHUNK_BYTES);
    return undefined;
  }
}

/** Without a name, the file goes when it is closed or the process dies. */
function openNamelessFile(): number {
  const path = join(tmpdir(), `stowage-scan-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}

/** Keeps an inner ZIP until it is whole, since a ZIP is read from its end: in memory if small, else on disk. */
export class InnerZipSink implements Sink {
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
