/** The one handler, which takes the browser's calls and Stowage's webhooks. */
import { StowageError } from '../error.ts';
import type { StowageOptions } from '../server/options.ts';
import { Stowage } from '../server/stowage.ts';
import type { ReadyFile } from '../types.ts';
import { verifyWebhook } from '../webhooks.ts';
import { invalid, replyTo, UploadError } from './errors.ts';
import type { RouteMetadata, RouteName, Routes } from './route.ts';
import { type Backend, ROUTE_KEY, RouteUploads } from './route-uploads.ts';

export const MAX_BODY_BYTES = 1024 ** 2;

/** `url`, `apiKey` and `projectId` default to STOWAGE_URL, STOWAGE_API_KEY and STOWAGE_PROJECT_ID. */
export interface RouterOptions extends Partial<StowageOptions> {
  /** Default: STOWAGE_WEBHOOK_SECRET. */
  webhookSecret?: string;
  /** Signs tickets. Default: the API key, so changing that ends the uploads under way. */
  ticketSecret?: string;
  /** Gets each error that the browser is not told of. Default: `console.error`. */
  onError?(error: unknown): void;
}

export interface UploadRouter<Declared extends Routes = Routes> {
  readonly routes: Declared;
  /** Mount it for POST at one path, which is `/api/upload` unless the page is told otherwise. */
  readonly handler: (request: Request) => Promise<Response>;
  /** The router's own client, to sign URLs or delete files with. */
  readonly stowage: Stowage;
  /** The files behind the values that a form sent. Rejects with an UploadError unless each is a ready file of this route. */
  readUploads<Name extends RouteName<{ routes: Declared }>>(
    route: Name,
    values: unknown,
  ): Promise<{ file: ReadyFile; metadata: RouteMetadata<{ routes: Declared }, Name> }[]>;
}

function setting(name: string): string | undefined {
  const host = globalThis as { process?: { env?: Record<string, string | undefined> } };
  return host.process?.env?.[name]?.trim() || undefined;
}

function connect(options: RouterOptions, report: Backend['report']): Backend {
  const {
    url = setting('STOWAGE_URL'),
    apiKey = setting('STOWAGE_API_KEY'),
    projectId = setting('STOWAGE_PROJECT_ID'),
    webhookSecret: _webhookSecret,
    ticketSecret,
    onError: _onError,
    ...connection
  } = options;
  if (!url || !apiKey) throw new TypeError('Upload routes need STOWAGE_URL and STOWAGE_API_KEY to be set.');
  // The browser retries too, and can show that it is waiting.
  const stowage = new Stowage({
    maxRetries: 1,
    maxRetryAfterMs: 2000,
    ...connection,
    url,
    apiKey,
    projectId,
  });
  return { stowage, projectId, ticketSecret: ticketSecret || apiKey, report };
}

async function readBody({ body }: Request): Promise<Blob> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const reader = body?.getReader();
  for (let size = 0; ; ) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) return new Blob(chunks);
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new UploadError('The request may have at most 1 MiB.', { status: 413 });
    chunks.push(chunk);
  }
}

async function readCall(request: Request): Promise<Record<string, unknown>> {
  // A form on another site cannot send this type, so it cannot act with the user's cookies.
  if (!/^application\/json\s*(?:;|$)/i.test(request.headers.get('content-type') ?? ''))
    throw invalid('Content-Type', 'Send application/json. The bytes of a file do not come here.');
  const text = await (await readBody(request)).text();
  try {
    return { ...JSON.parse(text) };
  } catch {
    throw invalid('body', 'The request is not JSON.');
  }
}

/** Settings are read on first use, so that an application builds without its secrets. */
export function createUploadRouter<Declared extends Routes>(
  routes: Declared,
  options: RouterOptions = {},
): UploadRouter<Declared> {
  const report = options.onError ?? ((error: unknown) => console.error('An upload route failed:', error));
  let connected: Backend | undefined;
  const backend = (): Backend => (connected ??= connect(options, report));
  const byName = new Map<unknown, RouteUploads>(
    Object.entries(routes).map(([name, route]) => [name, new RouteUploads(name, route, backend)]),
  );

  function find(name: unknown): RouteUploads {
    const uploads = byName.get(name);
    if (!uploads) throw invalid('route', 'There is no upload route of this name.');
    return uploads;
  }

  async function answerBrowser(request: Request): Promise<unknown> {
    const { route, action, ticket, ...sent } = await readCall(request);
    const uploads = find(route);
    if (action === 'rules') return uploads.rules;
    if (action === 'start') return uploads.start(request, sent);
    if (action === 'complete') return uploads.complete(ticket);
    if (action === 'status') return uploads.status(ticket);
    if (action === 'discard') return uploads.discard(ticket);
    throw invalid('action', 'The action must be rules, start, complete, status or discard.');
  }

  async function answerWebhook(request: Request, signature: string): Promise<void> {
    const secret = options.webhookSecret ?? setting('STOWAGE_WEBHOOK_SECRET');
    if (!secret) throw new TypeError('A webhook came, and STOWAGE_WEBHOOK_SECRET is not set.');
    const body = await (await readBody(request)).arrayBuffer();
    const event = await verifyWebhook(body, signature, secret).catch((error: unknown) => {
      throw error instanceof StowageError ? invalid('Service-Signature', error.message) : error;
    });
    if (event.type === 'file.uploaded' || event.type === 'upload.failed')
      await byName.get(event.data.metadata?.[ROUTE_KEY])?.receive(event);
  }

  return {
    routes,
    get stowage() {
      return backend().stowage;
    },
    async handler(request) {
      if (request.method !== 'POST') return new Response(null, { status: 405, headers: { Allow: 'POST' } });
      try {
        const signature = request.headers.get('service-signature');
        return Response.json(
          (await (signature ? answerWebhook(request, signature) : answerBrowser(request))) ?? {},
        );
      } catch (error) {
        const hidden = error instanceof UploadError ? error.cause : error;
        if (hidden !== undefined) report(hidden);
        return replyTo(error);
      }
    },
    readUploads: async (route, values) =>
      (await find(route).readAll([values].flat().filter(Boolean))) as never,
  };
}
