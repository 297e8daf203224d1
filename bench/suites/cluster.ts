import { randomBytes } from 'node:crypto';
import { startMinio } from '../../test/support/services/minio.ts';
import { startPostgres } from '../../test/support/services/postgres.ts';
import { drive } from '../support/connection.ts';
import { report, rounded } from '../support/figures.ts';
import { LARGE, MIB } from '../support/payloads.ts';
import { residentMiB, settle } from '../support/processes.ts';
import { StowageApi } from '../support/stowage-api.ts';
import { StowageServer } from '../support/stowage-server.ts';

/** One api and edge process, and one or two workers, on PostgreSQL and MinIO, all on this machine. */
export async function cluster(): Promise<void> {
  const [postgres, minio] = await Promise.all([startPostgres(), startMinio()]);
  const settings = {
    STOWAGE_SECRET: randomBytes(32).toString('hex'),
    STOWAGE_DATABASE_URL: await postgres.createDatabase(),
    STOWAGE_S3_BUCKET: await minio.createBucket(),
    STOWAGE_S3_ENDPOINT: minio.endpoint,
    AWS_ACCESS_KEY_ID: minio.credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: minio.credentials.secretAccessKey,
    AWS_REGION: 'us-east-1',
  };
  const api = await StowageApi.start(settings, 'api,edge');
  const workers = [new StowageServer(settings, 'worker'), new StowageServer(settings, 'worker')];
  const rows: Record<string, Record<string, number>> = {};

  for (const [at, worker] of workers.entries()) {
    await worker.start();
    await api.uploadAll({ count: 500, width: 32 }, (connection) => api.direct(connection));
    await settle();
    const small = await api.uploadAll({ count: 1000, width: 32 }, (connection) => api.direct(connection));
    const large = await api.uploadAll({ count: 12, width: 4 }, (connection) =>
      api.threeCalls(connection, LARGE),
    );
    const seconds = await drive(api.server.port, { count: 2000, width: 32 }, (connection, n) =>
      connection.send('GET', small.files[n % 1000].url),
    );
    rows[at === 0 ? 'One worker' : 'Two workers'] = {
      '64 KiB files/s': rounded(1000 / small.seconds),
      '50 MiB files, MiB/s': rounded((12 * LARGE.length) / MIB / large.seconds),
      '64 KiB downloads/s': rounded(2000 / seconds),
      'edge peak MiB': residentMiB(api.server.pid),
      'worker peak MiB': residentMiB(worker.pid),
    };
  }
  report('cluster', rows);
  await Promise.all([api.server, ...workers].map((server) => server.stop()));
  await Promise.all([postgres.dispose(), minio.dispose()]);
}
