/** The page's side of upload routes. It takes only the router's type, so none of the server's code is bundled. */
import { type ErrorCode, StowageError } from '../error.ts';
import { isIn } from '../queue/item-rules.ts';
import type { ItemError, QueueItem, QueueOptions, UploadStatus } from '../queue/types.ts';
import { UploadQueue } from '../queue/upload-queue.ts';
import { withRetries } from '../retry.ts';
import type { AnyRouter, RouteFailure, RouteInput, RouteName, RouteResult } from '../router/route.ts';
import type { RouteSession } from '../router/route-uploads.ts';
import { describeFault, faultOf, type RouteRules } from '../router/rules.ts';
import type { TransferOptions } from '../transfer/send-bytes.ts';
import { type CallContext, postJson } from './post-json.ts';

type HeaderValues = Record<string, string>;

export interface UploadClientOptions {
  /** Where the router's handler is mounted. Default `/api/upload`. */
  url?: string;
  /** Sent with each call to it. A function is asked each time, for tokens that expire. */
  headers?: HeaderValues | (() => HeaderValues | Promise<HeaderValues>);
  /** `include` sends cookies to a handler on another origin. */
  credentials?: RequestCredentials;
}

/** `input` is required unless the route can do without. */
export type RouteTarget<Input = unknown> = undefined extends Input ? { input?: Input } : { input: Input };

type OptionsOf<R extends AnyRouter, N extends RouteName<R>> = QueueOptions<
  RouteTarget<RouteInput<R, N>>,
  RouteSession,
  RouteResult<R, N>
>;
type Callback = 'createSession' | 'complete' | 'readStatus' | 'discard';

export type RouteQueue<R extends AnyRouter, N extends RouteName<R>> = UploadQueue<
  RouteTarget<RouteInput<R, N>>,
  RouteSession,
  RouteResult<R, N>
>;

export type RouteItem<R extends AnyRouter, N extends RouteName<R>> = QueueItem<
  RouteTarget<RouteInput<R, N>>,
  RouteSession,
  RouteResult<R, N>
> & { error?: ItemError & { result?: RouteFailure<R, N> } };

export type RouteUploadOptions<Input> = RouteTarget<Input> &
  Omit<TransferOptions, 'onRetry'> & {
    /** Default: the file's own name. */
    filename?: string;
  };

/** How `upload` fails. `code` is that of a StowageError, or UPLOAD_FAILED with the verdict's `kind`. */
export class RouteUploadError<Failure = unknown> extends StowageError {
  readonly kind: string | undefined;
  /** What the route's `onFail` returned. */
  readonly result: Failure | undefined;

  constructor(
    readonly route: string,
    { code, message, result, ...facts }: ItemError,
  ) {
    const isVerdict = code === code.toLowerCase();
    super(isVerdict ? 'UPLOAD_FAILED' : (code as ErrorCode), message, facts);
    this.kind = isVerdict ? code : undefined;
    this.result = result as Failure | undefined;
  }
}

export class UploadClient<R extends AnyRouter = AnyRouter> {
  readonly #options: UploadClientOptions;
  readonly #rules = new Map<string, Promise<RouteRules>>();

  constructor(options: UploadClientOptions = {}) {
    this.#options = options;
  }

  /** Sends one file, waits for its checks, and gives what the route's `onComplete` returned. */
  upload<N extends RouteName<R>>(
    route: N,
    file: Blob & { name?: string },
    ...[options]: undefined extends RouteInput<R, N>
      ? [options?: RouteUploadOptions<RouteInput<R, N>>]
      : [options: RouteUploadOptions<RouteInput<R, N>>]
  ): Promise<RouteResult<R, N>> {
    const { input, filename, signal, onProgress, ...transfer }: RouteUploadOptions<unknown> = options ?? {};
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = (): void => {
        queue.remove(queue.getItems().map(({ id }) => id));
        reject(signal?.reason);
      };
      const report = (loaded: number): void =>
        onProgress?.({ loaded, total: file.size, fraction: loaded / file.size });
      const queue: RouteQueue<R, N> = new UploadQueue({ ...transfer, ...this.callbacks(route) });
      const unsubscribe = queue.subscribe(() => {
        const [item] = queue.getItems();
        if (item && isIn(item, 'uploading', 'checking', 'done')) report(item.loaded);
        if (!item || !isIn(item, 'done', 'failed', 'refused')) return;
        unsubscribe();
        signal?.removeEventListener('abort', abort);
        if (item.error) reject(new RouteUploadError(route, item.error));
        else resolve(item.result as RouteResult<R, N>);
      });
      signal?.addEventListener('abort', abort, { once: true });
      const named = file instanceof File ? file : new File([file], file.name ?? 'blob', { type: file.type });
      queue.add([{ file: named, name: filename, target: { input } as RouteTarget<RouteInput<R, N>> }]);
    });
  }

  /** Narrows what `upload` rejected with, so that its `result` has the type of the route's `onFail`. */
  isFailure<N extends RouteName<R>>(route: N, error: unknown): error is RouteUploadError<RouteFailure<R, N>> {
    return error instanceof RouteUploadError && error.route === route;
  }

  /** A queue for many files, which refuses what the route's rules do as soon as it is picked. */
  async queue<N extends RouteName<R>>(
    route: N,
    options: Omit<OptionsOf<R, N>, Callback> = {},
  ): Promise<RouteQueue<R, N>> {
    const rules = await this.rules(route);
    const { maxFiles = Number.POSITIVE_INFINITY } = rules;
    return new UploadQueue({
      check({ name, size, file }) {
        const fault = faultOf(rules, { name, size, type: file?.type });
        return fault && describeFault(rules, fault);
      },
      admit(_item, others) {
        const held = others.filter((item) =>
          isIn(item, 'waiting', 'uploading', 'paused', 'failed', 'checking', 'done'),
        );
        if (held.length < maxFiles) return undefined;
        return maxFiles === 1 ? { replaces: held[0]?.id } : { refusal: describeFault(rules, 'count') };
      },
      ...options,
      ...this.callbacks(route),
    } satisfies OptionsOf<R, N>);
  }

  /** The route's types, size and count. They are asked for once. */
  rules(route: RouteName<R>): Promise<RouteRules> {
    const rules =
      this.#rules.get(route) ?? withRetries(() => this.#call<RouteRules>({ route, action: 'rules' }), {});
    this.#rules.set(route, rules);
    rules.catch(() => this.#rules.delete(route));
    return rules;
  }

  /** What an `UploadQueue` of your own needs in order to send to a route. */
  callbacks<N extends RouteName<R>>(route: N): Required<Pick<OptionsOf<R, N>, Callback>> {
    return {
      createSession: ({ filename: name, size, contentType: type }, { target }, context) =>
        this.#call({ route, action: 'start', file: { name, size, type }, input: target?.input }, context),
      complete: ({ ticket }, _item, context) => this.#call({ route, action: 'complete', ticket }, context),
      readStatus: ({ session }) =>
        this.#call<UploadStatus<RouteResult<R, N>>>({ route, action: 'status', ticket: session?.ticket }),
      discard: async ({ session }) =>
        session && this.#call({ route, action: 'discard', ticket: session.ticket }),
    };
  }

  async #call<T>(body: object, context?: CallContext): Promise<T> {
    const { url = '/api/upload', headers, credentials } = this.#options;
    const options = {
      ...context,
      credentials,
      headers: typeof headers === 'function' ? await headers() : headers,
    };
    return postJson<T>(url, body, options).catch((error: unknown) => {
      // The router answers 503 where waiting helps. Its 500 loses its status, so that it is shown and not retried.
      const isFinal = error instanceof StowageError && error.code === 'INTERNAL_ERROR';
      throw isFinal ? new StowageError(error.code, error.message) : error;
    });
  }
}

export function createUploadClient<R extends AnyRouter = AnyRouter>(
  options?: UploadClientOptions,
): UploadClient<R> {
  return new UploadClient(options);
}
