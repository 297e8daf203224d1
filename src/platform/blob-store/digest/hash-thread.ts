// The entry of the hashing thread. It answers every message, in order.
import { createHash, type Hash } from 'node:crypto';
import { parentPort } from 'node:worker_threads';

export interface HashRequest {
  id: number;
  bytes?: Uint8Array;
  /** Answer with the digest, and forget the id. */
  isLast?: boolean;
}

const hashes = new Map<number, Hash>();

parentPort?.on('message', ({ id, bytes, isLast }: HashRequest) => {
  const hash = hashes.get(id) ?? createHash('sha256');
  if (bytes) hash.update(bytes);
  if (isLast) hashes.delete(id);
  else hashes.set(id, hash);
  parentPort?.postMessage(isLast ? hash.digest('hex') : '');
});
