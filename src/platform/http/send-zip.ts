import { once } from 'node:events';
import type { PassThrough, Readable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { create as contentDisposition } from 'content-disposition';
import type { FastifyReply } from 'fastify';
import type { ZipFile } from 'yazl';
import { BlobMissingError } from '../blobs/blob-store.ts';
import { errorCode } from '../failures.ts';
import type { Services } from '../services.ts';
import { ZipNames } from './zip-names.ts';

/** `path` may be anything that a user typed, and may repeat. */
export type ZipEntry = { path: string; modifiedAt: number } & (
  | { blobKey: string; size: number; fileId?: string; projectId?: string }
  | { text: string }
  | { isFolder: true }
);

type Entries = Iterable<ZipEntry> | AsyncIterable<ZipEntry>;

/** An archive's directory is held in memory until its end, at about a kilobyte an entry. Callers check this. */
export const MAX_ARCHIVE_FILES = 100_000;

/** The last of an entry's states in yazl. */
const WRITTEN = 3;

/**
 * Streams a ZIP as a download, uncompressed and with one blob open at a time. Check the request first: the reply
 * starts at once, and a later failure cuts the connection, so that no one takes a part for the whole.
 */
export async function sendZip(
  services: Services,
  reply: FastifyReply,
  filename: string,
  entries: Entries,
  onSent?: (bytes: number) => void,
): Promise<void> {
  const { default: yazl } = await import('yazl');
  const zip = new yazl.ZipFile();
  const response = reply.hijack().raw.writeHead(200, {
    'content-type': 'application/zip',
    'content-disposition': contentDisposition(filename),
    'cache-control': 'no-store',
  });
  if (reply.request.method === 'HEAD') return void response.end();

  const output = zip.outputStream as Readable;
  const stopped = new AbortController();
  const fail = (error: Error): void => void output.destroy(error);
  zip.on('error', fail);
  addEntries(services, zip, entries, stopped.signal).catch(fail);
  try {
    const sending = pipeline(output, response);
    output.on('data', (piece: Buffer) => {
      services.metrics.bytesSent(piece.length);
      onSent?.(piece.length);
    });
    await sending;
  } catch (err) {
    if (errorCode(err) !== 'ERR_STREAM_PREMATURE_CLOSE') reply.log.warn({ err }, 'A ZIP was cut short');
  } finally {
    stopped.abort();
  }
}

async function addEntries(
  services: Services,
  zip: ZipFile,
  entries: Entries,
  signal: AbortSignal,
): Promise<void> {
  const names = new ZipNames();
  const missing: string[] = [];
  // yazl searches its list from the start for each entry, so those it has written are kept aside until the end.
  const list = zip as ZipFile & { entries: { state: number }[]; outputStream: PassThrough };
  const written: typeof list.entries = [];

  for await (const entry of entries) {
    signal.throwIfAborted();
    if (list.outputStream.writableNeedDrain) await once(list.outputStream, 'drain', { signal });
    while (list.entries[0]?.state === WRITTEN) written.push(...list.entries.splice(0, 1));
    const options = { mtime: new Date(entry.modifiedAt) };
    if ('isFolder' in entry) {
      zip.addEmptyDirectory(names.folder(entry.path), options);
    } else if ('text' in entry) {
      zip.addBuffer(Buffer.from(entry.text), names.file(entry.path), { ...options, compress: false });
    } else {
      const path = names.file(entry.path);
      const source = await openUnlessMissing(services, entry.blobKey);
      if (source === undefined) missing.push(path);
      else {
        zip.addReadStreamLazy(path, { ...options, size: entry.size, compress: false }, handOver([source]));
        await finished(source, { signal }).finally(() => source.destroy());
      }
    }
  }

  if (missing.length > 0) {
    const note = ['These files were deleted meanwhile, or their stored bytes are missing:', ...missing, ''];
    zip.addBuffer(Buffer.from(note.join('\r\n')), names.file('Missing files.txt'), { compress: false });
  }
  list.entries = written.concat(list.entries);
  zip.end();
}

function openUnlessMissing({ blobs }: Services, key: string): Promise<Readable | undefined> {
  return blobs.get(key).catch((error: unknown) => {
    if (error instanceof BlobMissingError) return undefined;
    throw error;
  });
}

/** yazl keeps this callback for as long as the archive, so it lets go of the stream. */
function handOver(held: Readable[]): (start: (error: null, source: Readable) => void) => void {
  return (start) => start(null, held.pop() as Readable);
}
