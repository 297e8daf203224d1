/** Ten minutes of mixed work beside 1,000 slow connections, with the server's resources sampled each minute. */
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { drive } from '../support/connection.ts';
import { percentile, report, rounded } from '../support/figures.ts';
import { LARGE, MIB, MOVIE_TYPE, movie, SMALL } from '../support/payloads.ts';
import { openFiles, residentMiB } from '../support/processes.ts';
import { StowageApi } from '../support/stowage-api.ts';

const MINUTES = Number(process.env.BENCH_MINUTES ?? 10);
const SLOW_UPLOADS = 800;
const SLOW_DOWNLOADS = 200;
const MEDIUM = movie(4 * MIB);

/** Uploads that send 200 bytes a second, and downloads that read 64 KiB a second. */
async function openSlowConnections(api: StowageApi): Promise<{ openCount(): number; close(): void }> {
  const open = (method: string, url: string, headers: string): Socket => {
    const { host, pathname, search } = new URL(url);
    const socket = connect(api.server.port, '127.0.0.1').on('error', () => {});
    socket.write(`${method} ${pathname}${search} HTTP/1.1\r\nHost: ${host}\r\n${headers}\r\n`);
    return socket;
  };
  const { files } = await api.uploadAll({ count: 1, width: 1 }, (connection) =>
    api.threeCalls(connection, LARGE),
  );
  const putHeaders = `Content-Type: ${MOVIE_TYPE}\r\nContent-Length: ${LARGE.length}\r\n`;
  const uploads = (await api.sessions(SLOW_UPLOADS, LARGE.length)).map(({ uploadUrl }) =>
    open('PUT', uploadUrl, putHeaders).resume(),
  );
  // An upload holds its first bytes for the content check. Sent at once, they count from the first minute.
  for (const socket of uploads) socket.write(SMALL);
  const downloads = Array.from({ length: SLOW_DOWNLOADS }, () => open('GET', files[0].url, ''));
  const trickle = setInterval(() => {
    for (const socket of uploads) socket.write(SMALL.subarray(0, 200));
    for (const socket of downloads) socket.read(64 * 1024);
  }, 1000);
  const sockets = [...uploads, ...downloads];
  return {
    openCount: () => sockets.filter((socket) => !socket.destroyed).length,
    close() {
      clearInterval(trickle);
      for (const socket of sockets) socket.destroy();
    },
  };
}

export async function endurance(): Promise<void> {
  const api = await StowageApi.start();
  const { pid, port, dataDir } = api.server;
  const db = new DatabaseSync(join(dataDir, 'stowage.db'), { readOnly: true });
  const slow = await openSlowConnections(api);
  const rows: Record<string, Record<string, number>> = {};
  const resources = () => ({
    'resident MiB': residentMiB(pid, 'VmRSS'),
    'open files': openFiles(pid),
    'jobs owed': (db.prepare('select count(*) as jobs from jobs').get() as { jobs: number }).jobs,
    'slow connections': slow.openCount(),
  });

  for (let minute = 1; minute <= MINUTES; minute++) {
    const endsAt = Date.now() + 60_000;
    const cycles: number[] = [];
    await drive(port, { count: 8, width: 8 }, async (connection, lane) => {
      while (Date.now() < endsAt) {
        const startedAt = performance.now();
        const uploadId = await (lane % 2
          ? api.direct(connection)
          : api.threeCalls(connection, lane === 0 ? MEDIUM : SMALL));
        const { file } = await api.untilCompleted(connection, uploadId);
        await connection.send('GET', file.url);
        await api.call(connection, 'DELETE', `/files/${file.fileId}`);
        cycles.push(performance.now() - startedAt);
      }
    });
    rows[`Minute ${minute}`] = {
      ...resources(),
      'files in, out and deleted': cycles.length,
      'p99 ms': rounded(percentile(cycles, 0.99)),
    };
    console.log(minute, JSON.stringify(rows[`Minute ${minute}`]));
  }
  slow.close();
  await sleep(5000);
  report('endurance', { ...rows, Afterwards: resources() });
  db.close();
  await api.server.stop();
}
