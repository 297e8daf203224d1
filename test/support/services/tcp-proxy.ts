import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { freePort } from './free-port.ts';

/** Stands between a client and one of our test servers, to count connections and break them. */
export async function startTcpProxy(target: string) {
  const url = new URL(target);
  const upstream = { host: url.hostname, port: Number(url.port) };
  const clients = new Map<Socket, Socket>();
  let cutAfter: string | undefined;
  let stalled: number | undefined;
  let answeredBytes = 0;

  const server = createServer({ noDelay: true }, (client) => {
    const service = connect({ ...upstream, noDelay: true });
    clients.set(client, service);
    client.on('data', (data) => {
      if (cutAfter === undefined || !data.includes(cutAfter)) return;
      cutAfter = undefined;
      service.unpipe(client);
      service.once('data', () => client.destroy()).resume();
    });
    client.on('error', () => {}).on('close', () => clients.delete(client) && service.destroy());
    service.on('error', () => client.destroy());
    if (stalled !== undefined) return void stalled++;
    client.pipe(service).pipe(client);
    service.on('data', (data) => {
      answeredBytes += data.length;
    });
  });
  url.port = String(await freePort());
  await once(server.listen(Number(url.port), '127.0.0.1'), 'listening');

  const cutAll = () => {
    for (const client of clients.keys()) client.destroy();
  };
  return {
    url: url.href,
    connections: () => clients.size,
    answeredBytes: () => answeredBytes,
    cutAll,
    /** New connections are accepted and never answered. */
    stall() {
      stalled ??= 0;
    },
    /** Connections that are open get no more answers. */
    silence() {
      for (const [client, service] of clients) service.unpipe(client);
    },
    stalled: () => stalled ?? 0,
    /** The next message that holds this text reaches the server, and the answer is lost. */
    loseAnswerTo(text: string) {
      cutAfter = text;
    },
    async dispose() {
      cutAll();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
