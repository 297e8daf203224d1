import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { drive } from '../support/connection.ts';
import { median, report, rounded } from '../support/figures.ts';
import { movie } from '../support/payloads.ts';
import { childrenMiB, residentMiB } from '../support/processes.ts';
import { startIpx } from '../support/rivals.ts';
import { StowageApi } from '../support/stowage-api.ts';
import { scratchDirectory } from '../support/stowage-server.ts';

const ROUNDS = 21;
const PARAMETERS = 'width=1200&format=webp&quality=80';

/** Blotches of three sizes, which compress about as a phone's photo does. */
async function photo(): Promise<Buffer> {
  const blotches = (size: number) => {
    const raw = { width: 4000 / size, height: 3000 / size, channels: 3 } as const;
    return sharp(randomBytes(raw.width * raw.height * 3), { raw })
      .resize(4000, 3000)
      .raw()
      .toBuffer();
  };
  const [large, medium, fine] = await Promise.all([200, 10, 2].map(blotches));
  const pixels = large.map((value, at) => value * 0.75 + medium[at] * 0.15 + fine[at] * 0.1);
  return sharp(pixels, { raw: { width: 4000, height: 3000, channels: 3 } })
    .jpeg({ quality: 90 })
    .toBuffer();
}

/** Uploads a public file, and gives its URL with these image parameters. */
async function store(api: StowageApi, name: string, content: Buffer, parameters = ''): Promise<string> {
  const body = new FormData();
  body.set('projectId', api.projectId);
  body.set('isPublic', 'true');
  body.set('file', new Blob([content]), name);
  const headers = { authorization: api.authorization };
  const reply = await fetch(`${api.server.url}/api/v1/uploads/direct`, { method: 'POST', headers, body });
  const { uploadId, fileId } = await reply.json();
  let url = '';
  await drive(api.server.port, { count: 1, width: 1 }, async (connection) => {
    await api.untilCompleted(connection, uploadId);
    ({ url } = (await api.call(connection, 'GET', `/files/${fileId}/access?${parameters}`)).access);
  });
  return url;
}

async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

async function bytesAt(url: string): Promise<Buffer> {
  const reply = await fetch(url);
  if (!reply.ok) throw new Error(`${url} gave ${reply.status}: ${await reply.text()}`);
  return Buffer.from(await reply.arrayBuffer());
}

/** The peak signal-to-noise ratio in dB, beside the same picture before it was encoded. */
async function likeness(picture: Buffer, original: Buffer): Promise<number> {
  const [got, ideal] = await Promise.all(
    [picture, original].map((image) => sharp(image).resize(1200).raw().toBuffer()),
  );
  const squares = got.reduce((sum, value, at) => sum + (value - ideal[at]) ** 2, 0);
  return 10 * Math.log10((255 ** 2 * got.length) / squares);
}

/** Runs both sides in each round, after one to warm up, and swaps who goes first. Each gives a time. */
async function race(...sides: [() => Promise<number>, () => Promise<number>]) {
  const times: number[][] = [[], []];
  for (let round = 0; round <= ROUNDS; round++)
    for (const side of round % 2 ? [0, 1] : [1, 0]) times[side][round] = await sides[side]();
  const [ours, theirs] = times.map((all) => all.slice(1));
  const ratio = median(ours.map((time, round) => theirs[round] / time));
  return { 'our ms': rounded(median(ours)), 'their ms': rounded(median(theirs)), ratio: rounded(ratio) };
}

async function speed(): Promise<Record<string, Record<string, number>>> {
  const [api, folder, original] = [await StowageApi.start(), scratchDirectory(), await photo()];
  writeFileSync(join(folder, 'a.jpg'), original);
  const ipx = await startIpx(folder);
  const theirUrl = `http://127.0.0.1:${ipx.port}/w_1200,f_webp,q_80/a.jpg`;
  const firstOf = (count: number) =>
    race(
      async () => {
        const urls = await Promise.all(
          Array.from({ length: count }, () => store(api, 'a.jpg', original, PARAMETERS)),
        );
        return millisecondsOf(() => Promise.all(urls.map(bytesAt)));
      },
      () => millisecondsOf(() => Promise.all(Array(count).fill(theirUrl).map(bytesAt))),
    );
  const rows = {
    'One first picture, beside ipx': await firstOf(1),
    'Eight at once, beside ipx': await firstOf(8),
  };

  const results = [await bytesAt(await store(api, 'a.jpg', original, PARAMETERS)), await bytesAt(theirUrl)];
  for (const [at, name] of ['Stowage', 'ipx'].entries()) {
    const dB = rounded(await likeness(results[at], original));
    console.log(`${name} made ${results[at].length} bytes of ${original.length}, at ${dB} dB.`);
  }
  await ipx.dispose();

  const cached = await store(api, 'a.jpg', original, 'width=640&format=webp&signed=true');
  const file = await store(api, 'a.mp4', movie((await bytesAt(cached)).length), 'signed=true');
  const downloads = (url: string) => async () =>
    1000 *
    (await drive(api.server.port, { count: 4000, width: 32 }, (connection) => connection.send('GET', url)));
  const ofCache = await race(downloads(cached), downloads(file));
  await api.server.stop();
  return { ...rows, '4,000 cached pictures, beside files of their size': ofCache };
}

/** Small files that take the most memory to decode. The last is too large for the default budget. */
async function costlyImages(): Promise<[string, Buffer][]> {
  const flat = (side: number) =>
    sharp({ create: { width: side, height: side, channels: 3, background: '#c33' } });
  return [
    ['a.gif', await flat(8000).gif({ effort: 1 }).toBuffer()],
    ['a.png', await flat(8000).toColourspace('rgb16').png({ progressive: true }).toBuffer()],
    ['a.jpg', await flat(10_000).jpeg({ progressive: true, chromaSubsampling: '4:4:4' }).toBuffer()],
    ['a.avif', await flat(6000).avif({ effort: 0 }).toBuffer()],
    ['a.avif', await flat(8000).avif({ effort: 0 }).toBuffer()],
  ];
}

async function flood(): Promise<Record<string, number>> {
  const api = await StowageApi.start();
  const [neighbour, small] = [
    new StowageApi(api.server),
    await sharp(await photo())
      .resize(800)
      .toBuffer(),
  ];
  const urls: string[] = [];
  for (const [name, content] of await costlyImages())
    for (let copy = 0; copy < 10; copy++) urls.push(await store(api, name, content, PARAMETERS));

  const counts = { pictures: 0, refusals: 0, 'retries after 503': 0 };
  async function fetchPatiently(url: string): Promise<void> {
    const reply = await fetch(url);
    await reply.arrayBuffer();
    counts[reply.ok ? 'pictures' : reply.status === 503 ? 'retries after 503' : 'refusals']++;
    if (reply.status === 503)
      await sleep(1000 * Number(reply.headers.get('retry-after'))).then(() => fetchPatiently(url));
  }
  let isOver = false;
  async function worstOf(measure: () => Promise<number> | number, pauseMs: number): Promise<number> {
    let worst = 0;
    for (; !isOver; await sleep(pauseMs)) worst = Math.max(worst, await measure());
    return rounded(worst);
  }
  const [took, decoders, thumbnail, upload] = await Promise.all([
    millisecondsOf(() => Promise.all(urls.map(fetchPatiently))).finally(() => {
      isOver = true;
    }),
    worstOf(() => childrenMiB(api.server.pid), 10),
    worstOf(async () => {
      const url = await store(neighbour, 'a.jpg', small);
      return millisecondsOf(() => bytesAt(`${url}?variant=thumb_160`));
    }, 1000),
    worstOf(() => millisecondsOf(() => store(api, 'a.mp4', movie(64 * 1024))), 500),
  ]);
  const server = residentMiB(api.server.pid);
  await api.server.stop();
  return {
    ...counts,
    seconds: rounded(took / 1000),
    "server's peak MiB": server,
    "decoders' peak MiB": decoders,
    "slowest of another workspace's thumbnails, ms": thumbnail,
    'slowest upload, ms': upload,
  };
}

export async function images(): Promise<void> {
  report('images', await speed());
  const rows = Object.entries(await flood()).map(([name, value]) => [
    name,
    { 'fifty costly images at once': value },
  ]);
  report('images-flood', Object.fromEntries(rows));
}
