/** The handler for servers that do not speak `fetch`. Their types are described by shape, so none is imported. */
import { MAX_BODY_BYTES, type UploadRouter } from './upload-router.ts';

type Handled = Pick<UploadRouter, 'handler'>;

interface RequestHead {
  method?: string;
  url?: string;
  headers: Record<string, string | string[] | undefined>;
}

interface NodeRequest extends RequestHead, AsyncIterable<Uint8Array> {
  readableEnded: boolean;
  /** From Express. */
  body?: unknown;
  originalUrl?: string;
  protocol?: string;
}

interface NodeResponse {
  writeHead(status: number, headers: Record<string, string>): unknown;
  end(body: string): unknown;
  destroy(): unknown;
}

interface FastifyScope {
  removeAllContentTypeParsers(): void;
  addContentTypeParser(type: string, parser: (request: unknown, payload: unknown) => Promise<void>): void;
  post(path: string, handler: (request: RequestHead & { raw: NodeRequest }) => Promise<Response>): unknown;
}

const originals = new WeakMap<Request, unknown>();

/** In `authorize`: the request of Node, Express or Fastify, with whatever your middleware has put on it. */
export function originalRequest<Original>(request: Request): Original {
  if (!originals.has(request)) throw new TypeError('This request came through no adapter.');
  return originals.get(request) as Original;
}

async function bodyOf(incoming: NodeRequest): Promise<BodyInit> {
  const { body } = incoming;
  // A body parser came first. Stowage writes webhooks with JSON.stringify, so this gives the signed text again.
  if (incoming.readableEnded)
    return typeof body === 'string' || body instanceof Uint8Array ? (body as BodyInit) : JSON.stringify(body);
  const chunks: Uint8Array[] = [];
  let size = 0;
  // What is past the limit is read and dropped, since leaving the loop would close the socket before the refusal.
  for await (const chunk of incoming) {
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
    size += chunk.length;
  }
  return new Blob(chunks as BlobPart[]);
}

async function handle(router: Handled, incoming: NodeRequest, original: unknown): Promise<Response> {
  const { method, protocol = 'http', originalUrl = incoming.url } = incoming;
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(incoming.headers)) {
    // HTTP/2's own fields start with a colon.
    if (!name.startsWith(':')) for (const value of [values].flat()) headers.append(name, value);
  }
  const url = `${protocol}://${incoming.headers.host ?? incoming.headers[':authority']}${originalUrl}`;
  const request = new Request(url, {
    method,
    headers,
    body: method === 'POST' ? await bodyOf(incoming) : null,
  });
  originals.set(request, original);
  return router.handler(request);
}

/** For `node:http`, and for whatever passes its request and response on. */
export function toNodeHandler(
  router: Handled,
): (request: NodeRequest, response: NodeResponse) => Promise<void> {
  return async (incoming, outgoing) => {
    try {
      const response = await handle(router, incoming, incoming);
      const text = await response.text();
      outgoing.writeHead(response.status, Object.fromEntries(response.headers));
      outgoing.end(text);
    } catch {
      // The handler answers its own errors, so this request was cut or had no usable Host.
      outgoing.destroy();
    }
  };
}

/** `app.post('/api/upload', toExpressHandler(router))`, before or after `express.json()`. */
export const toExpressHandler = toNodeHandler;

/** `app.register(toFastifyPlugin(router), { prefix: '/api/upload' })` */
export function toFastifyPlugin(router: Handled): (scope: unknown) => Promise<void> {
  return async (scope) => {
    const routes = scope as FastifyScope;
    // Only within this plugin: the handler reads the body itself.
    routes.removeAllContentTypeParsers();
    routes.addContentTypeParser('*', async () => {});
    routes.post('/', (request) => handle(router, request.raw, request));
  };
}
