import { readSync } from 'node:fs';
import type { FileEnds } from '../scanner.ts';

export const CHUNK_BYTES = 256 * 1024;
const MOST_KEPT = 16;

const idle: Buffer[] = [];

/** A buffer of `CHUNK_BYTES`, with whatever it last held. Reuse spares the collector a file's worth of garbage. */
export function borrowBuffer(): Buffer {
  return idle.pop() ?? Buffer.allocUnsafeSlow(CHUNK_BYTES);
}

export function returnBuffer(buffer: Buffer): void {
  if (idle.length < MOST_KEPT) idle.push(buffer);
}

/** Bytes that can be read at any position. */
export interface ByteSource {
  size: number;
  /** Fills `into` as far as there are bytes, and gives the filled part. */
  read(into: Buffer, position: number): Buffer;
}

/** Reads block, which suits a thread of its own: the pool that async reads use belongs to uploads. */
export function fileSource(descriptor: number, size: number): ByteSource {
  return {
    size,
    read(into, position) {
      if (position < 0 || position >= size) return into.subarray(0, 0);
      const length = Math.min(into.length, size - position);
      for (let filled = 0; filled < length; ) {
        const count = readSync(descriptor, into, filled, length - filled, position + filled);
        if (count === 0) throw new Error(`The file ends before its recorded size of ${size} bytes`);
        filled += count;
      }
      return into.subarray(0, length);
    },
  };
}

export function memorySource(bytes: Buffer): ByteSource {
  return {
    size: bytes.length,
    read: (into, position) =>
      into.subarray(0, position < 0 || position >= bytes.length ? 0 : bytes.copy(into, 0, position)),
  };
}

/** A read between the ends throws, and sets `fellShort`, which holds even if the reader takes that for damage. */
export function endsSource({ head, tail }: FileEnds, size: number): ByteSource & { fellShort: boolean } {
  const tailStart = size - tail.length;
  return {
    size,
    fellShort: false,
    read(into, position) {
      if (position < 0 || position >= size) return into.subarray(0, 0);
      const end = Math.min(position + into.length, size);
      if (end <= head.length) into.set(head.subarray(position, end));
      else if (position >= tailStart) into.set(tail.subarray(position - tailStart, end - tailStart));
      else {
        this.fellShort = true;
        throw new Error('These bytes are not at hand.');
      }
      return into.subarray(0, end - position);
    },
  };
}

/** A range in pieces. Each piece's memory is reused for the next. */
export function* chunksOf(source: ByteSource, start: number, length: number): Generator<Buffer> {
  const buffer = borrowBuffer();
  const end = Math.min(start + length, source.size);
  try {
    for (let position = start; position < end; position += CHUNK_BYTES) {
      yield source.read(buffer.subarray(0, Math.min(CHUNK_BYTES, end - position)), position);
    }
  } finally {
    returnBuffer(buffer);
  }
}
