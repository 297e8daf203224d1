import { expect, test } from 'vitest';
import { expectError, type Reply, send } from '../support/client.ts';
import { filesUnder } from '../support/stack.ts';
import { startStowage } from '../support/stowage.ts';
import { expectAllStored, UploadLoad } from '../support/upload-load.ts';
import { MIB, MINUTE, numberedText } from '../support/values.ts';
import { completeAndDownload, patch, resume } from './senders.ts';
import { canMountDisks, mountSmallDisk } from './small-disk.ts';

/** With no reserve of free space, so that the writes themselves fail. */
async function startOnSmallDisk(skip: (condition: boolean, note: string) => void) {
  skip(!canMountDisks, 'This machine does not allow a tmpfs in a private mount namespace.');
  const disk = await mountSmallDisk();
  const env = { STOWAGE_DATA_DIR: `${disk.directory}/data`, STOWAGE_MIN_FREE_BYTES: '0' };
  const stowage = await startStowage({ env, wrapper: disk.wrapper, movableClock: true });
  const stored = (name: string) => filesUnder(`${disk.root}/data/${name}`);
  return { disk, stowage, api: stowage.first, stored };
}

function expectFull(reply: Reply) {
  expectError(reply, 503, 'UNAVAILABLE', /disk is full/);
  expect(reply.headers.get('retry-after')).toMatch(/^\d+$/);
}

test('bytes that do not fit get 503, leave nothing, and can be sent again', async ({ skip }) => {
  const { disk, stowage, api, stored } = await startOnSmallDisk(skip);
  const content = numberedText(6 * MIB);
  const [whole, resumable] = [
    await api.session({ size: content.length }),
    await api.session({ size: content.length }),
  ];
  expect((await patch(resumable.resumableUrl, 0, content.subarray(0, 5 * MIB))).status).toBe(204);

  disk.fill(3 * MIB);
  expectFull(await api.put(whole.uploadUrl, content));
  expectFull(await api.direct([['a.txt', content]]));
  // The last piece fits, and the joined file does not.
  expectFull(await resume(resumable.resumableUrl, content));
  expect([stored('tmp').length, stored('blobs').length]).toEqual([0, 1]);

  disk.free();
  expect((await api.put(whole.uploadUrl, content)).status).toBe(200);
  expect((await patch(resumable.resumableUrl, 5 * MIB, content.subarray(5 * MIB))).status).toBe(204);

  // Room that goes before the pieces are joined only makes the upload wait.
  disk.fill(3 * MIB);
  expect((await api.complete(resumable.uploadId)).status).toBe(202);
  await expect.poll(() => stowage.stderr).toContain('A job must wait');
  expect([await api.status(resumable.uploadId), stored('tmp')]).toEqual(['PROCESSING', []]);
  disk.free();
  for (const { uploadId } of [whole, resumable])
    expect((await completeAndDownload(api, uploadId)).equals(content)).toBe(true);
});

test('a database that cannot grow refuses writes, serves reads, and keeps what it acknowledged', async ({
  skip,
}) => {
  const { disk, stowage, api } = await startOnSmallDisk(skip);
  const { session, file } = await api.upload();
  const waiting = await api.session();
  await api.put(waiting.uploadUrl);

  disk.fill();
  const created: string[] = [];
  let reply = await api.createSession();
  for (; reply.status === 201; reply = await api.createSession()) created.push(reply.body.uploadId);
  expectFull(reply);
  expect(await api.status(session.id)).toBe('COMPLETED');
  expect(String((await send(file.url)).bytes)).toBe('hello');

  await stowage.kill();
  await stowage.start();
  expect(String((await send(file.url)).bytes)).toBe('hello');
  disk.free();
  for (const uploadId of created) expect(await api.status(uploadId)).toBe('PENDING');
  expect(String(await completeAndDownload(api, waiting.uploadId))).toBe('hello');
});

test('a disk that fills under load loses nothing, and needs no restart', async ({ skip }) => {
  const { disk, stowage, api, stored } = await startOnSmallDisk(skip);
  const refusals = () => stowage.logs().filter(({ status }) => status === 503).length;
  const load = new UploadLoad(api);
  try {
    await load.progress(8);
    disk.fill();
    await expect
      .poll(() => {
        // A refused upload frees its own space, which is taken in turn.
        disk.fill();
        return refusals();
      })
      .toBeGreaterThan(30);
    disk.free();
    // Past any claim on an Idempotency-Key that the full database could not release.
    await stowage.advanceClock(MINUTE);
    await load.progress(8);
  } finally {
    await load.stop();
  }
  await expectAllStored(api, load.acknowledged);
  await expect.poll(() => stored('blobs')).toHaveLength(load.acknowledged.length);
  expect(stored('tmp')).toEqual([]);
});
