/**
 * Linux's `sendfile`, which Node lacks, through the optional package koffi. It hands a file's pages to a socket without
 * copying them. Wherever it sends nothing, for whatever reason, the caller reads and writes as usual.
 */
import { closeSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { promisify } from 'node:util';
import type { SendFromFile } from '../blobs/blob-store.ts';

const F_DUPFD_CLOEXEC = 1030;
/** So that one fast client does not keep a thread of the pool. */
const MOST_IN_A_CALL = 16 * 1024 * 1024;

interface SystemCalls {
  duplicate(descriptor: number): number;
  sendfile(to: number, from: number, position: [number], length: number): Promise<number>;
}

function load(): SystemCalls | false {
  try {
    const koffi: typeof import('koffi') = createRequire(import.meta.url)('koffi');
    const libc = koffi.load(null);
    const fcntl = libc.func('int fcntl(int, int, ...)');
    const sendfile = libc.func('intptr_t sendfile64(int, int, int64_t *, size_t)');
    return {
      duplicate: (descriptor) => fcntl(descriptor, F_DUPFD_CLOEXEC, 'int', 0),
      // On the thread pool, since it may wait for the disk.
      sendfile: promisify<number, number, [number], number, number>(sendfile.async),
    };
  } catch {
    return false;
  }
}

let loaded: SystemCalls | false | undefined;

/** What it gives may be called only while Node has nothing waiting to be written to the socket. */
export function zeroCopyTo(socket: Socket): SendFromFile | undefined {
  loaded ??= process.platform === 'linux' && load();
  const calls = loaded;
  if (!calls) return undefined;
  return async (file, position, length) => {
    // Node may close the socket during the call, and its number could then be another client's. A duplicate stays ours.
    const descriptor = calls.duplicate((socket as { _handle?: { fd?: number } })._handle?.fd ?? -1);
    if (descriptor < 0) return 0;
    const sent = await calls
      .sendfile(descriptor, file, [position], Math.min(length, MOST_IN_A_CALL))
      .catch(() => 0);
    closeSync(descriptor);
    return Math.max(0, sent);
  };
}
