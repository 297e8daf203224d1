import { appendFileSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { expectError, send } from '../support/client.ts';
import { useStowage } from '../support/stowage.ts';
import { completeAndDownload, patch, resume } from './senders.ts';

const stowage = useStowage();

async function blobPath(table: string, column: string, id: string) {
  const [row] = await stowage.sql(`select blob_key from ${table} where ${column} = '${id}'`);
  return join(stowage.dataDir, 'blobs', row.blob_key);
}

describe.each([
  ['missing', (path: string) => rmSync(path)],
  ['cut short', (path: string) => truncateSync(path, 2)],
  ['longer than it was', (path: string) => appendFileSync(path, 'more')],
])('a blob that is %s', (_name, damage) => {
  test('before processing fails its upload, which is neither counted nor kept', async () => {
    const api = stowage.first;
    const before = [await stowage.blobs(), await stowage.sql('select count(*) as n from files')];
    const { uploadId, uploadUrl } = await api.session();
    await api.put(uploadUrl);
    damage(await blobPath('upload_sessions', 'id', uploadId));

    await api.complete(uploadId);
    expect((await api.settled(uploadId)).session.failureReason).toMatch(/^storage_error: /);
    await expect
      .poll(async () => [await stowage.blobs(), await stowage.sql('select count(*) as n from files')])
      .toEqual(before);
  });

  test('as part of a resumable upload fails it, and leaves no part behind', async () => {
    const api = stowage.first;
    const before = await stowage.blobs();
    const content = Buffer.from('hello, world');
    const { uploadId, resumableUrl } = await api.session({ size: content.length });
    await patch(resumableUrl, 0, content.subarray(0, 5));
    damage(await blobPath('upload_parts', 'upload_id', uploadId));

    expect((await resume(resumableUrl, content)).status).toBe(204);
    await api.complete(uploadId);
    expect((await api.settled(uploadId)).session.failureReason).toMatch(/^storage_error: /);
    await expect.poll(() => stowage.blobs()).toEqual(before);
  });

  test('after processing is not served, until it is put back', async () => {
    const { file } = await stowage.first.upload();
    const path = await blobPath('files', 'id', file.fileId);
    damage(path);
    expectError(await send(file.url), 503, 'UNAVAILABLE', /missing or damaged/);
    expectError(await send(file.url, { headers: { range: 'bytes=0-0' } }), 503, 'UNAVAILABLE');

    writeFileSync(path, 'hello');
    expect(String((await send(file.url)).bytes)).toBe('hello');
  });
});

test('changed bytes of the same length are found by `stowage verify`', async () => {
  const { file } = await stowage.first.upload();
  const path = await blobPath('files', 'id', file.fileId);
  writeFileSync(path, 'jello');
  const { code, stdout, stderr } = await stowage.run(['verify']);
  expect(code).not.toBe(0);
  expect(stdout + stderr).toContain(file.fileId);
  writeFileSync(path, 'hello');
});

test('a store that is away as a whole fails no file', async () => {
  const api = stowage.first;
  const { uploadId, uploadUrl } = await api.session();
  await api.put(uploadUrl);
  const store = join(stowage.dataDir, 'blobs');
  renameSync(store, `${store}-away`);

  await api.complete(uploadId);
  await expect.poll(() => stowage.sql('select id from jobs where failures > 0')).toHaveLength(1);
  expect(await stowage.sql('select id from upload_sessions where scan_errors > 0')).toEqual([]);
  expect(await api.status(uploadId)).toBe('PROCESSING');
  renameSync(`${store}-away`, store);
  expect(String(await completeAndDownload(api, uploadId))).toBe('hello');
});
