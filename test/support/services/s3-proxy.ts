import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import { pipeline } from 'node:stream';
import { freePort } from './free-port.ts';

const CHECKSUM_HEADER = /^x-amz-(sdk-)?checksum|^x-amz-trailer/;

interface Refusal {
  status: number;
  code: string;
  message?: string;
  headers?: Record<string, string>;
}

export const SLOW_DOWN: Refusal = { status: 503, code: 'SlowDown' };

/** `stall` never answers, `stall midway` stops after an answer's first bytes, and `lose reply` lets the request take effect. */
export type Fault = Refusal | 'stall' | 'stall midway' | 'lose reply';

/** S3's name for a request to an object. */
function operationOf({ method, url = '' }: IncomingMessage) {
  if (method === 'POST')
    return url.includes('uploadId=') ? 'CompleteMultipartUpload' : 'CreateMultipartUpload';
  if (method === 'PUT') return url.includes('uploadId=') ? 'UploadPart' : 'PutObject';
  return url.includes('x-id=GetObject') ? 'GetObject' : 'other';
}

/** Fronts one of our test stores, to make faults. It refuses checksum headers, as several S3-compatible services do. */
export async function startS3Proxy(target: string) {
  const server = createServer((incoming, reply) => {
    proxy.underWay++;
    reply.on('close', () => proxy.underWay--);
    const refuse = ({ status, code, message = '', headers }: Refusal) =>
      incoming
        .resume()
        .on('end', () =>
          reply
            .writeHead(status, headers)
            .end(`<Error><Code>${code}</Code><Message>${message}</Message></Error>`),
        );
    const { method, headers } = incoming;
    if (Object.keys(headers).some((name) => CHECKSUM_HEADER.test(name))) {
      proxy.checksumsRefused++;
      return refuse({ status: 501, code: 'NotImplemented' });
    }
    const fault = proxy.faultFor(operationOf(incoming), incoming);
    if (typeof fault === 'object') return refuse(fault);
    if (fault === 'stall') return incoming.resume();
    const onward = request(`${target}${incoming.url}`, { method, headers }, (answer) => {
      if (fault === 'lose reply') return answer.resume().on('end', () => reply.destroy());
      reply.writeHead(answer.statusCode ?? 502, answer.headers);
      if (fault !== 'stall midway') return pipeline(answer, reply, () => {});
      return answer.once('data', (chunk) => {
        reply.write(chunk.subarray(0, 2));
        answer.destroy();
      });
    });
    return pipeline(incoming, onward, (error) => error && reply.destroy());
  });
  const port = await freePort();
  const proxy = {
    endpoint: `http://127.0.0.1:${port}`,
    checksumsRefused: 0,
    underWay: 0,
    /** Replace it to make faults. */
    faultFor: (_operation: ReturnType<typeof operationOf>, _request: IncomingMessage): Fault | undefined =>
      undefined,
    async dispose() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return proxy;
}
