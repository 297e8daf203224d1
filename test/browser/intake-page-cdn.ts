import { once } from 'node:events';
import { createServer, request as forward, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, beforeEach } from 'vitest';

/** A reverse proxy that gives a test server's CDN an origin of its own, and misbehaves on request. */
export class Cdn {
  url = '';
  upstreamPort = 0;
  requests: { method: string; headers: IncomingHttpHeaders }[] = [];
  /** Passes on this many bytes of each body, and then no more. */
  holdAfter = Infinity;
  /** Bodies that have been held. */
  held = 0;
  largestBody = Infinity;
  /** Cuts every connection. */
  isDown = false;

  readonly server = createServer((request, response) => {
    const { method = '', url: path, headers } = request;
    if (this.isDown) return request.socket.destroy();
    this.requests.push({ method, headers });
    if (Number(headers['content-length']) > this.largestBody) {
      // A page can read a refusal from another origin only if the proxy adds this header to it.
      const refusal = { 'content-type': 'text/html', 'access-control-allow-origin': '*' };
      return request.resume().on('end', () => response.writeHead(413, refusal).end('<h1>413 Too Large</h1>'));
    }
    const upstream = forward(
      { host: '127.0.0.1', port: this.upstreamPort, method, path, headers, agent: false },
      (reply) => reply.pipe(response.writeHead(reply.statusCode as number, reply.headers)),
    );
    let room = this.holdAfter;
    request.on('data', (chunk: Buffer) => {
      const isLast = room <= chunk.length;
      if (room > 0) upstream.write(chunk.subarray(0, room), () => isLast && this.held++);
      room -= chunk.length;
    });
    request.on('end', () => room >= 0 && upstream.end());
    upstream.on('error', () => response.destroy());
    response.on('close', () => upstream.destroy());
  });

  /** Where each PATCH began. */
  offsets() {
    return this.requests
      .filter(({ method }) => method === 'PATCH')
      .map(({ headers }) => Number(headers['upload-offset']));
  }

  /** For `useStowage({ env })`. */
  settings = (port: number) => {
    this.upstreamPort = port;
    return { STOWAGE_CDN_URL: this.url };
  };
}

/** Call it before `useStowage`. */
export function useCdn() {
  const cdn = new Cdn();
  beforeAll(async () => {
    await once(cdn.server.listen(0, '127.0.0.1'), 'listening');
    cdn.url = `http://127.0.0.1:${(cdn.server.address() as AddressInfo).port}`;
  });
  beforeEach(() => {
    Object.assign(cdn, { requests: [], holdAfter: Infinity, held: 0, largestBody: Infinity, isDown: false });
  });
  afterAll(() => {
    cdn.server.closeAllConnections();
    cdn.server.close();
  });
  return cdn;
}
