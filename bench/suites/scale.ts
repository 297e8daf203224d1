/** Rates with 100,000 stored files and with 1,000,000, on two servers in alternating rounds. */
import { createReadStream, linkSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { finished } from 'node:stream/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { newBlobKey } from '../../src/platform/blobs/blob-store.ts';
import { newId } from '../../src/platform/ids.ts';
import { drive } from '../support/connection.ts';
import { median, report, rounded } from '../support/figures.ts';
import { MIB } from '../support/payloads.ts';
import { settle } from '../support/processes.ts';
import { StowageApi } from '../support/stowage-api.ts';

const ROUNDS = 9;
const UPLOADS = { count: 1500, width: 32 };
const READS = { count: 6000, width: 32 };
/** Stored files share the bytes of this many real uploads through hard links, to spare the disk 64 GiB. */
const ORIGINALS = 100;
const FILES_AN_HOUR = 42_000;

type Row = Record<string, string | number | null>;

/** Copies the rows of real uploads under new ids, each with a blob of its own name. */
async function serverWith(count: number) {
  const api = await StowageApi.start();
  await api.uploadAll({ count: ORIGINALS, width: 8 }, (connection) => api.direct(connection));
  await api.server.stop();

  const db = new DatabaseSync(join(api.server.dataDir, 'stowage.db'));
  const copier = (table: string) => {
    const originals = db.prepare(`select * from ${table}`).all() as Row[];
    const columns = Object.keys(originals[0]);
    const insert = db.prepare(`insert into ${table} (${columns}) values (${columns.map(() => '?')})`);
    return { originals, add: (row: Row) => insert.run(...Object.values(row)) };
  };
  const [sessions, files] = [copier('upload_sessions'), copier('files')];
  const pathOf = (key: unknown) => join(api.server.dataDir, 'blobs', String(key));
  const ids: { uploadId: string; fileId: string }[] = [];
  db.exec('pragma cache_size = -500000; begin');
  for (let n = ORIGINALS; n < count; n++) {
    const [uploadId, fileId, original] = [newId(), newId(), files.originals[n % ORIGINALS]];
    const time = Date.now() - Math.round(((count - n) / FILES_AN_HOUR) * 3_600_000);
    const [key, name] = [newBlobKey(time), `${fileId.slice(-12)}.mp4`];
    mkdirSync(dirname(pathOf(key)), { recursive: true });
    linkSync(pathOf(original.blob_key), pathOf(key));
    sessions.add({
      ...sessions.originals[0],
      id: uploadId,
      file_id: fileId,
      created_at: time,
      ended_at: time,
    });
    files.add({
      ...original,
      id: fileId,
      blob_key: key,
      name,
      search_name: name,
      sort_name: name,
      original_name: name,
      created_at: time,
    });
    ids.push({ uploadId, fileId });
  }
  db.exec('commit; pragma wal_checkpoint(truncate)');
  db.close();
  await api.server.start();
  return { api, ids };
}

/** Puts a server's database in the page cache, where a machine with room keeps it. */
async function warm(dataDir: string): Promise<void> {
  await finished(createReadStream(join(dataDir, 'stowage.db'), { highWaterMark: 4 * MIB }).resume());
}

async function rates({ api, ids }: Awaited<ReturnType<typeof serverWith>>): Promise<Record<string, number>> {
  const anyFile = () => ids[Math.floor(Math.random() * ids.length)];
  const { port } = api.server;
  await warm(api.server.dataDir);
  await settle();
  const uploads = await api.uploadAll(UPLOADS, (connection) => api.direct(connection));
  const statuses = await drive(port, READS, (connection) =>
    api.call(connection, 'GET', `/uploads/session/${anyFile().uploadId}`),
  );
  const urls: string[] = [];
  await drive(port, READS, async (connection) =>
    urls.push((await api.call(connection, 'GET', `/files/${anyFile().fileId}/access`)).access.url),
  );
  const downloads = await drive(port, READS, (connection, n) => connection.send('GET', urls[n]));
  return {
    'Uploads/s': UPLOADS.count / uploads.seconds,
    'Status reads/s': READS.count / statuses,
    'Downloads/s': READS.count / downloads,
  };
}

export async function scale(): Promise<void> {
  const servers = [await serverWith(100_000), await serverWith(1_000_000)];
  const runs: Record<string, number>[][] = [[], []];
  for (let round = 0; round <= ROUNDS; round++) {
    for (const at of round % 2 ? [0, 1] : [1, 0]) {
      const measured = await rates(servers[at]);
      if (round > 0) runs[at].push(measured);
    }
  }
  const rows = Object.keys(runs[0][0]).map((name) => {
    const [few, many] = runs.map((measured) => median(measured.map((run) => run[name])));
    return [
      name,
      { '100,000 files': rounded(few), '1,000,000 files': rounded(many), ratio: rounded(many / few) },
    ];
  });
  report('scale', Object.fromEntries(rows));
  await Promise.all(servers.map(({ api }) => api.server.stop()));
}
