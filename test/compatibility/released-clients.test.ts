// Each release's own SDK and client commands, against this server.
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { eicar, png, zip } from '../fixtures/index.ts';
import type { Client } from '../support/client.ts';
import { runStowage } from '../support/command.ts';
import { useStowage } from '../support/stowage.ts';
import { MIB, numberedText, sha256 } from '../support/values.ts';
import { startReceiver } from '../support/webhook-receiver.ts';
import { buildCommit, RELEASES } from './stored-data-source.ts';

/** Past the size at which the SDK turns to tus. */
const LARGE = Buffer.alloc(9 * MIB, numberedText(100_003));

describe.each(RELEASES)('the clients of %s', (commit) => {
  const server = useStowage();
  let checkout: string;
  let ids: Client;

  beforeAll(async () => {
    [checkout, ids] = await Promise.all([buildCommit(commit), server.workspace()]);
  }, 900_000);

  async function openSdk() {
    const { Stowage } = await import(join(checkout, 'sdk/src/index.ts'));
    return new Stowage({ url: server.url, apiKey: ids.apiKey, maxRetries: 0 });
  }

  test('the SDK uploads in each way, reads and deletes', async () => {
    const sdk = await openSdk();
    const picture = png(400, 200);
    expect(await sdk.whoami()).toEqual((await ids.get('/public/whoami')).body);
    const uploads = [
      [await sdk.upload(picture, { filename: 'Été/a.png', metadata: { order: '17' } }), picture],
      [await sdk.upload(LARGE, { filename: 'large.txt', sha256: sha256(LARGE) }), LARGE],
      [(await sdk.uploadDirect([{ data: Buffer.from('hello'), filename: 'a.txt' }]))[0], 'hello'],
    ];
    for (const [{ uploadId }, content] of uploads) {
      const { fileId } = await sdk.waitUntilReady(uploadId);
      expect(sha256(Buffer.from(await (await sdk.download(fileId)).arrayBuffer()))).toBe(sha256(content));
      expect((await sdk.getFile(fileId)).sha256).toBe(sha256(content));
    }
    const [[{ fileId }], , [direct]] = uploads;
    expect(await (await sdk.download(direct.fileId, { offset: 2 })).text()).toBe('llo');
    expect(await sdk.getFile(fileId)).toMatchObject({ originalName: 'Été/a.png', metadata: { order: '17' } });
    expect((await fetch((await sdk.getAccess(fileId, { variant: 'thumb_64' })).url)).status).toBe(200);
    await sdk.deleteFile(fileId);
    await expect(sdk.getFile(fileId)).rejects.toMatchObject({ status: 404, code: 'NOT_FOUND' });
  });

  test('the SDK works sessions, and tells why an upload failed', async () => {
    const sdk = await openSdk();
    const create = (idempotencyKey: string) =>
      sdk.createSession({ filename: 'a.txt', size: 5 }, { idempotencyKey });
    const [kept, cancelled] = [await create('kept'), await create('cancelled')];
    expect((await create('kept')).uploadId).toBe(kept.uploadId);
    await ids.put(kept.uploadUrl);
    await sdk.completeUpload(kept.uploadId);
    expect(await sdk.waitUntilReady(kept.uploadId)).toMatchObject({ fileId: kept.fileId, sizeBytes: 5 });
    await sdk.cancelSession(cancelled.uploadId);
    expect((await sdk.getSession(cancelled.uploadId)).session.status).toBe('CANCELLED');

    const infected = await sdk.upload(eicar(), { filename: 'a.txt' });
    await expect(sdk.waitUntilReady(infected.uploadId)).rejects.toMatchObject({
      code: 'UPLOAD_FAILED',
      message: expect.stringContaining('EICAR'),
    });
  });

  test('the SDK verifies an event, with members that it does not know', async () => {
    const { verifyWebhook } = await import(join(checkout, 'sdk/src/webhooks.ts'));
    const receiver = await startReceiver();
    const { secret } = await receiver.register(server, server.first);
    await server.first.upload('locked.zip', zip({ a: 'b' }, { encrypted: true }));
    const { raw, signature, event } = await receiver.request(1);
    expect(await verifyWebhook(raw, signature, secret)).toEqual(event);
  });

  test('the commands upload a folder, download and delete', async () => {
    const cwd = mkdtempSync(join(server.scratch, 'cwd-'));
    mkdirSync(join(cwd, 'in'));
    for (const [name, content] of Object.entries({
      'a.txt': 'hello',
      'bad.txt': eicar(),
      'large.txt': LARGE,
    }))
      writeFileSync(join(cwd, 'in', name), content);
    const env = { STOWAGE_URL: server.url, STOWAGE_API_KEY: ids.apiKey };
    const run = (...args: string[]) =>
      runStowage(args, env, { cwd, bin: join(checkout, 'dist/stowage.cjs') });

    expect(await run('whoami')).toMatchObject({ code: 0, stdout: expect.stringContaining(ids.projectId) });
    const { code, stdout } = await run('upload', 'in', '--public', '--json');
    const { files } = JSON.parse(stdout);
    expect([code, ...files.map(({ status }) => status)]).toEqual([1, 'completed', 'failed', 'completed']);
    const { fileId } = files[2].file;
    expect((await run('download', fileId, '--output', 'copy.txt')).code).toBe(0);
    expect(sha256(readFileSync(join(cwd, 'copy.txt')))).toBe(sha256(LARGE));
    expect((await run('delete', fileId)).code).toBe(0);
    expect((await ids.get(`/files/${fileId}`)).status).toBe(404);
  });
});
