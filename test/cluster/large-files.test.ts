import { get } from 'node:http';
import { afterAll, expect, inject, test } from 'vitest';
import { expectError, send } from '../support/client.ts';
import { startClamd } from '../support/services/clamd.ts';
import { listUnfinishedUploads } from '../support/services/minio.ts';
import { startS3Proxy } from '../support/services/s3-proxy.ts';
import { openRequest } from '../support/slow-request.ts';
import { useStowage } from '../support/stowage.ts';
import { MIB, numberedText } from '../support/values.ts';
import { expectServed } from './processes.ts';

const { s3 } = inject('services');
const strict = await startS3Proxy(s3.endpoint);
// Debian's limits, with which clamd refuses the stream.
const clamd = await startClamd({
  StreamMaxLength: '25M',
  MaxFileSize: '25M',
  MaxScanSize: '100M',
  AlertExceedsMax: 'no',
});
afterAll(() => Promise.all([strict.dispose(), clamd.dispose()]));

const stowage = useStowage({ env: { STOWAGE_S3_ENDPOINT: strict.endpoint, STOWAGE_CLAMD: clamd.address } });
const unfinished = () => listUnfinishedUploads(s3, stowage.env.STOWAGE_S3_BUCKET);

test('a PUT that is cut leaves no parts and no blob, and can be repeated', async () => {
  const content = numberedText(20 * MIB);
  const { uploadId, uploadUrl } = await stowage.first.session({ size: content.length });
  const put = openRequest('PUT', uploadUrl, {
    'content-type': 'text/plain',
    'content-length': content.length,
  });
  put.write(content.subarray(0, 17 * MIB));
  await expect.poll(unfinished).toHaveLength(1);
  put.cut();
  await expect.poll(unfinished).toEqual([]);
  expect(await stowage.blobs()).toEqual([]);
  expectError(await stowage.first.complete(uploadId), 409, 'INVALID_STATE');

  expect((await stowage.first.put(uploadUrl, content)).status).toBe(200);
  await stowage.first.complete(uploadId);
  await expectServed((await stowage.first.settled(uploadId)).file.url, content);
});

test('a store that refuses checksum headers takes every kind of upload', async () => {
  const [small, large] = [numberedText(100), numberedText(9 * MIB)];
  await expectServed((await stowage.first.upload('a.txt', small)).file.url, small);
  const { file } = await stowage.first.uploadDirect('a.txt', large);
  const range = await send(file.url, { headers: { range: `bytes=${8 * MIB - 5}-${8 * MIB + 4}` } });
  expect([range.status, range.bytes]).toEqual([206, large.subarray(8 * MIB - 5, 8 * MIB + 5)]);
  expect(strict.checksumsRefused).toBe(0);
});

test('downloads that are abandoned end their requests to the store', async () => {
  const { file } = await stowage.first.upload('a.txt', numberedText(24 * MIB));
  const begin = () => new Promise((resolve) => get(file.url, resolve));
  const downloads = await Promise.all(Array.from({ length: 5 }, begin));
  expect(strict.underWay).toBeGreaterThan(0);
  for (const download of downloads) download.destroy();
  await expect.poll(() => strict.underWay).toBe(0);
});

test('a 30 MB file fails closed when clamd stops at 25 MB', async () => {
  const { session, file } = await stowage.first.upload('a.txt', numberedText(30_000_000));
  expect([session.status, file]).toEqual(['FAILED', undefined]);
  expect(session.failureReason).toMatch(/^scan_failed: .*StreamMaxLength/);
  expectError(await stowage.first.get(`/files/${session.fileId}/access`), 404, 'NOT_FOUND');
});
