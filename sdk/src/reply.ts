import { type ErrorCode, type ErrorFacts, StowageError } from './error.ts';

/** A reply that was read whole, by fetch or XMLHttpRequest. */
export interface Reply {
  status: number;
  text: string;
  header(name: string): string | null;
}

// For replies without our error body: those to HEAD, and those from a proxy.
export const CODE_OF_STATUS: Record<number, ErrorCode> = {
  400: 'VALIDATION_ERROR',
  401: 'UNAUTHORIZED',
  402: 'QUOTA_EXCEEDED',
  403: 'FORBIDDEN',
  404: 'NOT_FOUND',
  409: 'INVALID_STATE',
  410: 'EXPIRED',
  413: 'PAYLOAD_TOO_LARGE',
  429: 'RATE_LIMITED',
  502: 'UNAVAILABLE',
  503: 'UNAVAILABLE',
  504: 'UNAVAILABLE',
};

const MESSAGE_OF_CODE: Partial<Record<ErrorCode, string>> = {
  EXPIRED: 'The upload has expired. Start it again.',
  PAYLOAD_TOO_LARGE:
    'The upload is too large for a proxy in front of the server. Ask its operator to raise the limit on request size.',
  UNAVAILABLE: 'The server is not available. Try again in a moment.',
};

export async function readReply(response: Response): Promise<Reply> {
  return {
    status: response.status,
    text: await response.text(),
    header: (name) => response.headers.get(name),
  };
}

function parseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

function secondsToWait(header: string | null): number | undefined {
  if (!header) return undefined;
  const seconds = /^\d+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

export function errorOf(reply: Reply): StowageError {
  const { status } = reply;
  const body: ErrorFacts & { error?: unknown; message?: unknown } = parseObject(reply.text) ?? {};
  const code =
    typeof body.error === 'string' && /^[A-Z_]+$/.test(body.error)
      ? (body.error as ErrorCode)
      : (CODE_OF_STATUS[status] ?? 'UNEXPECTED_RESPONSE');
  const message =
    typeof body.message === 'string'
      ? body.message
      : (MESSAGE_OF_CODE[code] ?? `The server answered ${status} and gave no reason. Check the URL.`);
  const { requestId, details, failedIndex, files } = body;
  const retryAfter = secondsToWait(reply.header('retry-after'));
  return new StowageError(code, message, { status, requestId, details, failedIndex, files, retryAfter });
}

export function expectSuccess(reply: Reply): Reply {
  if (reply.status < 200 || reply.status > 299) throw errorOf(reply);
  return reply;
}

export function jsonOf<T>(reply: Reply): T {
  const body = parseObject(expectSuccess(reply).text);
  if (body) return body as T;
  throw new StowageError('UNEXPECTED_RESPONSE', 'The reply is not JSON. Check the URL.', {
    status: reply.status,
  });
}
