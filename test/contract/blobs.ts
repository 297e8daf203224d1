import { createHash, randomBytes, randomUUID } from 'node:crypto';

export const MIB = 1024 * 1024;

export const newKey = () => `2026-01-02/03/${randomUUID()}`;

/** Random bytes with a period that no part or chunk size divides, which are quick to make. */
export const bytesOf = (size: number) => Buffer.alloc(size, randomBytes(100_003));

export async function* inChunks(bytes: Buffer, size = 65_521) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

export async function digestOf(source: AsyncIterable<Buffer> | Buffer[]) {
  const hash = createHash('sha256');
  for await (const chunk of source) hash.update(chunk);
  return hash.digest('hex');
}

export async function keysIn(store) {
  const keys: string[] = [];
  for await (const { key } of store.list()) keys.push(key);
  return keys.sort();
}
