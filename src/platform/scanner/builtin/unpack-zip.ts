import { inflateRawSync } from 'node:zlib';
import { CHUNK_BYTES } from './buffer-pool.ts';
import { type ByteSource, chunksOf } from './byte-source.ts';
import { Inflater } from './inflater.ts';
import type { ScanBudget } from './scan-budget.ts';
import type { OpenEntry, Sink } from './sink.ts';
import { contentOffset, type ZipEntry, zipEntries } from './zip-directory.ts';

const STORED = 0;
/** Deflate64 differs only in its longest matches, so most small entries read as deflate. */
const DEFLATED = [8, 9];
const SMALL_ENTRY_BYTES = 32 * 1024;

/** Hands each file in a ZIP to a sink of its own. One that cannot be unpacked still has its name seen. */
export async function unpackZip(source: ByteSource, openEntry: OpenEntry, budget: ScanBudget): Promise<void> {
  for (const entry of zipEntries(source)) {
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
  if (entry.isEncrypted || !(entry.method === STORED || DEFLATED.includes(entry.method))) return;
  const start = contentOffset(source, entry);
  if (start === undefined) return;

  let inflater: Inflater | undefined;
  try {
    for (const chunk of chunksOf(source, start, entry.packedSize)) {
      if (budget.isSpent) return;
      // Reading counts as well as unpacking, because entries may overlap.
      budget.spend(chunk.length);
      if (entry.method === STORED) {
        await sink.write(chunk);
        continue;
      }
      const whole = entry.packedSize <= SMALL_ENTRY_BYTES && inflateSmall(chunk, budget);
      if (whole) return await sink.write(whole);
      inflater ??= new Inflater(sink, budget);
      if ((await inflater.write(chunk))?.length !== 0) return;
    }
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
