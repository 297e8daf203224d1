// A loopback proxy in front of a test server that can lose, cut, hold or answer chosen requests.
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Fault {
  /** The server handles the request, and the client hears nothing. */
  loseReply?: boolean;
  /** Both connections close after this many bytes of the request's body. */
  cutAfter?: number;
  /** The request's body stops flowing after this many bytes, and the connections stay open. */
  holdAfter?: number;
  cutReplyAfter?: number;
  /** The server never sees the request. */
  answer?: { status: number; body?: string; headers?: Record<string, string> };
  /** Runs before the request goes on. */
  before?(): unknown;
}

function relayBody(incoming, outgoing, fault: Fault, seen) {
  const limit = fault.cutAfter ?? fault.holdAfter ?? Infinity;
  incoming.on('end', () => seen.bytes < limit && outgoing.end());
  incoming.on('data', (chunk) => {
    if (seen.bytes >= limit) return;
    const part = chunk.subarray(0, limit - seen.bytes);
    seen.bytes += part.length;
    incoming.pause();
    outgoing.write(part, () => {
      if (seen.bytes < limit) incoming.resume();
      else if (fault.cutAfter) for (const socket of [outgoing.socket, incoming.socket]) socket?.destroy();
    });
  });
}

/** Lives for the running test. Links in JSON replies are rewritten, so that file bytes come through it too. */
export async function startLossyProxy(target: string) {
  const faults: { pattern: RegExp; fault: Fault }[] = [];
  const requests: { line: string; headers; bytes: number; status?: number; reply?: string }[] = [];
  const { host, port } = new URL(target);

  const server = createServer(async (incoming, response) => {
    const line = `${incoming.method} ${incoming.url}`;
    const seen: (typeof requests)[number] = { line, headers: incoming.headers, bytes: 0 };
    requests.push(seen);
    const index = faults.findIndex(({ pattern }) => pattern.test(line));
    const fault = index < 0 ? {} : faults.splice(index, 1)[0].fault;
    await fault.before?.();
    if (fault.answer) {
      const { status, headers, body } = fault.answer;
      return incoming.resume().on('end', () => response.writeHead(status, headers).end(body));
    }

    const { method, url: path } = incoming;
    const outgoing = forward({
      host: '127.0.0.1',
      port,
      method,
      path,
      headers: { ...incoming.headers, host },
      agent: false,
    });
    outgoing.on('error', () => response.destroy());
    response.on('close', () => outgoing.destroy());
    outgoing.on('response', async (reply) => {
      let body = await buffer(reply).catch(() => undefined);
      seen.status = reply.statusCode;
      if (body && method !== 'HEAD' && reply.headers['content-type']?.startsWith('application/json')) {
        seen.reply = body.toString().replaceAll(target, url);
        body = Buffer.from(seen.reply);
        reply.headers['content-length'] = `${body.length}`;
      }
      if (!body || fault.loseReply) return response.destroy();
      response.writeHead(reply.statusCode, reply.headers);
      if (fault.cutReplyAfter)
        response.write(body.subarray(0, fault.cutReplyAfter), () => response.destroy());
      else response.end(body);
    });
    relayBody(incoming, outgoing, fault, seen);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => server.close().closeAllConnections());

  return {
    url,
    /** Applies to the next request whose `METHOD /path` matches. */
    next: (pattern: RegExp, fault: Fault) => void faults.push({ pattern, fault }),
    seen: (pattern: RegExp) => requests.filter(({ line }) => pattern.test(line)),
  };
}
