/**
 * Reads a multipart body one part at a time. Dicer is used bare because Busboy hides whether a part had a
 * type. It is fed a chunk and drained at once, so it never holds more than that chunk and never waits on us.
 */
import type { Readable } from 'node:stream';
import { Dicer } from '@fastify/busboy';
import { type ApiError, invalid } from '../../../contract/errors.ts';
import { bareMediaType } from '../../../contract/file-types.ts';
import { headerParameters, type PartHeaders, readPartHeaders } from './part-headers.ts';

export interface Part extends PartHeaders {
  /** What is left unread of it when the next part is asked for is skipped. */
  body: AsyncIterable<Buffer>;
}

const MAX_HEADER_BYTES = 32 * 1024;
const NEVER_PAUSE = 2 ** 30;

export function boundaryOf(contentType = ''): string {
  const boundary = headerParameters(contentType).get('boundary');
  if (bareMediaType(contentType) === 'multipart/form-data' && boundary && boundary.length <= 200)
    return boundary;
  throw invalid(
    'Content-Type',
    'Send the body as multipart/form-data with a boundary; let your HTTP client set the header.',
  );
}

function malformed(): ApiError {
  return invalid(
    'body',
    'The multipart body is malformed, or ends before its closing boundary. Send it again.',
  );
}

async function* headersAndBytes(
  source: AsyncIterable<Buffer>,
  boundary: string,
): AsyncGenerator<PartHeaders | Buffer> {
  const options = { boundary, partHwm: NEVER_PAUSE, maxHeaderSize: MAX_HEADER_BYTES };
  const dicer = new Dicer(options);
  const open: { stream: Readable; headers?: PartHeaders; announced?: boolean }[] = [];
  dicer.on('part', (stream) => {
    const part: (typeof open)[number] = { stream };
    open.push(part);
    stream.on('error', () => {});
    stream.on('header', (raw) => {
      part.headers = readPartHeaders(raw as Record<string, string[]>);
    });
  });
  const endedWell = new Promise<boolean>((resolve) => {
    dicer.on('finish', () => resolve(true)).on('error', () => resolve(false));
  });

  for await (const chunk of source) {
    try {
      dicer.write(chunk);
    } catch {
      throw malformed();
    }
    for (const part of open) {
      if (part.headers === undefined) {
        if (part !== open.at(-1)) throw malformed();
        continue;
      }
      if (!part.announced) yield part.headers;
      part.announced = true;
      for (let bytes = part.stream.read(); bytes !== null; bytes = part.stream.read()) yield bytes;
    }
    open.splice(0, open.length - 1);
  }
  dicer.end();
  // Dicer gives its verdict within this turn of the event loop, or not at all.
  const verdict = await Promise.race([
    endedWell,
    new Promise<boolean>((resolve) => setImmediate(resolve, false)),
  ]);
  if (!verdict || open.some((part) => part.headers === undefined)) throw malformed();
}

export async function* readMultipart(source: AsyncIterable<Buffer>, boundary: string): AsyncGenerator<Part> {
  const pieces = headersAndBytes(source, boundary);
  let next: IteratorResult<PartHeaders | Buffer> | undefined;

  async function* body(): AsyncGenerator<Buffer> {
    for (;;) {
      next ??= await pieces.next();
      if (!Buffer.isBuffer(next.value)) return;
      const bytes = next.value;
      next = undefined;
      yield bytes;
    }
  }

  try {
    for (;;) {
      const piece = next ?? (await pieces.next());
      next = undefined;
      if (piece.done) return;
      if (!Buffer.isBuffer(piece.value)) yield { ...piece.value, body: body() };
    }
  } finally {
    await pieces.return(undefined);
  }
}
