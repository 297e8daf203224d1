/**
 * Reads a multipart body (RFC 7578) one part at a time. Busboy's search finds the boundaries. Busboy itself hides
 * whether a part had a type, and loses a part whose boundary has white space after it.
 */
import { parse } from 'content-disposition';
import StreamSearch from 'streamsearch';
import { type ApiError, invalid } from '../../../contract/errors.ts';
import { type Disposition, readDisposition } from '../disposition.ts';

export interface Part extends Disposition {
  contentType: string | undefined;
  /** What is left unread of it when the next part is asked for is skipped. */
  body: AsyncIterable<Buffer>;
}

const MAX_HEADER_BYTES = 32 * 1024;
const BOUNDARY = Symbol('boundary');

export function boundaryOf(contentType = ''): string {
  const { type, parameters } = parse(contentType);
  const { boundary } = parameters;
  if (type === 'multipart/form-data' && boundary && boundary.length <= 200) return boundary;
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

function partOf(head: Buffer, body: Part['body']): Part {
  const lines = head.toString('latin1').replace(/\r\n(?=[ \t])/g, '');
  const sent = /\r\ncontent-disposition:(.*)/i.exec(lines)?.[1] ?? '';
  return {
    contentType: /\r\ncontent-type:(.*)/i.exec(lines)?.[1]?.trim() || undefined,
    body,
    ...readDisposition(sent),
  };
}

async function* split(
  source: AsyncIterable<Buffer>,
  boundary: string,
): AsyncGenerator<Buffer | typeof BOUNDARY> {
  const found: (Buffer | typeof BOUNDARY)[] = [];
  const search = new StreamSearch(`\r\n--${boundary}`, (isMatch, data, start, end, isOurs) => {
    if (data && start < end) found.push((isOurs ? data : Buffer.from(data)).subarray(start, end));
    if (isMatch) found.push(BOUNDARY);
  });
  search.push('\r\n');
  for await (const chunk of source) {
    search.push(chunk);
    for (const piece of found.splice(0)) yield piece;
  }
}

export async function* readMultipart(source: AsyncIterable<Buffer>, boundary: string): AsyncGenerator<Part> {
  const pieces = split(source, boundary);
  let isAtBoundary = false;

  async function* upToBoundary(first?: Buffer): AsyncGenerator<Buffer> {
    if (first?.length) yield first;
    while (!isAtBoundary) {
      const { done, value } = await pieces.next();
      if (done) throw malformed();
      if (value === BOUNDARY) isAtBoundary = true;
      else yield value;
    }
  }

  try {
    for (;;) {
      for await (const _unread of upToBoundary());
      isAtBoundary = false;
      let head: Buffer = Buffer.alloc(0);
      let end = -1;
      for await (const bytes of upToBoundary()) {
        head = head.length === 0 ? bytes : Buffer.concat([head, bytes]);
        if (head.toString('latin1', 0, 2) === '--') {
          for await (const _epilogue of pieces);
          return;
        }
        end = head.subarray(0, MAX_HEADER_BYTES).indexOf('\r\n\r\n');
        if (end !== -1 || head.length > MAX_HEADER_BYTES) break;
      }
      if (end === -1 || !/^[ \t]*\r\n/.test(head.toString('latin1', 0, end + 2))) throw malformed();
      yield partOf(head.subarray(0, end), upToBoundary(head.subarray(end + 4)));
    }
  } finally {
    await pieces.return(undefined);
  }
}
