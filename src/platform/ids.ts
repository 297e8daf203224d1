import { createHash } from 'node:crypto';
import { v7 } from 'uuid';

/** Ids sort in the order that they were made, so inserts land at the end of an index. They are not secrets. */
export const newId = (): string => v7();

export function sha256Hex(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
