import { once } from 'node:events';
import { utimesSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eicar, zip } from '../fixtures/index.ts';
import { expectError, send } from '../support/client.ts';
import { freePort } from '../support/services/free-port.ts';
import { useSmtp } from '../support/smtp.ts';
import { type Env, isScaled, storedName, tamperWithBlob } from '../support/stack.ts';
import { startStowage, useStowage } from '../support/stowage.ts';
import { MINUTE } from '../support/values.ts';
import { startReceiver } from '../support/webhook-receiver.ts';

const TOKEN = 'a-token-for-the-metrics';
const smtp = useSmtp();
const stowage = useStowage({ env: () => ({ ...smtp.env, STOWAGE_METRICS_TOKEN: TOKEN }) });

const scrape = async () =>
  (await send(`${stowage.url}/metrics`, { headers: { authorization: `Bearer ${TOKEN}` } })).bytes
    .toString()
    .split('\n');

async function doctor(env: Env = {}) {
  const { code, stdout } = await stowage.run(['doctor', '--json'], { env });
  const findings = JSON.parse(stdout).checks.map(({ check, status, message }) => [
    check,
    `${status}: ${message}`,
  ]);
  return { code, ...Object.fromEntries(findings) };
}

test('metrics count requests, bytes, scans and processing, for the holder of the token alone', async () => {
  const { file } = await stowage.first.upload();
  await stowage.first.upload('a.txt', eicar());
  await send(file.url);
  expectError(await send(`${stowage.url}/metrics`), 401, 'UNAUTHORIZED');
  await expect
    .poll(scrape)
    .toEqual(
      expect.arrayContaining([
        'stowage_http_requests_total{method="PUT",route="/v1/upload/:token",status="200"} 2',
        'stowage_http_requests_total{method="GET",route="/v1/files/:fileId",status="200"} 1',
        `stowage_received_bytes_total ${5 + eicar().length}`,
        'stowage_sent_bytes_total 5',
        'stowage_scans_total{scanner="builtin",result="malware"} 1',
        'stowage_processing_duration_seconds_count{outcome="completed"} 1',
        'stowage_queue_depth{queue="process-small-upload"} 0',
        'stowage_queue_oldest_job_age_seconds{queue="process-small-upload"} 0',
      ]),
    );
  await stowage.first.delete(`/files/${file.fileId}`);
});

test('metrics do not count a partly scanned file as clean', async () => {
  const { file } = await stowage.first.upload('a.zip', zip({ a: 'b' }, { encrypted: true }));
  expect(await scrape()).toContain('stowage_scans_total{scanner="builtin",result="partial"} 1');
  await stowage.first.delete(`/files/${file.fileId}`);
});

test('metrics give what is owed to enabled webhook endpoints', async () => {
  const receiver = await startReceiver(500);
  const { webhook } = await receiver.register(stowage, stowage.first);
  expect(await scrape()).toContain('stowage_webhook_backlog 0');
  const { file } = await stowage.first.upload();
  await stowage.first.delete(`/files/${file.fileId}`);
  expect(await scrape()).toContain('stowage_webhook_backlog 2');

  await stowage.json(['webhooks', 'update', webhook.id, '--disable']);
  expect(await scrape()).toEqual(
    expect.arrayContaining(['stowage_webhook_backlog 0', 'stowage_webhook_oldest_due_age_seconds 0']),
  );
});

test('doctor passes what works, and leaves nothing behind', async () => {
  await expect.poll(() => stowage.blobs()).toEqual([]);
  expect(await doctor()).toMatchObject({
    code: 0,
    database: expect.stringMatching(/^ok: .*secret matches/),
    storage: expect.stringMatching(/^ok: /),
    mail: expect.stringMatching(/^ok: /),
    clamav: expect.stringMatching(
      isScaled ? /^warning: ClamAV .*52,428,800 bytes.*signatures/ : /^warning: STOWAGE_CLAMD/,
    ),
  });
  expect(await stowage.blobs()).toEqual([]);
});

test('doctor names everything that is wrong in one run', async () => {
  const closed = `127.0.0.1:${await freePort()}`;
  const wrong = {
    STOWAGE_SECRET: 'x'.repeat(32),
    STOWAGE_CLAMD: `tcp://${closed}`,
    STOWAGE_SMTP_URL: `smtp://${closed}`,
    STOWAGE_BLOCKLIST: 'missing.txt',
  };
  expect(await doctor({ ...wrong, ...(isScaled && { STOWAGE_S3_BUCKET: 'no-such-bucket' }) })).toMatchObject({
    code: 1,
    database: expect.stringMatching(/^failed: STOWAGE_SECRET/),
    storage: expect.stringMatching(isScaled ? /^failed: .*bucket/i : /^ok/),
    scanner: expect.stringMatching(/^failed: .*STOWAGE_BLOCKLIST/),
    clamav: expect.stringMatching(/^failed: /),
    mail: expect.stringMatching(/^failed: .*ECONNREFUSED/),
  });
});

test.runIf(isScaled)("doctor compares clamd's limits with the largest allowed file", async () => {
  await stowage.workspace({ limits: { 'max-file-size': '70MiB' } });
  expect(await doctor()).toMatchObject({
    code: 1,
    clamav: expect.stringMatching(/^failed: .*70 MiB.*StreamMaxLength/),
  });
});

test('verify reports missing, damaged and unreferenced blobs, and prunes only old strays', async () => {
  const own = await startStowage();
  expectError(await send(`${own.url}/metrics`), 404, 'NOT_FOUND');
  for (const name of ['gone.txt', 'changed.txt', 'sound.txt']) await own.first.upload(name);
  expect(await own.json(['verify'])).toEqual({
    ok: true,
    blobs: 3,
    bytes: 15,
    missing: [],
    damaged: [],
    unreferenced: [],
    pruned: 0,
  });

  const [gone, changed] = await own.sql('select id, blob_key from files order by id');
  const [old, young] = ['0', '1'].map((digit) => gone.blob_key.replace(/.{12}$/, digit.repeat(12)));
  const strays = [old, young, 'not-ours.txt'];
  await tamperWithBlob(own.env, gone.blob_key);
  await tamperWithBlob(own.env, changed.blob_key, 'jello');
  for (const key of strays) await tamperWithBlob(own.env, key, 'stray');
  // An object store dates its objects itself.
  const longAgo = new Date(Date.now() - 61 * MINUTE);
  for (const key of isScaled ? [] : [old, 'not-ours.txt'])
    utimesSync(join(own.dataDir, 'blobs', storedName(own.env, key)), longAgo, longAgo);

  const { code, stdout } = await own.run(['verify']);
  expect(code).toBe(1);
  expect(stdout.split('\n')).toEqual(
    expect.arrayContaining([
      `missing  ${gone.blob_key}  files ${gone.id}`,
      `damaged  ${changed.blob_key}  files ${changed.id}`,
      ...strays.map((key) => `unreferenced  ${key}`),
    ]),
  );
  expect(await own.blobs()).toHaveLength(5);
  await own.run(['verify', '--prune']);
  expect((await own.blobs()).filter((key) => strays.includes(key)).sort()).toEqual(
    isScaled ? strays : strays.slice(1),
  );
});

test('an aborted download counts as far as it came', async () => {
  const size = 48 * 1024 ** 2;
  const { file } = await stowage.first.upload('large.txt', Buffer.alloc(size, 'text\n'));
  const sentBytes = async () =>
    Number((await scrape()).find((line) => line.startsWith('stowage_sent_bytes_total'))?.split(' ')[1]);
  const before = await sentBytes();
  const [response] = await once(get(file.url), 'response');
  let received = 0;
  for await (const chunk of response) {
    received += chunk.length;
    if (received > 3 * 1024 ** 2) break;
  }
  // Once a later download has been counted, the aborted one has had its turn.
  await send(file.url, { headers: { range: 'bytes=0-0' } });
  const counted = (await sentBytes()) - before;
  expect(counted).toBeGreaterThanOrEqual(2 * 1024 ** 2);
  expect(counted).toBeLessThan(size / 2);
  await stowage.first.delete(`/files/${file.fileId}`);
});
