// Every site here is the test's own, on loopback. The server may reach 127.0.0.1, and 127.0.0.2 stands for a private range.
import type { RequestListener } from 'node:http';
import { pipeline, Readable } from 'node:stream';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { jpeg, pdf } from '../fixtures/index.ts';
import { type Client, send } from '../support/client.ts';
import { FAKE_RESOLVER, file, heldFile, redirect, startSite } from '../support/site.ts';
import { useStowage } from '../support/stowage.ts';

const MIB = 1024 ** 2;
const stowage = useStowage({
  env: {
    NODE_OPTIONS: FAKE_RESOLVER,
    // This ends local mode, which would allow all of loopback.
    STOWAGE_TRUST_PROXY: '127.0.0.1',
    STOWAGE_FETCH_ALLOW_CIDRS: '127.0.0.1/32',
    STOWAGE_WEBHOOK_ALLOW_CIDRS: '127.0.0.2/32',
  },
});
let client: Client;
beforeAll(async () => {
  client = await stowage.workspace({ limits: { 'max-file-size': '1MiB' } });
});

async function fetched(url: string, fields = {}) {
  const { session, file } = await client.uploadFromUrl(url, fields);
  expect(session.failureReason).toBeNull();
  return { ...file, bytes: (await send(file.url)).bytes };
}

/** It must also leave no bytes behind. */
async function expectFailure(url: string, sentence: RegExp) {
  const before = await stowage.blobs();
  const { session } = await client.uploadFromUrl(url);
  expect(session.failureReason).toMatch(/^fetch_failed: /);
  expect(session.failureReason).toMatch(sentence);
  expect(await stowage.blobs()).toEqual(before);
  await expect.poll(() => stowage.temporaryFiles()).toEqual([]);
}

const inBytes = (text: string) => Buffer.from(text).toString('latin1');
const offered = (parameters: string) => ({ 'content-disposition': `attachment; ${inBytes(parameters)}` });

test.each([
  ['/caf%C3%A9%20menu.txt?name=b.pdf', {}, 'hello', 'café menu.txt'],
  ['/get', offered('filename="报告 100%.txt"'), 'hello', '报告 100%.txt'],
  ['/get', offered("filename=x.txt; filename*=UTF-8''r%C3%A9sum%C3%A9.txt"), 'hello', 'résumé.txt'],
  ['/get', offered('filename="../../up.txt"'), 'hello', 'up.txt'],
  ['/a.txt', offered('filename="'), 'hello', 'a.txt'],
  ['/avatars/7', { 'content-type': 'image/jpeg' }, jpeg, '7.jpg'],
  ['/photo.png', { 'content-type': 'image/png' }, jpeg, 'photo.jpg'],
  ['/report.php', { 'content-type': 'Application/PDF; qs=0.9' }, pdf(), 'report.php.pdf'],
  ['/a.csv', { 'content-type': 'text/html' }, 'a,b\n', 'a.csv'],
])('names the file at %s (case %#)', async (path, headers, content, name) => {
  const site = await startSite(file(content, headers));
  expect(await fetched(site.url + path)).toMatchObject({ name, bytes: Buffer.from(content) });
});

test('a filename wins, and one that ends in a slash gives only the folders', async () => {
  const { url } = await startSite(file('hello', offered('filename=theirs.txt')));
  expect((await fetched(url, { filename: 'a/mine.md' })).path).toMatch(/\/a\/mine\.md$/);
  expect((await fetched(url, { filename: 'a/b/' })).path).toMatch(/\/a\/b\/theirs\.txt$/);
});

test('says when the reply is not a file that it takes', async () => {
  const page = file('<!DOCTYPE html><title>Sign in</title>', { 'content-type': 'text/html' });
  const { url } = await startSite({
    '/share': page,
    '/data.csv': page,
    '/empty.txt': file(''),
    '/a.exe': file('MZ'),
    '/private.txt': file('', {}, 403),
  });
  await expectFailure(`${url}/share`, /a web page/);
  await expectFailure(`${url}/data.csv`, /a web page/);
  await expectFailure(`${url}/empty.txt`, /is empty/);
  await expectFailure(`${url}/a.exe`, /".exe" is not a supported file type/);
  await expectFailure(`${url}/private.txt`, /answered 403.*sign-in/);
  await expectFailure(`${url.replace('127.0.0.1', 'unknown.test')}/a.txt`, /does not resolve/);
  await expectFailure(`${url.replace('http', 'https')}/a.txt`, /does not speak TLS/);
});

describe('redirects', () => {
  test('five are followed, and not six', async () => {
    const site = await startSite({
      '/6': redirect('/5'),
      '/5': redirect('4', 301),
      '/4': redirect('/3', 302),
      '/3': redirect('/2', 303),
      '/2': redirect('/1', 307),
      '/1': redirect(inBytes('/é.txt'), 308),
      '/%C3%A9.txt': file(),
      '/data': redirect('data:,hello'),
    });
    await expectFailure(`${site.url}/6`, /more than 5 times/);
    expect(site.requests).toHaveLength(6);
    expect((await fetched(`${site.url}/5`)).name).toBe('é.txt');
    await expectFailure(`${site.url}/data`, /not an http/);
  });

  test("a URL's password goes to its own origin only", async () => {
    const other = await startSite(file());
    const site = await startSite({ '/a': redirect('/b'), '/b': redirect(`${other.url}/a.txt`) });
    await fetched(`http://ann:p%40ss@127.0.0.1:${site.port}/a`);
    const sent = [...site.requests, ...other.requests].map(({ headers }) => headers.authorization);
    expect(sent).toEqual([`Basic ${btoa('ann:p@ss')}`, `Basic ${btoa('ann:p@ss')}`, undefined]);
  });
});

// macOS has only one loopback address.
describe.skipIf(process.platform === 'darwin')('a refused range', () => {
  test('is never dialled: by address, by name, or after a redirect', async () => {
    const inner = await startSite(file(), { address: '127.0.0.2' });
    for (const host of ['127.0.0.2', '0x7f000002', '[::ffff:127.0.0.2]', 'inner.test']) {
      const url = `http://${host}:${inner.port}/a.txt`;
      const outer = await startSite(redirect(url));
      for (const first of [url, outer.url]) await expectFailure(first, /loopback.*STOWAGE_FETCH_ALLOW_CIDRS/);
    }
    expect(inner.connections).toBe(0);
  });

  test('is not reached through a name that also has an allowed address, or changes to it', async () => {
    const outer = await startSite(file('hello', { connection: 'close' }));
    const inner = await startSite(file(), { address: '127.0.0.2', port: outer.port });
    for (const host of ['outer.test', 'both.test', 'rebinding.test'])
      await fetched(`http://${host}:${outer.port}/a.txt`);
    await expectFailure(`http://rebinding.test:${outer.port}/a.txt`, /resolves to a loopback address/);
    expect([outer.requests.length, inner.connections]).toEqual([3, 0]);
  });
});

describe('size', () => {
  test('an endless body is cut off at the limit, and a declared excess at once', async () => {
    const site = await startSite({
      '/endless.txt': (_request, response) => {
        const endless = new Readable({ read: () => endless.push(Buffer.alloc(65_536, 'a')) });
        pipeline(endless, response, () => {});
      },
      '/declared.txt': (_request, response) =>
        response.writeHead(200, { 'content-length': MIB + 1 }).write('a'),
      '/full.txt': file('a'.repeat(MIB)),
    });
    await expectFailure(`${site.url}/endless.txt`, /too large.*1 MB/);
    await expectFailure(`${site.url}/declared.txt`, /too large/);
    await expect.poll(() => site.requests.map(({ socket }) => socket.destroyed)).toEqual([true, true]);
    expect((await fetched(`${site.url}/full.txt`)).sizeBytes).toBe(MIB);
  });

  test('a compressed bomb counts as it unpacks', async () => {
    const bomb = Buffer.concat(Array(800).fill(gzipSync(Buffer.alloc(MIB, 'a'))));
    expect(bomb.length).toBeLessThan(MIB);
    const site = await startSite(file(bomb, { 'content-encoding': 'gzip', 'content-length': bomb.length }));
    await expectFailure(`${site.url}/a.txt`, /too large/);
  });

  test('an encoding is undone, except that of a .gz file', async () => {
    const encoded = (bytes, encoding) => file(bytes, { 'content-encoding': encoding });
    const { url } = await startSite({
      '/gzip.txt': encoded(gzipSync('hello'), 'GZIP'),
      '/deflate.txt': encoded(deflateSync('hello'), 'deflate'),
      '/br.txt': encoded(brotliCompressSync('hello'), 'br'),
      '/a.gz': encoded(gzipSync('hello'), 'gzip'),
      '/cut.txt': encoded(gzipSync('hello').subarray(0, 15), 'gzip'),
      '/twice.txt': encoded(gzipSync(gzipSync('hello')), 'gzip, gzip'),
    });
    for (const name of ['gzip', 'deflate', 'br'])
      expect(`${(await fetched(`${url}/${name}.txt`)).bytes}`).toBe('hello');
    expect((await fetched(`${url}/a.gz`)).bytes).toEqual(gzipSync('hello'));
    await expectFailure(`${url}/cut.txt`, /damaged compressed data/);
    await expectFailure(`${url}/twice.txt`, /encoding other than/);
  });
});

test('a busy site, or one that hangs up, gets three tries, and half a file is never kept', async () => {
  const cut: RequestListener = (_request, response) =>
    response.writeHead(200, { 'content-length': 5 }).write('he', () => response.destroy());
  const turns = [file('', {}, 503), cut, file()];
  const recovering = await startSite((request, response) => turns.shift()?.(request, response));
  const broken = await startSite(cut);
  const [kept, lost] = await Promise.all([
    fetched(`${recovering.url}/a.txt`),
    client.uploadFromUrl(`${broken.url}/a.txt`),
  ]);
  expect(`${kept.bytes}`).toBe('hello');
  expect(lost.session.failureReason).toMatch(/^fetch_failed: .*before the whole file had come/);
  expect(broken.requests).toHaveLength(3);
});

test.each(['SIGKILL', 'SIGTERM'] as const)(
  'a fetch that %s cuts is done by the next worker',
  async (signal) => {
    const held = heldFile();
    const site = await startSite(held.page);
    const before = (await stowage.blobs()).length;
    const { uploadId } = (await client.fromUrl(`${site.url}/a.txt`)).body;
    await expect.poll(() => site.requests.length).toBe(1);
    expect(await stowage.stop(signal)).toBe(signal === 'SIGTERM' ? 0 : null);
    held.finish();
    await stowage.start();
    expect(`${(await send((await client.settled(uploadId)).file.url)).bytes}`).toBe('hello');
    expect([site.requests.length, (await stowage.blobs()).length]).toEqual([2, before + 1]);
  },
);

test('a stall ends at the idle limit, and a trickle at the time limit', async () => {
  await stowage.stop();
  await stowage.start({ STOWAGE_IDLE_TIMEOUT_SECONDS: '2', STOWAGE_FETCH_TIMEOUT_SECONDS: '7' });
  const site = await startSite({
    '/mute.txt': () => {},
    '/stalled.txt': heldFile().page,
    '/trickle.txt': (_request, response) => {
      const timer = setInterval(() => response.write('a'), 50);
      response.on('close', () => clearInterval(timer));
    },
  });
  await Promise.all([
    expectFailure(`${site.url}/mute.txt`, /sent nothing for 2 s/),
    expectFailure(`${site.url}/stalled.txt`, /sent nothing for 2 s/),
    expectFailure(`${site.url}/trickle.txt`, /within 7 s \(STOWAGE_FETCH_TIMEOUT_SECONDS\)/),
  ]);
  await expect.poll(() => site.requests.every(({ socket }) => socket.destroyed)).toBe(true);
});
