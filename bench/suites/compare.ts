/** Stowage beside MinIO, SeaweedFS, nginx and @tus/server, and beside itself with encryption. */
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../test/support/services/free-port.ts';
import { type Connection, drive } from '../support/connection.ts';
import { report, rounded } from '../support/figures.ts';
import { LARGE, MIB, SMALL } from '../support/payloads.ts';
import { cpuSeconds, residentMiB } from '../support/processes.ts';
import { type Race, type Run, runRaces } from '../support/race.ts';
import {
  type ObjectStore,
  startMinioRival,
  startNginx,
  startNginxBefore,
  startSeaweedRival,
  startTusServer,
} from '../support/rivals.ts';
import { type StoredFile, StowageApi } from '../support/stowage-api.ts';

const ROUNDS = 7;
/** Hides the SHA instructions from Node, as on a processor that lacks them. */
const WITHOUT_SHA = { OPENSSL_ia32cap: ':~0x20000000' };
const LARGE_UPLOADS = { count: 12, width: 4 };
const SMALL_UPLOADS = { count: 2000, width: 32 };
const LARGE_DOWNLOADS = { count: 96, width: 4 };
const SMALL_DOWNLOADS = { count: 8000, width: 32 };
const TUS = { 'tus-resumable': '1.0.0' };
const TUS_PATCH = {
  headers: { ...TUS, 'upload-offset': 0, 'content-type': 'application/offset+octet-stream' },
  body: [LARGE],
};

type Load = typeof LARGE_UPLOADS;
type Server = { port: number; pid: number };

async function timed(
  server: Server,
  load: Load,
  task: (connection: Connection, index: number) => Promise<unknown>,
): Promise<Run> {
  const before = cpuSeconds(server.pid);
  const seconds = await drive(server.port, load, task);
  return { seconds, cpu: cpuSeconds(server.pid) - before };
}

/** Without this, the large files of one run would fill 30 GB. Stowage removes the bytes after it has answered. */
async function remove(
  server: Server,
  names: string[],
  removeOne: (connection: Connection, name: string) => Promise<unknown>,
): Promise<void> {
  await drive(server.port, { count: names.length, width: 1 }, (connection, index) =>
    removeOne(connection, names[index]),
  );
  await sleep(1000);
}

/** Each file is first fetched once untimed, so that both sides serve it from the page cache. */
async function download(server: Server, load: Load, urls: string[], size: number): Promise<Run> {
  await drive(server.port, { ...load, count: urls.length }, (connection, index) =>
    connection.send('GET', urls[index]),
  );
  return timed(server, load, async (connection, index) => {
    const { length } = await connection.send('GET', urls[index % urls.length]);
    if (length !== size) throw new Error(`A download had ${length} bytes, not ${size}.`);
  });
}

export async function compare(): Promise<void> {
  const frontPort = await freePort();
  const api = await StowageApi.start();
  const withoutSha = await StowageApi.start(WITHOUT_SHA);
  const encrypted = await StowageApi.start({ STOWAGE_ENCRYPTION_KEY: randomBytes(32).toString('base64') });
  const behind = await StowageApi.start({
    STOWAGE_TRUST_PROXY: '127.0.0.1',
    STOWAGE_ACCEL_REDIRECT: '/stowage-blobs',
  });
  const names = Array.from({ length: LARGE_UPLOADS.count }, (_, n) => `${n}.mp4`);
  const [minio, seaweed, nginx, front, tus] = [
    await startMinioRival(),
    await startSeaweedRival(),
    await startNginx(Object.fromEntries(names.map((name) => [name, LARGE]))),
    await startNginxBefore(behind.server, frontPort),
    await startTusServer(),
  ];
  /** What each server stored last. */
  const stored = { large: new Map<object, StoredFile[]>(), small: new Map<object, string[]>() };

  const put = (store: ObjectStore, load: Load, content: Buffer) => async () => {
    const urls = await store.newUrls(load.count);
    const run = await timed(store, load, (connection, index) =>
      connection.send('PUT', urls[index].put, { body: [content] }),
    );
    if (content === SMALL)
      stored.small.set(
        store,
        urls.map(({ get }) => get),
      );
    else
      await remove(
        store,
        urls.map((url) => url.remove),
        (connection, url) => connection.send('DELETE', url),
      );
    return run;
  };
  const uploadLarge = (to: StowageApi) => async () => {
    const run = await to.uploadAll(LARGE_UPLOADS, (connection) => to.threeCalls(connection, LARGE));
    const earlier = (stored.large.get(to) ?? []).map(({ fileId }) => fileId);
    await remove(to.server, earlier, (connection, id) => to.call(connection, 'DELETE', `/files/${id}`));
    stored.large.set(to, run.files);
    return run;
  };
  const byOurTus = async () => {
    const ids: string[] = [];
    const run = await timed(api.server, LARGE_UPLOADS, async (connection) => {
      const { uploadId, resumableUrl } = await api.create(connection, LARGE.length);
      ids.push(uploadId);
      await connection.send('PATCH', resumableUrl, TUS_PATCH);
    });
    await remove(api.server, ids, (connection, id) =>
      api.call(connection, 'DELETE', `/uploads/session/${id}`),
    );
    return run;
  };
  const byTheirTus = async () => {
    const urls: string[] = [];
    const run = await timed(tus, LARGE_UPLOADS, async (connection, index) => {
      const { head } = await connection.send('POST', `http://127.0.0.1:${tus.port}/files`, {
        headers: { ...TUS, 'upload-length': LARGE.length },
      });
      urls[index] = /location: (\S+)/i.exec(head)?.[1] as string;
      await connection.send('PATCH', urls[index], TUS_PATCH);
    });
    await remove(tus, urls, (connection, url) => connection.send('DELETE', url, { headers: TUS }));
    return run;
  };
  const uploadDirect = (to: StowageApi) => async () => {
    const run = await to.uploadAll(SMALL_UPLOADS, (connection) => to.direct(connection));
    stored.small.set(
      to,
      run.files.map(({ url }) => url),
    );
    return run;
  };
  const inThreeCalls = (to: StowageApi) => () =>
    to.uploadAll(SMALL_UPLOADS, (connection) => to.threeCalls(connection, SMALL));
  const downloadLarge =
    (from: StowageApi, server: Server = from.server) =>
    async () => {
      if (!stored.large.has(from)) await uploadLarge(from)();
      const urls = (stored.large.get(from) ?? []).map(({ url }) => url);
      return download(server, LARGE_DOWNLOADS, urls, LARGE.length);
    };
  const downloadSmall = (from: object, server: Server, fill: () => Promise<Run>) => async () => {
    if (!stored.small.has(from)) await fill();
    return download(server, SMALL_DOWNLOADS, stored.small.get(from) ?? [], SMALL.length);
  };
  const inMiB = ({ count }: Load) => ({ unit: 'MiB/s', amount: (count * LARGE.length) / MIB });

  const races: Race[] = [
    {
      ...inMiB(LARGE_UPLOADS),
      sides: {
        Stowage: uploadLarge(api),
        MinIO: put(minio, LARGE_UPLOADS, LARGE),
        withoutSha: uploadLarge(withoutSha),
        encrypted: uploadLarge(encrypted),
      },
      rows: {
        '50 MiB PUTs': ['Stowage', 'MinIO'],
        '50 MiB PUTs, no SHA': ['withoutSha', 'MinIO'],
        '50 MiB PUTs, encrypted': ['encrypted', 'Stowage'],
      },
    },
    {
      unit: 'files/s',
      amount: SMALL_UPLOADS.count,
      sides: {
        SeaweedFS: put(seaweed, SMALL_UPLOADS, SMALL),
        threeCalls: inThreeCalls(api),
        direct: uploadDirect(api),
        MinIO: put(minio, SMALL_UPLOADS, SMALL),
        directWithoutSha: uploadDirect(withoutSha),
        threeCallsWithoutSha: inThreeCalls(withoutSha),
      },
      rows: {
        '64 KiB direct uploads': ['direct', 'MinIO'],
        '64 KiB direct uploads, no SHA': ['directWithoutSha', 'MinIO'],
        '64 KiB direct uploads, beside SeaweedFS': ['direct', 'SeaweedFS'],
        '64 KiB in three calls': ['threeCalls', 'MinIO'],
        '64 KiB in three calls, no SHA': ['threeCallsWithoutSha', 'MinIO'],
      },
    },
    {
      ...inMiB(LARGE_DOWNLOADS),
      sides: {
        behindNginx: downloadLarge(behind, front),
        nginx: () =>
          download(
            nginx,
            LARGE_DOWNLOADS,
            names.map((name) => `http://127.0.0.1:${nginx.port}/${name}`),
            LARGE.length,
          ),
        Stowage: downloadLarge(api),
        encrypted: downloadLarge(encrypted),
      },
      rows: {
        '50 MiB downloads': ['Stowage', 'nginx'],
        '50 MiB downloads, behind nginx': ['behindNginx', 'nginx'],
        '50 MiB downloads, encrypted': ['encrypted', 'Stowage'],
      },
    },
    {
      unit: 'requests/s',
      amount: SMALL_DOWNLOADS.count,
      sides: {
        MinIO: downloadSmall(minio, minio, put(minio, SMALL_UPLOADS, SMALL)),
        Stowage: downloadSmall(api, api.server, uploadDirect(api)),
        SeaweedFS: downloadSmall(seaweed, seaweed, put(seaweed, SMALL_UPLOADS, SMALL)),
      },
      rows: {
        '64 KiB downloads': ['Stowage', 'MinIO'],
        '64 KiB downloads, beside SeaweedFS': ['Stowage', 'SeaweedFS'],
      },
    },
    {
      ...inMiB(LARGE_UPLOADS),
      sides: { Stowage: byOurTus, '@tus/server': byTheirTus },
      rows: { '50 MiB by tus': ['Stowage', '@tus/server'] },
    },
  ];

  const figures = await runRaces(races, ROUNDS);
  const [ours, theirs] = [residentMiB(api.server.pid), residentMiB(minio.pid)];
  const memory = { ratio: rounded(ours / theirs), Stowage: ours, rival: 'MinIO', theirs, unit: 'MiB' };
  report('compare', { ...figures, 'Peak resident memory': memory });
  await Promise.all([api, withoutSha, encrypted, behind].map(({ server }) => server.stop()));
  await Promise.all([minio, seaweed, nginx, front, tus].map((rival) => rival.dispose()));
}
