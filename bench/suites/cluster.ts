/** PostgreSQL and MinIO, on this machine with everything else. */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { buildCommit, RELEASES } from '../../test/compatibility/stored-data-source.ts';
import { startMinio } from '../../test/support/services/minio.ts';
import { startPostgres } from '../../test/support/services/postgres.ts';
import { drive } from '../support/connection.ts';
import { report, rounded } from '../support/figures.ts';
import { LARGE, MIB } from '../support/payloads.ts';
import { cpuSeconds } from '../support/processes.ts';
import { type Race, runRaces } from '../support/race.ts';
import { StowageApi } from '../support/stowage-api.ts';
import { StowageServer } from '../support/stowage-server.ts';

const SMALL_UPLOADS = { count: 600, width: 32 };
const LARGE_UPLOADS = { count: 4, width: 4 };
const SMALL_DOWNLOADS = { count: 1000, width: 32 };
const SCANS_AT_ONCE = 4;
const SCAN_MS = 200;
const FILES_FOR_A_WORKER = 240;

async function startServices() {
  const [postgres, minio] = await Promise.all([startPostgres(), startMinio()]);
  return {
    /** For an installation with a database and a bucket of its own. */
    settings: async () => ({
      STOWAGE_SECRET: randomBytes(32).toString('hex'),
      STOWAGE_DATABASE_URL: await postgres.createDatabase(),
      STOWAGE_S3_BUCKET: await minio.createBucket(),
      STOWAGE_S3_ENDPOINT: minio.endpoint,
      AWS_ACCESS_KEY_ID: minio.credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: minio.credentials.secretAccessKey,
      AWS_REGION: 'us-east-1',
    }),
    dispose: () => Promise.all([postgres.dispose(), minio.dispose()]),
  };
}

/** One process with every role, beside the first release. */
export async function cluster(): Promise<void> {
  const releaseBin = join(await buildCommit(RELEASES[0]), 'dist/stowage.cjs');
  const services = await startServices();
  const today = await StowageApi.start(await services.settings());
  const release = await StowageApi.start(await services.settings(), 'all', releaseBin);
  const urls = new Map<StowageApi, string[]>();
  const race = (
    name: string,
    unit: string,
    amount: number,
    run: (api: StowageApi) => ReturnType<Race['sides'][0]>,
  ): Race => ({
    unit,
    amount,
    sides: { Stowage: () => run(today), 'The first release': () => run(release) },
    rows: { [name]: ['Stowage', 'The first release'] },
  });

  const races = [
    race('64 KiB direct uploads', 'files/s', SMALL_UPLOADS.count, async (api) => {
      const run = await api.uploadAll(SMALL_UPLOADS, (connection) => api.direct(connection));
      urls.set(
        api,
        run.files.map(({ url }) => url),
      );
      return run;
    }),
    race('50 MiB PUTs', 'MiB/s', (LARGE_UPLOADS.count * LARGE.length) / MIB, (api) =>
      api.uploadAll(LARGE_UPLOADS, (connection) => api.threeCalls(connection, LARGE)),
    ),
    race('64 KiB downloads', 'requests/s', SMALL_DOWNLOADS.count, async (api) => {
      const [files = [], before] = [urls.get(api), cpuSeconds(api.server.pid)];
      const seconds = await drive(api.server.port, SMALL_DOWNLOADS, (connection, n) =>
        connection.send('GET', files[n % files.length]),
      );
      return { seconds, cpu: cpuSeconds(api.server.pid) - before };
    }),
  ];
  report('cluster', await runRaces(races, 5));
  await Promise.all([today.server.stop(), release.server.stop()]);
  await services.dispose();
}

/** Speaks enough of clamd's protocol to clear every stream, a few at a time and slowly. */
async function startSlowClamd() {
  const limit = pLimit(SCANS_AT_ONCE);
  const server = createServer((socket) => {
    let seen = Buffer.alloc(0);
    let nextLength = 'zINSTREAM\0'.length;
    socket.on('error', () => {});
    socket.on('data', async (data) => {
      seen = Buffer.concat([seen, data]);
      if (seen.toString('latin1', 0, 6) === 'zPING\0') socket.end('PONG\0');
      if (seen.toString('latin1', 0, 9) === 'zVERSION\0') socket.end('ClamAV 1.0.0\0');
      while (nextLength + 4 <= seen.length) {
        const length = seen.readUInt32BE(nextLength);
        nextLength += 4 + length;
        if (length === 0) await limit(() => sleep(SCAN_MS)).then(() => socket.end('stream: OK\0'));
      }
    });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `tcp://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** One api and edge process, and one, two or four workers. Each has a scanner of its own, which is the limit. */
export async function workers(): Promise<void> {
  const services = await startServices();
  const settings = await services.settings();
  const api = await StowageApi.start(settings, 'api,edge');
  const running: StowageServer[] = [];
  const rows: Record<string, Record<string, number>> = {};
  let rateOfOne: number | undefined;
  for (const count of [1, 2, 4]) {
    while (running.length < count) {
      const worker = new StowageServer({ ...settings, STOWAGE_CLAMD: await startSlowClamd() }, 'worker');
      await worker.start();
      running.push(worker);
    }
    const upload = (files: number) =>
      api.uploadAll({ count: files, width: 8 }, (connection) => api.direct(connection));
    await upload(40 * count);
    const rate = (FILES_FOR_A_WORKER * count) / (await upload(FILES_FOR_A_WORKER * count)).seconds;
    rateOfOne ??= rate;
    rows[`Workers: ${count}`] = { 'files/s': rounded(rate), ratio: rounded(rate / rateOfOne) };
  }
  report('workers', rows);
  await Promise.all([api.server, ...running].map((server) => server.stop()));
  await services.dispose();
}
