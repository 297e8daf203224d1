import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from '../../../contract/errors.ts';
import { namesEntityTag, parseRange } from '../../../platform/http/ranges.ts';
import { sendBlob } from '../../../platform/http/send-blob.ts';
import type { Services } from '../../../platform/services.ts';
import { contentHeaders, type NamedContent, READ_FROM_ANYWHERE } from './download-headers.ts';

/** A file, or a picture made from one. */
export interface Servable extends NamedContent {
  blob_key: string;
  size_bytes: number;
  sha256: string;
  isPopular?: boolean;
}

/** Answers GET or HEAD, with the conditions and ranges of RFC 9110. */
export async function serveFile(
  services: Services,
  request: FastifyRequest,
  reply: FastifyReply,
  file: Servable,
  {
    download,
    cacheControl,
    followsAccept,
    onSent,
  }: { download: boolean; cacheControl: string; followsAccept: boolean; onSent(bytes: number): void },
): Promise<void> {
  const size = file.size_bytes;
  const etag = `"${file.sha256}"`;
  const validators: OutgoingHttpHeaders = { etag, 'cache-control': cacheControl, ...READ_FROM_ANYWHERE };
  if (followsAccept) validators.vary = 'Accept';
  // Unlike If-None-Match, it is never met by a weak tag.
  const required = request.headers['if-match']?.split(',').map((tag) => tag.trim());
  if (required && !required.includes(etag) && !required.includes('*')) {
    throw new ApiError('VALIDATION_ERROR', `If-Match does not name this file, whose ETag is ${etag}.`, {
      status: 412,
    });
  }
  if (namesEntityTag(request.headers['if-none-match'], etag)) {
    reply.hijack().raw.writeHead(304, validators).end();
    return;
  }

  const isSameFile = (request.headers['if-range'] ?? etag) === etag;
  const asked = isSameFile && request.method === 'GET' ? parseRange(request.headers.range, size) : undefined;
  if (asked === 'unsatisfiable') {
    throw new ApiError('VALIDATION_ERROR', `The range lies outside the file, which has ${size} bytes.`, {
      status: 416,
      headers: { 'content-range': `bytes */${size}` },
    });
  }
  const range = asked ?? { start: 0, end: size - 1 };
  const headers = {
    'content-length': range.end - range.start + 1,
    ...validators,
    ...contentHeaders(file, download),
    ...(asked && { 'content-range': `bytes ${range.start}-${range.end}/${size}` }),
  };
  if (request.method === 'HEAD') reply.hijack().raw.writeHead(200, headers).end();
  else
    await sendBlob(services, reply, {
      key: file.blob_key,
      size,
      range,
      status: asked ? 206 : 200,
      headers,
      isPopular: file.isPopular,
      onSent,
    });
}
