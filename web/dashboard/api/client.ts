import type { ErrorCode, FieldProblem } from '../../../src/contract/errors.ts';
import { createStore, RequestError } from '../../ui/index.ts';

export type QueryParams = Record<string, string | number | boolean | null | undefined>;

export interface Api {
  get: <T>(path: string, params?: QueryParams, signal?: AbortSignal) => Promise<T>;
  post: <T>(path: string, body?: unknown) => Promise<T>;
  put: <T>(path: string, body: unknown) => Promise<T>;
  patch: <T>(path: string, body: unknown) => Promise<T>;
  delete: <T>(path: string, body?: unknown) => Promise<T>;
  /** The address of a route, for download links. */
  url: (path: string, params?: QueryParams) => string;
}

interface ErrorBody {
  error?: ErrorCode;
  message?: string;
  details?: FieldProblem[];
  requestId?: string;
  current?: object;
}

/** The last 401, 403 or 404: a sign that the session or the membership ended, or that the role changed. */
export const lastRefusal = createStore<RequestError | null>(null);

/** Leaves out what is null, undefined or empty. */
export function toQueryString(params: QueryParams = {}): string {
  const present = Object.entries(params).filter(([, value]) => (value ?? '') !== '');
  const query = new URLSearchParams(present.map(([name, value]) => [name, String(value)])).toString();
  return query && `?${query}`;
}

export function reach(url: string, init: RequestInit): Promise<Response> {
  return fetch(url, init).catch((cause: unknown) => {
    if (init.signal?.aborted) throw cause;
    throw new RequestError('The server cannot be reached. Check your connection and try again.', 0);
  });
}

export function failureOf({ status, headers }: Response, reply: unknown): RequestError {
  const { message, error, details, requestId, current } = (reply ?? {}) as ErrorBody;
  const foreign = `The answer (HTTP ${status}) was cut short or came from a proxy in front of Stowage. Try again.`;
  const failure = new RequestError(message ?? foreign, status, error, details, requestId, current);
  failure.retryAfterSeconds = Number(headers.get('retry-after')) || undefined;
  return failure;
}

async function send<T>(method: string, url: string, body?: unknown, signal?: AbortSignal): Promise<T> {
  const json = body !== undefined && {
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const response = await reach(url, { method, signal, ...json });
  const { ok, status } = response;
  if (status === 204) return undefined as T;

  const reply: unknown = await response.json().catch(() => undefined);
  if (ok && reply !== undefined) return reply as T;

  const failure = failureOf(response, reply);
  if ([401, 403, 404].includes(status)) lastRefusal.set(failure);
  throw failure;
}

export function createApi(base: string): Api {
  const url: Api['url'] = (path, params) => base + path + toQueryString(params);
  return {
    url,
    get: (path, params, signal) => send('GET', url(path, params), undefined, signal),
    post: (path, body = {}) => send('POST', url(path), body),
    put: (path, body) => send('PUT', url(path), body),
    patch: (path, body) => send('PATCH', url(path), body),
    delete: (path, body) => send('DELETE', url(path), body),
  };
}

export const api = createApi('/api/v1');
