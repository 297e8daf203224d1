import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import fastify from 'fastify';
import { expect, onTestFinished, test } from 'vitest';
import { fromBuffer, type Options, type ZipFile } from 'yauzl';
import { BlobMissingError } from '../blobs/blob-store.ts';
import type { Services } from '../services.ts';
import { sendZip, type ZipEntry } from './send-zip.ts';

const entry = (blobKey: string, size = 5) => ({ path: `${blobKey}.txt`, blobKey, size, modifiedAt: 0 });
const hello = () => Readable.from([Buffer.from('hello')]);

async function download(entries: Iterable<ZipEntry>, open: (key: string) => Readable, signal?: AbortSignal) {
  const services = { blobs: { get: async (key: string) => open(key) }, metrics: { bytesSent() {} } };
  const app = fastify({ forceCloseConnections: true });
  app.get('/', (_request, reply) => sendZip(services as unknown as Services, reply, 'a.zip', entries));
  onTestFinished(() => app.close());
  return fetch(await app.listen({ host: '127.0.0.1', port: 0 }), { signal });
}

async function countEntries(response: Response) {
  const bytes = Buffer.from(await response.arrayBuffer());
  return (await promisify<Buffer, Options, ZipFile>(fromBuffer)(bytes, { lazyEntries: true })).entryCount;
}

test('an archive with more entries than the old format can count is whole', async () => {
  const folders = Array.from({ length: 66_000 }, (_, at) => ({
    path: `${at}`,
    isFolder: true as const,
    modifiedAt: 0,
  }));
  expect(await countEntries(await download([entry('a'), ...folders, entry('b')], hello))).toBe(66_002);
});

test('a blob that is gone is named in a note', async () => {
  const response = await download([entry('gone'), entry('here')], (key) => {
    if (key === 'gone') throw new BlobMissingError(key);
    return hello();
  });
  expect(await response.text()).toMatch(/here\.txthello.*Missing files\.txt.*\r\ngone\.txt/s);
});

test.each([
  [
    'fails',
    () =>
      new Readable({
        read() {
          this.destroy(new Error('The store is down.'));
        },
      }),
  ],
  ['is short', () => Readable.from([Buffer.from('hi')])],
])('the connection is cut when a blob %s', async (_, open) => {
  await expect(
    download([entry('a'), entry('b')], open).then((response) => response.arrayBuffer()),
  ).rejects.toThrow(/terminated|fetch failed/);
});

test('when the client goes away, the one open blob and the list are closed', async () => {
  const opened: Readable[] = [];
  let isListClosed = false;
  function* entries() {
    try {
      yield* [entry('a', 2 ** 40), entry('b')];
    } finally {
      isListClosed = true;
    }
  }
  const endless = () => {
    opened.push(
      new Readable({
        read() {
          this.push(Buffer.alloc(65_536));
        },
      }),
    );
    return opened.at(-1) as Readable;
  };
  const client = new AbortController();
  await download(entries(), endless, client.signal);
  client.abort();
  await expect.poll(() => isListClosed).toBe(true);
  expect(opened.map((stream) => stream.destroyed)).toEqual([true]);
});
