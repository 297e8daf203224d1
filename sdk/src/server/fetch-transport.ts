import type { StowageError } from '../error.ts';
import { readReply } from '../reply.ts';
import { failureOf } from '../retry.ts';
import type { Transport } from '../transfer/transport.ts';
import { networkError } from './connection.ts';
import { unreadable } from './file-system.ts';
import type { Source } from './source.ts';

const READ_BYTES = 256 * 1024;

/**
 * With any other redirect mode than `error`, or with a window, Node's fetch keeps a copy of the whole body in memory.
 * Cloudflare Workers refuse that mode.
 */
function redirectMode(): RequestRedirect {
  try {
    return new Request('http://localhost', { redirect: 'error' }).redirect;
  } catch {
    return 'manual';
  }
}

export function fetchTransport(source: Source, send: typeof fetch): Transport {
  const redirect = redirectMode();
  return async ({ method, url, headers, range, signal, onSent }) => {
    const init: RequestInit & { duplex?: 'half' } = { method, headers, signal, redirect, window: null };
    let readFailure: StowageError | undefined;
    if (range) {
      let position = range.start;
      init.duplex = 'half';
      init.headers = { ...headers, 'Content-Length': `${range.end - range.start}` };
      const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
        onSent(position - range.start);
        // Node's fetch drains the body of a request that has failed.
        if (position === range.end || signal.aborted) return controller.close();
        const bytes = await source
          .read(position, Math.min(range.end, position + READ_BYTES))
          .catch((cause) => {
            readFailure = unreadable(failureOf(cause).message, cause);
            throw readFailure;
          });
        position += bytes.length;
        controller.enqueue(bytes);
      };
      init.body = new ReadableStream({ pull }, { highWaterMark: 0 });
    }
    try {
      return await readReply(await send(url, init));
    } catch (cause) {
      throw readFailure ?? networkError(url, cause);
    }
  };
}
