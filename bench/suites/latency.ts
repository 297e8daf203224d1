import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type Connection, drive } from '../support/connection.ts';
import { percentile, report, rounded } from '../support/figures.ts';
import { LARGE, SMALL } from '../support/payloads.ts';
import { residentMiB } from '../support/processes.ts';
import { StowageApi } from '../support/stowage-api.ts';

const summary = (times: number[]) => ({
  'p50 ms': rounded(percentile(times, 0.5)),
  'p99 ms': rounded(percentile(times, 0.99)),
  samples: times.length,
});

export async function latency(): Promise<void> {
  const api = await StowageApi.start();
  const { server } = api;
  const startUps: number[] = [];
  for (let run = 0; run < 9; run++) {
    await server.stop();
    startUps.push(await server.start());
  }
  console.log(`Resident when idle: ${residentMiB(server.pid, 'VmRSS')} MiB`);

  const waiting = new Map<string, () => void>();
  const receiver = createServer(async (request, response) => {
    waiting.get(JSON.parse(await text(request)).data.fileId)?.();
    response.end();
  }).listen(0, '127.0.0.1');
  await once(receiver, 'listening');
  server.command(
    'webhooks',
    'create',
    '--workspace',
    api.workspaceId,
    '--url',
    `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`,
  );
  // The load is another workspace's, so that its events do not queue at the endpoint that is being timed.
  const neighbour = new StowageApi(server);

  /** From the complete call of a small file: until it is COMPLETED, by the server's stamp, and until its event. */
  const measure = async (count: number) => {
    const times = { completed: [] as number[], webhook: [] as number[] };
    await drive(server.port, { count, width: 1 }, async (connection) => {
      const session = await api.create(connection, SMALL.length);
      await api.put(connection, session, SMALL);
      const delivered = new Promise<void>((resolve) => waiting.set(session.fileId, resolve));
      const [wallStart, start] = [Date.now(), performance.now()];
      await Promise.all([api.complete(connection, session), delivered]);
      times.webhook.push(performance.now() - start);
      times.completed.push(
        Date.parse((await api.untilCompleted(connection, session.uploadId)).session.completedAt) - wallStart,
      );
    });
    return times;
  };

  const under = async (width: number, task: (connection: Connection) => Promise<unknown>) => {
    let isDone = false;
    const load = drive(server.port, { count: width, width }, async (connection) => {
      while (!isDone) await task(connection);
    });
    const times = await measure(100);
    isDone = true;
    await load;
    return times;
  };

  await measure(20);
  const idle = await measure(300);
  const busy = await under(32, (connection) => neighbour.direct(connection));
  const scanning = await under(4, async (connection) => {
    const { file } = await neighbour.untilCompleted(
      connection,
      await neighbour.threeCalls(connection, LARGE),
    );
    await neighbour.call(connection, 'DELETE', `/files/${file.fileId}`);
  });
  report('latency', {
    'Start-up, until ready': summary(startUps),
    'Complete to webhook, idle': summary(idle.webhook),
    'Complete to webhook, beside 32 small uploads': summary(busy.webhook),
    'Complete to COMPLETED, idle': summary(idle.completed),
    'Complete to COMPLETED, beside four 50 MiB uploads and scans': summary(scanning.completed),
  });
  await server.stop();
  receiver.close().closeAllConnections();
}
