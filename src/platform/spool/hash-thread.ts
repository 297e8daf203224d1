// The entry of the hashing thread. It answers every message, in order.
import { createHash, type Hash } from 'node:crypto';
import { parentPort } from 'node:worker_threads';
import { EICAR, PatternSearch } from '../scanner/builtin/pattern-search.ts';

export interface HashRequest {
  id: number;
  bytes: Uint8Array;
  /** Answer with what was found, and forget the id. */
  isLast?: boolean;
}

export interface Digested {
  sha256: string;
  /** True only if every byte was searched for the built-in scanner's signature, and it is not there. */
  lacksSignature: boolean;
}

const files = new Map<number, { hash: Hash; search: PatternSearch; isFound: boolean }>();

parentPort?.on('message', ({ id, bytes, isLast }: HashRequest) => {
  const file = files.get(id) ?? {
    hash: createHash('sha256'),
    search: new PatternSearch(EICAR),
    isFound: false,
  };
  file.hash.update(bytes);
  file.isFound ||= file.search.finds(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  if (isLast) files.delete(id);
  else files.set(id, file);
  const answer: Digested | undefined = isLast
    ? { sha256: file.hash.digest('hex'), lacksSignature: !file.isFound }
    : undefined;
  parentPort?.postMessage(answer);
});
