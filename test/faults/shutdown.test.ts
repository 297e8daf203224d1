import { expect, test } from 'vitest';
import { openRequest } from '../support/slow-request.ts';
import { startStowage } from '../support/stowage.ts';
import { expectAllStored, UploadLoad } from '../support/upload-load.ts';
import { MIB, numberedText } from '../support/values.ts';
import { completeAndDownload, patch, patchHeaders, resume } from './senders.ts';

test('SIGTERM under load ends cleanly, and loses and leaves nothing', async () => {
  const stowage = await startStowage();
  const load = new UploadLoad(stowage.first);
  try {
    for (let stops = 0; stops < 3; stops++) {
      await load.progress(8);
      const ended = [await stowage.stop(), stowage.logs().at(-1).msg, stowage.temporaryFiles()];
      await stowage.start();
      expect(ended).toEqual([0, 'Stopped', []]);
    }
  } finally {
    await load.stop();
  }
  await expectAllStored(stowage.first, load.acknowledged);
  await expect.poll(() => stowage.blobs()).toHaveLength(load.acknowledged.length);
  expect(stowage.logs().filter(({ level }) => level === 'error')).toEqual([]);
});

test('a shutdown waits for a file that is only being hashed', async () => {
  // Holds back each hashing thread, without keeping the process alive.
  const slowHashing = `import { isMainThread } from 'node:worker_threads';
    if (!isMainThread && process.argv[1].includes('hash-thread')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);`;
  const stowage = await startStowage({
    env: { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(slowHashing)}` },
  });
  const content = numberedText(3 * MIB);
  const { uploadId, resumableUrl } = await stowage.first.session({ size: content.length });
  await patch(resumableUrl, 0, content.subarray(0, MIB));
  await resume(resumableUrl, content);
  await stowage.first.complete(uploadId);

  expect(await stowage.stop()).toBe(0);
  expect(stowage.logs().at(-1).msg).toBe('Stopped');
  expect(await stowage.sql('select status from upload_sessions')).toEqual([{ status: 'COMPLETED' }]);
});

test('uploads that outlast a shutdown are cut, and can be repeated or resumed', async () => {
  const stowage = await startStowage();
  const api = stowage.first;
  const content = numberedText(2 * MIB);
  const [whole, resumable] = [
    await api.session({ size: content.length }),
    await api.session({ size: content.length }),
  ];
  const requests = [
    openRequest('PUT', whole.uploadUrl, { 'content-type': 'text/plain' }),
    openRequest('PATCH', resumable.resumableUrl, patchHeaders(0)),
  ];
  for (const request of requests) await request.write(content.subarray(0, MIB));
  for (const { uploadId } of [whole, resumable])
    await expect.poll(() => api.status(uploadId)).toBe('UPLOADING');

  expect(await stowage.stop()).toBe(0);
  for (const request of requests) await expect(request.reply).rejects.toThrow();
  await stowage.start();
  expect(await stowage.sql('select sum(size_bytes) as kept from upload_parts')).toEqual([{ kept: MIB }]);
  expect((await api.complete(whole.uploadId)).status).toBe(409);

  expect((await api.put(whole.uploadUrl, content)).status).toBe(200);
  expect((await resume(resumable.resumableUrl, content)).status).toBe(204);
  for (const { uploadId } of [whole, resumable])
    expect((await completeAndDownload(api, uploadId)).equals(content)).toBe(true);
  await expect.poll(() => stowage.blobs()).toHaveLength(2);
});
