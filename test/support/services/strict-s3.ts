import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { pipeline } from 'node:stream';
import { freePort } from './free-port.ts';

const CHECKSUM_HEADER = /^x-amz-(sdk-)?checksum|^x-amz-trailer/;

/** Fronts one of our test stores, and refuses checksum headers as several S3-compatible services do. */
export async function startStrictS3(target: string) {
  const state = { refused: 0, failuresOwed: 0, underWay: 0 };
  const server = createServer((incoming, reply) => {
    state.underWay++;
    reply.on('close', () => state.underWay--);
    const refuse = (status: number, code: string) =>
      incoming.resume().on('end', () => reply.writeHead(status).end(`<Error><Code>${code}</Code></Error>`));
    const { method, headers } = incoming;
    if (Object.keys(headers).some((name) => CHECKSUM_HEADER.test(name))) {
      state.refused++;
      return refuse(501, 'NotImplemented');
    }
    if (method === 'PUT' && state.failuresOwed > 0) {
      state.failuresOwed--;
      return refuse(503, 'SlowDown');
    }
    const onward = request(`${target}${incoming.url}`, { method, headers }, (answer) => {
      pipeline(answer, reply.writeHead(answer.statusCode ?? 502, answer.headers), () => {});
    });
    pipeline(incoming, onward, (error) => error && reply.destroy());
  });
  const port = await freePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    endpoint: `http://127.0.0.1:${port}`,
    refused: () => state.refused,
    underWay: () => state.underWay,
    failNextWrites(count: number) {
      state.failuresOwed = count;
    },
    async dispose() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
