import { once } from 'node:events';
import {
  createServer,
  type IncomingMessage,
  type OutgoingHttpHeaders,
  type RequestListener,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** For the `NODE_OPTIONS` of a server that is given a host name to fetch from. */
export const FAKE_RESOLVER = `--import=${new URL('fake-resolver.mjs', import.meta.url)}`;

export const file =
  (content: Buffer | string = 'hello', headers: OutgoingHttpHeaders = {}, status = 200): RequestListener =>
  (_request, response) =>
    response.writeHead(status, headers).end(Buffer.from(content));

export const redirect = (location: string, status = 302) => file('', { location }, status);

/** A web site on loopback for the current test, with a handler for each path or one for all. */
export async function startSite(
  pages: RequestListener | Record<string, RequestListener>,
  { address = '127.0.0.1', port: wanted = 0 } = {},
) {
  const seen = { requests: [] as IncomingMessage[], connections: 0 };
  const server = createServer((request, response) => {
    seen.requests.push(request);
    const page = typeof pages === 'function' ? pages : pages[String(request.url).split('?')[0]];
    (page ?? file('', {}, 404))(request, response);
  }).on('connection', () => seen.connections++);
  await once(server.listen(wanted, address), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return Object.assign(seen, { port, url: `http://${address}:${port}` });
}

/** Sends the start of a file, and the rest once `finish` is called. */
export function heldFile() {
  let finish = () => {};
  const finished = new Promise<void>((resolve) => {
    finish = resolve;
  });
  const page: RequestListener = (_request, response) => {
    response.writeHead(200, { 'content-length': 5 }).write('he');
    void finished.then(() => response.end('llo'));
  };
  return { page, finish };
}
