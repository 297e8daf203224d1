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
