import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from '../../contract/errors.ts';
import { errorCode, errorMessage, isOutage, UnavailableError } from '../failures.ts';
import { newId } from '../ids.ts';
import { discardBody } from './request-bytes.ts';

const OUTAGE_RETRY_SECONDS = 5;

export function toApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (isOutage(error)) {
    const cause =
      error instanceof UnavailableError ? error.message : 'The server is short of open files or memory.';
    return new ApiError('UNAVAILABLE', `${cause} Try again shortly.`, {
      retryAfterSeconds: OUTAGE_RETRY_SECONDS,
    });
  }
  const status = (error as { statusCode?: number } | undefined)?.statusCode ?? 500;
  if (errorCode(error) === 'FST_ERR_CTP_INVALID_MEDIA_TYPE') {
    return new ApiError(
      'VALIDATION_ERROR',
      'The Content-Type header is not a media type. Give one such as "application/json".',
    );
  }
  if (errorCode(error) === 'FST_ERR_BAD_URL') {
    return new ApiError(
      'VALIDATION_ERROR',
      'The URL has a malformed percent-escape. Use it exactly as it was given.',
    );
  }
  if (status === 404 || status === 414) return noSuchRoute();
  if (status < 500)
    return new ApiError('VALIDATION_ERROR', `The request is malformed: ${errorMessage(error)}.`);
  return new ApiError(
    'INTERNAL_ERROR',
    'Something went wrong on our side. Give the operator this request id.',
  );
}

export function noSuchRoute(): ApiError {
  return new ApiError(
    'NOT_FOUND',
    'No such route. Check the method and the path; the reference is at /docs.',
  );
}

function errorBody({ code, message, options }: ApiError, requestId: string): string {
  const details =
    options.details ?? (code === 'VALIDATION_ERROR' ? [{ field: 'request', message }] : undefined);
  return JSON.stringify({ error: code, message, requestId, details, ...options.extra });
}

/** The one place where an error becomes a reply. */
export function sendError(thrown: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const error = toApiError(thrown);
  if (error.code === 'INTERNAL_ERROR') request.log.error({ err: thrown }, 'Unexpected error');
  else if (!(thrown instanceof ApiError) && error.code === 'UNAVAILABLE')
    request.log.warn({ err: thrown }, 'A service is unavailable');

  const { retryAfterSeconds, headers = {} } = error.options;
  if (retryAfterSeconds !== undefined) reply.header('retry-after', retryAfterSeconds);
  // Fastify would close on an unread body, which resets the connection before a sender reads the reply.
  if (error.code === 'PAYLOAD_TOO_LARGE' || error.code === 'UNAVAILABLE') reply.removeHeader('connection');
  // Left by a compressed file that then failed to open.
  reply.removeHeader('content-encoding');
  discardBody(request.raw);
  reply
    .code(error.status)
    .headers({ ...headers, 'x-request-id': request.id, 'cache-control': 'no-store' })
    .type('application/json; charset=utf-8')
    .send(errorBody(error, request.id));
}

/** For bytes that are not HTTP at all, or whose headers are too long or too slow. */
export function sendProtocolError(cause: Error, socket: Socket): void {
  const replyHasStarted = (socket as { _httpMessage?: { headersSent: boolean } })._httpMessage?.headersSent;
  if (socket.writable && !replyHasStarted && errorCode(cause) !== 'ECONNRESET') {
    const error = new ApiError('VALIDATION_ERROR', `The request is not valid HTTP: ${errorMessage(cause)}.`);
    const body = errorBody(error, newId());
    const head = `HTTP/1.1 ${error.status} ${STATUS_CODES[error.status]}\r\nConnection: close\r\nContent-Type: application/json`;
    socket.write(`${head}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }
  socket.destroy();
}
