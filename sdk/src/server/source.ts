import { randomKey } from '../retry.ts';
import { type FileHandle, nodeModule, openPath, unreadable } from './file-system.ts';

const MAX_MEMORY_BYTES = 8 * 1024 * 1024;
const MAX_FILE_BYTES = 5 * 1024 ** 3;

/** A string is a path. */
export type FileInput = string | Blob | ArrayBuffer | ArrayBufferView;
export type UploadInput = FileInput | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array | string>;

/** Bytes that can be read again from any offset, which retries need. */
export interface Source {
  size: number;
  read(start: number, end: number): Promise<Uint8Array>;
  close(): Promise<void>;
}

export function lastSegment(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}

export function nameOf(input: UploadInput): string {
  const { name, path, exists }: { name?: unknown; path?: unknown; exists?: unknown } =
    typeof input === 'string' ? { path: input } : Object(input);
  // A File's name may hold folders on purpose. That of a `Bun.file`, known by its `exists`, is a local path.
  if (typeof name === 'string') return typeof exists === 'function' ? lastSegment(name) : name;
  // A Node file stream has a path.
  if (typeof path === 'string') return lastSegment(path);
  throw new TypeError('Pass a filename: these bytes have no name, and its extension gives the type.');
}

export async function blobOf(input: FileInput): Promise<Blob> {
  if (typeof input === 'string') return openPath(input, (fs) => fs.openAsBlob(input));
  return input instanceof Blob ? input : new Blob([input as BlobPart]);
}

function blobSource(blob: Blob): Source {
  return {
    size: blob.size,
    read: async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()),
    close: async () => {},
  };
}

async function handleSource(handle: FileHandle): Promise<Source> {
  return {
    size: (await handle.stat()).size,
    async read(start, end) {
      const buffer = new Uint8Array(end - start);
      const { bytesRead } = await handle.read(buffer, 0, buffer.length, start);
      if (bytesRead === 0) throw new Error('it became shorter during the upload');
      return buffer.subarray(0, bytesRead);
    },
    close: () => handle.close(),
  };
}

/** Unlinked at once, so that nothing is left behind even by a crash. */
async function openScratchFile(): Promise<FileHandle | undefined> {
  const fs = nodeModule('node:fs')?.promises;
  if (!fs) return undefined;
  const path = `${nodeModule('node:os')?.tmpdir()}/stowage-${randomKey()}`;
  const handle = await fs.open(path, 'ax+', 0o600);
  await fs.unlink(path);
  return handle;
}

/** A session needs the size first, and a retry needs the bytes again, so a stream is read to its end. */
async function spool(stream: AsyncIterable<Uint8Array | string>, signal?: AbortSignal): Promise<Source> {
  const held: Uint8Array[] = [];
  let size = 0;
  let scratch: FileHandle | undefined;
  try {
    for await (const piece of stream) {
      signal?.throwIfAborted();
      // Copied, because a producer may use its buffer again.
      const bytes = typeof piece === 'string' ? new TextEncoder().encode(piece) : new Uint8Array(piece);
      held.push(bytes);
      size += bytes.length;
      if (size > MAX_FILE_BYTES) throw unreadable('the stream is over 5 GiB, the most that Stowage takes');
      if (size > MAX_MEMORY_BYTES) scratch ??= await openScratchFile();
      if (scratch) for (const part of held.splice(0)) await scratch.appendFile(part);
    }
    return scratch ? await handleSource(scratch) : blobSource(new Blob(held as BlobPart[]));
  } catch (error) {
    await scratch?.close();
    throw error;
  }
}

export async function openSource(input: UploadInput, signal?: AbortSignal): Promise<Source> {
  if (typeof input === 'string')
    return handleSource(await openPath(input, (fs) => fs.promises.open(input, 'r')));
  if (input instanceof Blob || input instanceof ArrayBuffer || ArrayBuffer.isView(input)) {
    return blobSource(await blobOf(input));
  }
  if (Symbol.asyncIterator in Object(input)) return spool(input as AsyncIterable<Uint8Array>, signal);
  throw new TypeError('Upload a path, a Blob, bytes, a stream or a Response.');
}
