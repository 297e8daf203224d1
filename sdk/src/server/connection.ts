import { StowageError } from '../error.ts';
import { jsonOf, readReply } from '../reply.ts';
import { failureOf, type RetryOptions, withRetries } from '../retry.ts';

export interface ConnectionOptions extends Omit<RetryOptions, 'signal'> {
  /** Where Stowage runs, with or without `/api/v1`. */
  url: string | undefined;
  /** Keep it on your server. */
  apiKey: string | undefined;
  /** How long one try of an API call may take. Default 30 s. */
  timeoutMs?: number;
  fetch?: typeof fetch;
}

export interface Call extends RetryOptions {
  json?: object;
  form?: FormData;
  idempotencyKey?: string;
  /** More time, for a call that carries file bytes. */
  extraTimeMs?: number;
  /** The route has no twin among the workspace routes. */
  isForKeys?: boolean;
}

/** Names only the origin, because the path of an upload or download URL is a secret. */
export function networkError(url: string, cause: unknown): StowageError {
  const inner = failureOf(failureOf(cause).cause ?? cause);
  const message = `No reply from ${new URL(url).origin} (${inner.message || inner.code}). Check the URL, and that Stowage is running.`;
  return new StowageError('NETWORK_ERROR', message, { cause });
}

/** Ids often come from a browser. Escaping is not enough, because `..` would still name another route. */
export function pathTo(collection: string, id: string): string {
  if (typeof id === 'string' && /^[\w-]+$/.test(id)) return `${collection}/${id}`;
  throw new StowageError('VALIDATION_ERROR', `${JSON.stringify(id)} is not an id.`, { status: 400 });
}

/** An access token ends with the id of its workspace. Undefined for anything else. */
export function workspaceIdIn(secret: string): string | undefined {
  return /^stwt_\w+_(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})$/.exec(secret)?.slice(1).join('-');
}

function apiBaseOf(url: string | undefined): string {
  const text = url?.trim() ?? '';
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new TypeError(`The Stowage URL must look like https://files.example.com, and is "${text}".`);
  }
  const { origin, pathname } = new URL(text);
  return `${origin}${pathname.replace(/(\/api\/v1)?\/*$/, '')}/api/v1`;
}

/** Authenticated JSON calls, with a time limit and retries. With an access token, they go to its workspace's routes. */
export class Connection {
  readonly fetch: typeof fetch;
  readonly retries: RetryOptions;
  readonly workspaceId: string | undefined;
  readonly #base: string;
  readonly #apiKey: string;
  readonly #timeoutMs: number;

  constructor({ url, apiKey, timeoutMs = 30_000, fetch: custom, ...retries }: ConnectionOptions) {
    this.#base = apiBaseOf(url);
    this.#apiKey = apiKey?.trim() ?? '';
    if (!/^[!-~]+$/.test(this.#apiKey))
      throw new TypeError('The Stowage API key is missing or malformed. It starts with stw_.');
    this.workspaceId = workspaceIdIn(this.#apiKey);
    this.#timeoutMs = timeoutMs;
    this.fetch = (input, init) => (custom ?? fetch)(input, init);
    this.retries = retries;
  }

  call<T>(method: string, path: string, call: Call = {}): Promise<T> {
    return withRetries(() => this.#once<T>(method, path, call), { ...this.retries, ...call });
  }

  /** For a removal, which is refused when repeated. `tookEffect` judges a refusal that follows a lost reply. */
  async remove(
    path: string,
    call: Call,
    tookEffect: (error: StowageError) => Promise<boolean>,
  ): Promise<void> {
    let unsure = false;
    const attempt = async (): Promise<void> => {
      try {
        await this.#once('DELETE', path, call);
      } catch (error) {
        if (!(error instanceof StowageError)) throw error;
        if (unsure && (await tookEffect(error))) return;
        unsure ||= error.status === 0 || error.status >= 500;
        throw error;
      }
    };
    await withRetries(attempt, { ...this.retries, ...call });
  }

  async #once<T>(method: string, path: string, call: Call): Promise<T> {
    const url =
      this.#base + (this.workspaceId && !call.isForKeys ? `/workspaces/${this.workspaceId}` : '') + path;
    const control = new AbortController();
    const abort = (): void => control.abort();
    const timer = setTimeout(
      () => control.abort(new Error('timed out')),
      this.#timeoutMs + (call.extraTimeMs ?? 0),
    );
    call.signal?.addEventListener('abort', abort);
    const headers = new Headers({ Authorization: `Bearer ${this.#apiKey}` });
    if (call.json) headers.set('Content-Type', 'application/json');
    if (call.idempotencyKey) headers.set('Idempotency-Key', call.idempotencyKey);
    const body = call.json ? JSON.stringify(call.json) : call.form;
    // A followed redirect would drop the key or the body, and fail with a misleading error.
    const reply = await this.fetch(url, { method, headers, body, signal: control.signal, redirect: 'manual' })
      .then(readReply)
      .catch((cause: unknown) => Promise.reject(networkError(url, cause)))
      .finally(() => {
        clearTimeout(timer);
        call.signal?.removeEventListener('abort', abort);
      });
    const location = reply.status >= 300 && reply.status < 400 && reply.header('location');
    if (!location) return jsonOf<T>(reply);
    const message = `The server redirects to ${location}. Use that address as the Stowage URL.`;
    throw new StowageError('UNEXPECTED_RESPONSE', message, { status: reply.status });
  }
}
