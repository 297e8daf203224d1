import { expect, onTestFinished, test } from 'vitest';
import { patchHeaders } from '../faults/senders.ts';
import { canMountDisks, mountSmallDisk } from '../faults/small-disk.ts';
import { expectError, send } from '../support/client.ts';
import { openRequest } from '../support/slow-request.ts';
import { filesUnder } from '../support/stack.ts';
import { Stowage, startStowage } from '../support/stowage.ts';
import { MIB, MINUTE, numberedText } from '../support/values.ts';
import { at, expectServed } from './processes.ts';

async function another(first: Stowage, options = {}) {
  const stowage = new Stowage({ ...options, env: { ...first.env, ...options.env } });
  onTestFinished(() => stowage.dispose());
  return stowage.start();
}

test("a killed server's temporary files go, by its neighbour or its successor, and a living one's stay", async () => {
  const survivor = await startStowage({ movableClock: true });
  const victim = await another(survivor);
  const content = numberedText(4 * MIB);
  const begin = async (stowage: Stowage) => {
    const before = survivor.temporaryFiles().length;
    const { uploadUrl } = await survivor.first.session({ size: content.length });
    const put = openRequest('PUT', at(stowage, uploadUrl), { 'content-type': 'text/plain' });
    await put.write(content.subarray(0, 3 * MIB));
    await expect.poll(() => survivor.temporaryFiles()).toHaveLength(before + 1);
    return put;
  };
  const living = await begin(survivor);
  const kept = survivor.temporaryFiles();

  await begin(victim);
  await victim.kill();
  await victim.start();
  expect(survivor.temporaryFiles()).toEqual(kept);

  await begin(victim);
  await victim.kill();
  await survivor.advanceClock(MINUTE);
  await expect.poll(() => survivor.temporaryFiles()).toEqual(kept);
  expect((await living.end(content.subarray(3 * MIB))).status).toBe(200);
});

test('copies for scanning keep the floor of free space, and a server under it is not ready', async ({
  skip,
}) => {
  skip(!canMountDisks, 'This machine does not allow a tmpfs in a private mount namespace.');
  const disk = await mountSmallDisk();
  const front = await startStowage({ args: ['--role', 'api,edge'] });
  const env = { STOWAGE_DATA_DIR: `${disk.directory}/data`, STOWAGE_MIN_FREE_BYTES: String(16 * MIB) };
  const small = await another(front, { env, wrapper: disk.wrapper });
  const api = await front.workspace();

  disk.fill(20 * MIB);
  const content = numberedText(6 * MIB);
  const { uploadId, resumableUrl } = await api.session({ size: content.length });
  await send(resumableUrl, { method: 'PATCH', headers: patchHeaders(0), body: content });
  await api.complete(uploadId);
  await expect.poll(() => small.stderr).toContain('a copy of this file would leave it');
  expect([await api.status(uploadId), filesUnder(`${disk.root}/data/tmp`)]).toEqual(['PROCESSING', []]);
  expect((await api.upload()).session.status).toBe('COMPLETED');

  disk.fill(MIB);
  await expect.poll(async () => (await send(`${small.url}/readyz`)).body.checks.storage).toBe('down');
  expectError(await api.put(at(small, (await api.session()).uploadUrl)), 503, 'UNAVAILABLE', /free space/);

  disk.free();
  await expectServed((await api.settled(uploadId)).file.url, content);
  expect((await send(`${small.url}/readyz`)).status).toBe(200);
});
