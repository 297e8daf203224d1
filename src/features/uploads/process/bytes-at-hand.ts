/**
 * On S3, or under encryption, a copy of a file costs more than all else in its processing. Two things spare it: a small
 * file is usually processed by the process that has just held it, and of most large ones the built-in scanner reads
 * only the ends.
 */
import QuickLru from 'quick-lru';
import { type BlobStore, readRange, type SizedBlob } from '../../../platform/blobs/blob-store.ts';
import { SECOND } from '../../../platform/clock.ts';
import type { ContentSample } from '../../../platform/content-check/index.ts';
import type { FileEnds } from '../../../platform/scanner/scanner.ts';
import type { Services } from '../../../platform/services.ts';

/** The scanner's first read, and the farthest that a ZIP's directory can lie from the end, with room to spare. */
const HEAD_BYTES = 256 * 1024;
const TAIL_BYTES = 128 * 1024;

/** It holds up to twice its `maxSize`, of at most 128 KiB each. */
const justStored = new QuickLru<string, Buffer>({ maxSize: 64, maxAge: 2 * SECOND });

/** Keeps a file for a moment, if its sample is the whole of it. */
export function keepAtHand(
  { blobs, scanners }: Services,
  key: string,
  { head, tail, size }: ContentSample,
): void {
  if (blobs.plainPath || scanners.length === 0 || head.length + tail.length < size) return;
  const rest = tail.subarray(tail.length - (size - head.length));
  justStored.set(key, rest.length > 0 ? Buffer.concat([head, rest]) : head);
}

export function takeFromHand(key: string): Buffer | undefined {
  const bytes = justStored.get(key);
  justStored.delete(key);
  return bytes;
}

/** Nothing for a file that has no middle to leave out. */
export async function readEnds(blobs: BlobStore, blob: SizedBlob): Promise<FileEnds | undefined> {
  if (blob.size <= HEAD_BYTES + TAIL_BYTES) return undefined;
  const [head, tail] = await Promise.all([
    readRange(blobs, blob, { start: 0, end: HEAD_BYTES - 1 }),
    readRange(blobs, blob, { start: blob.size - TAIL_BYTES, end: blob.size - 1 }),
  ]);
  return { head, tail };
}
