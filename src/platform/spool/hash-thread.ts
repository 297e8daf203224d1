// The entry of a hashing thread. It answers every message, in order.
import { createHash, type Hash } from 'node:crypto';
import { parentPort } from 'node:worker_threads';
import { PatternSearch } from '../scanner/builtin/pattern-search.ts';

export interface HashRequest {
  /** Of the file. */
  id: number;
  bytes: Uint8Array;
  pattern: string;
  isLast?: boolean;
}

/** Undefined until the file's last bytes. */
export type HashAnswer = { sha256: string; lacksPattern: boolean } | undefined;

const files = new Map<number, { hash: Hash; search: PatternSearch; isFound: boolean }>();

parentPort?.on('message', ({ id, bytes, pattern, isLast }: HashRequest) => {
  const file = files.get(id) ?? {
    hash: createHash('sha256'),
    search: new PatternSearch(Buffer.from(pattern)),
    isFound: false,
  };
  file.hash.update(bytes);
  file.isFound ||= file.search.finds(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  if (isLast) files.delete(id);
  else files.set(id, file);
  const answer: HashAnswer = isLast
    ? { sha256: file.hash.digest('hex'), lacksPattern: !file.isFound }
    : undefined;
  parentPort?.postMessage(answer);
});
