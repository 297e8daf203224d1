import { createHash } from 'node:crypto';
import { drive } from '../support/connection.ts';
import { report, rounded } from '../support/figures.ts';
import { LARGE, MIB, movieHead } from '../support/payloads.ts';
import { residentMiB } from '../support/processes.ts';
import { StowageApi } from '../support/stowage-api.ts';

const HUGE_BYTES = 2048 * MIB;

/** A 2 GiB movie as a list of views of one buffer. */
function hugeMovie(): Buffer[] {
  const head = movieHead(HUGE_BYTES);
  const block = (n: number) => LARGE.subarray(100 + n, 100 + n + 32 * MIB);
  return [head, block(0).subarray(head.length), ...Array.from({ length: 63 }, (_, n) => block(n + 1))];
}

async function digestOf(pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of pieces) hash.update(piece);
  return hash.digest('hex');
}

async function hugeRoundTrip(api: StowageApi, way: 'PUT' | 'tus'): Promise<void> {
  api.server.command('limits', 'set', '--workspace', api.workspaceId, '--max-file-size', '2GiB');
  const body = hugeMovie();
  await drive(api.server.port, { count: 1, width: 1 }, async (connection) => {
    const session = await api.create(connection, HUGE_BYTES);
    const headers = {
      'tus-resumable': '1.0.0',
      'upload-offset': 0,
      'content-type': 'application/offset+octet-stream',
    };
    await (way === 'PUT'
      ? api.put(connection, session, ...body)
      : connection.send('PATCH', session.resumableUrl, { headers, body }));
    await api.complete(connection, session);
    const download = await fetch((await api.untilCompleted(connection, session.uploadId)).file.url);
    if ((await digestOf(download.body as ReadableStream)) !== (await digestOf(body)))
      throw new Error('The file came back changed.');
  });
}

/** Each case has a server of its own, so that its peak is its own. */
export async function memory(): Promise<void> {
  const atOnce = { count: 32, width: 32 };
  const cases: Record<string, (api: StowageApi) => Promise<unknown>> = {
    '32 PUTs of 50 MiB at once': (api) =>
      api.uploadAll(atOnce, (connection) => api.threeCalls(connection, LARGE)),
    '32 direct uploads of 50 MiB at once': (api) =>
      api.uploadAll(atOnce, (connection) => api.direct(connection, LARGE)),
    '2 GiB by PUT, and back whole': (api) => hugeRoundTrip(api, 'PUT'),
    '2 GiB by tus, and back whole': (api) => hugeRoundTrip(api, 'tus'),
  };
  const rows: Record<string, Record<string, number>> = {};
  for (const [name, run] of Object.entries(cases)) {
    const api = await StowageApi.start();
    const startedAt = performance.now();
    await run(api);
    rows[name] = {
      'peak MiB': residentMiB(api.server.pid),
      seconds: rounded((performance.now() - startedAt) / 1000),
    };
    await api.server.stop();
  }
  report('memory', rows);
}
