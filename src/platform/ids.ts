import { createHash, randomUUID } from 'node:crypto';

/**
 * A version 7 UUID: the time, then 74 random bits. Ids made together sit together in an index, which keeps
 * inserts as quick with a million rows as with none.
 */
export function newId(): string {
  const time = Date.now().toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}

export function sha256Hex(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
