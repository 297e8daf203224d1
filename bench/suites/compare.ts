/** Stowage beside MinIO, nginx and @tus/server. Each round runs both sides of every row, swapping who goes first. */
import { type Connection, drive } from '../support/connection.ts';
import { median, report, rounded } from '../support/figures.ts';
import { LARGE, MIB, SMALL } from '../support/payloads.ts';
import { cpuSeconds, residentMiB, settle } from '../support/processes.ts';
import { startMinioRival, startNginx, startTusServer } from '../support/rivals.ts';
import { type StoredFile, StowageApi } from '../support/stowage-api.ts';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 7);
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
type Run = { seconds: number; cpu: number };
type Row = { unit: string; amount: number; rival: string; ours(): Promise<Run>; theirs(): Promise<Run> };

async function timed(
  server: { port: number; pid: number },
  load: Load,
  task: (connection: Connection, index: number) => Promise<unknown>,
): Promise<Run> {
  const before = cpuSeconds(server.pid);
  const seconds = await drive(server.port, load, task);
  return { seconds, cpu: cpuSeconds(server.pid) - before };
}

/** Each file is first fetched once untimed, so that both sides serve it from the page cache. */
async function download(
  server: { port: number; pid: number },
  load: Load,
  urls: string[],
  size: number,
): Promise<Run> {
  await drive(server.port, { ...load, count: urls.length }, (connection, index) =>
    connection.send('GET', urls[index]),
  );
  return timed(server, load, async (connection, index) => {
    const { length } = await connection.send('GET', urls[index % urls.length]);
    if (length !== size) throw new Error(`A download had ${length} bytes, not ${size}.`);
  });
}

export async function compare(): Promise<void> {
  const api = await StowageApi.start();
  const names = Array.from({ length: LARGE_UPLOADS.count }, (_, n) => `${n}.mp4`);
  const [minio, nginx, tus] = [
    await startMinioRival(),
    await startNginx(Object.fromEntries(names.map((name) => [name, LARGE]))),
    await startTusServer(),
  ];
  const stored = { large: [] as StoredFile[], small: [] as StoredFile[], objects: [] as string[] };
  const urlsOf = (files: StoredFile[]) => files.map(({ url }) => url);

  const putToMinio = async (load: Load, content: Buffer) => {
    const urls = await minio.presign(load.count);
    if (content === SMALL) stored.objects = urls.map(({ get }) => get);
    return timed(minio, load, (connection, index) =>
      connection.send('PUT', urls[index].put, { body: [content] }),
    );
  };
  const inMiB = ({ count }: Load) => ({ unit: 'MiB/s', amount: (count * LARGE.length) / MIB });
  const largePuts = {
    ...inMiB(LARGE_UPLOADS),
    rival: 'MinIO',
    theirs: () => putToMinio(LARGE_UPLOADS, LARGE),
  };
  const smallPuts = {
    unit: 'files/s',
    amount: SMALL_UPLOADS.count,
    rival: 'MinIO',
    theirs: () => putToMinio(SMALL_UPLOADS, SMALL),
  };

  const rows: Record<string, Row> = {
    '50 MiB PUTs, acknowledged': {
      ...largePuts,
      async ours() {
        const sessions = await api.sessions(LARGE_UPLOADS.count, LARGE.length);
        return timed(api.server, LARGE_UPLOADS, (connection, index) =>
          api.put(connection, sessions[index], LARGE),
        );
      },
    },
    '50 MiB PUTs, COMPLETED': {
      ...largePuts,
      async ours() {
        const run = await api.uploadAll(LARGE_UPLOADS, (connection) => api.threeCalls(connection, LARGE));
        stored.large = run.files;
        return run;
      },
    },
    '64 KiB direct uploads, COMPLETED': {
      ...smallPuts,
      async ours() {
        const run = await api.uploadAll(SMALL_UPLOADS, (connection) => api.direct(connection));
        stored.small = run.files;
        return run;
      },
    },
    '50 MiB downloads': {
      ...inMiB(LARGE_DOWNLOADS),
      rival: 'nginx',
      ours: () => download(api.server, LARGE_DOWNLOADS, urlsOf(stored.large), LARGE.length),
      theirs: () =>
        download(
          nginx,
          LARGE_DOWNLOADS,
          names.map((name) => `http://127.0.0.1:${nginx.port}/${name}`),
          LARGE.length,
        ),
    },
    '64 KiB downloads': {
      unit: 'requests/s',
      amount: SMALL_DOWNLOADS.count,
      rival: 'MinIO',
      ours: () => download(api.server, SMALL_DOWNLOADS, urlsOf(stored.small), SMALL.length),
      theirs: () => download(minio, SMALL_DOWNLOADS, stored.objects, SMALL.length),
    },
    '64 KiB three-call uploads, COMPLETED': {
      ...smallPuts,
      ours: () => api.uploadAll(SMALL_UPLOADS, (connection) => api.threeCalls(connection, SMALL)),
    },
    '50 MiB by tus, acknowledged': {
      ...inMiB(LARGE_UPLOADS),
      rival: '@tus/server',
      ours: () =>
        timed(api.server, LARGE_UPLOADS, async (connection) =>
          connection.send('PATCH', (await api.create(connection, LARGE.length)).resumableUrl, TUS_PATCH),
        ),
      theirs: () =>
        timed(tus, LARGE_UPLOADS, async (connection) => {
          const { head } = await connection.send('POST', `http://127.0.0.1:${tus.port}/files`, {
            headers: { ...TUS, 'upload-length': LARGE.length },
          });
          return connection.send('PATCH', /location: (\S+)/i.exec(head)?.[1] as string, TUS_PATCH);
        }),
    },
  };

  const figures = await race(rows);
  const [ours, theirs] = [residentMiB(api.server.pid), residentMiB(minio.pid)];
  report('compare', {
    ...figures,
    'Peak resident memory': {
      ratio: rounded(ours / theirs),
      Stowage: ours,
      rival: 'MinIO',
      theirs,
      unit: 'MiB',
    },
  });
  await Promise.all([api.server.stop(), minio.dispose(), nginx.dispose(), tus.dispose()]);
}

async function race(rows: Record<string, Row>): Promise<Record<string, Record<string, unknown>>> {
  const only = new RegExp(process.env.BENCH_ROWS ?? '');
  const chosen = Object.entries(rows).filter(([name]) => only.test(name));
  const results = chosen.map(() => ({ ours: [] as Run[], theirs: [] as Run[] }));
  // Round 0 warms both sides up, and is not counted.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [at, [, row]] of chosen.entries()) {
      for (const side of round % 2 ? (['theirs', 'ours'] as const) : (['ours', 'theirs'] as const)) {
        await settle();
        const run = await row[side]();
        if (round > 0) results[at][side].push(run);
      }
    }
  }
  return Object.fromEntries(
    chosen.map(([name, { unit, amount, rival }], at) => {
      const { ours, theirs } = results[at];
      const ratios = ours.map((run, round) => theirs[round].seconds / run.seconds);
      const rate = (runs: Run[]) => rounded(amount / median(runs.map(({ seconds }) => seconds)));
      const cpu = (runs: Run[]) => rounded(median(runs.map((run) => run.cpu)));
      const spread = `${rounded(Math.min(...ratios))}–${rounded(Math.max(...ratios))}`;
      return [
        name,
        {
          ratio: rounded(median(ratios)),
          spread,
          Stowage: rate(ours),
          rival,
          theirs: rate(theirs),
          unit,
          'CPU s': cpu(ours),
          'their CPU s': cpu(theirs),
        },
      ];
    }),
  );
}
