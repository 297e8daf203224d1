import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PutBucketLifecycleConfigurationCommand, PutBucketVersioningCommand } from '@aws-sdk/client-s3';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { services } from '../contract/adapters.ts';
import { expectError, send } from '../support/client.ts';
import { doctorSays } from '../support/doctor.ts';
import { createBucket, withS3 } from '../support/services/minio.ts';
import { queryPostgres } from '../support/services/postgres.ts';
import { SLOW_DOWN, startS3Proxy } from '../support/services/s3-proxy.ts';
import { useStowage } from '../support/stowage.ts';

let proxy: Awaited<ReturnType<typeof startS3Proxy>>;
beforeAll(async () => {
  proxy = await startS3Proxy(services.s3.endpoint);
});
const stowage = useStowage({ env: () => ({ STOWAGE_S3_ENDPOINT: proxy.endpoint }) });
afterEach(() => {
  proxy.faultFor = () => undefined;
});
afterAll(() => proxy.dispose());

const storageFinding = (env = {}) => doctorSays(stowage, 'storage', { STOWAGE_CLAMD: undefined, ...env });

test('uploads and a backup come through ten seconds of SlowDown, stalls and lost replies', async () => {
  const client = stowage.first;
  for (const name of ['a.txt', 'b.txt', 'c.txt']) await client.upload(name);

  // Each is made once: the stalls at the start, and the lost replies when the store has caught up.
  const stalls = [
    ['GetObject', 'stall'],
    ['GetObject', 'stall midway'],
    ['PutObject', 'stall'],
  ];
  const losses = [
    'PutObject',
    'CreateMultipartUpload',
    'UploadPart',
    'CompleteMultipartUpload',
    'GetObject',
  ].map((operation) => [operation, 'lose reply']);
  const take = (faults, operation) => {
    const at = faults.findIndex(([name]) => name === operation);
    return at === -1 ? undefined : faults.splice(at, 1)[0][1];
  };
  // On a slow machine the spell lasts longer, until each of these has met it.
  const toSlow = new Set(['GetObject', 'PutObject', 'CreateMultipartUpload']);
  let busyUntil: number | undefined;
  proxy.faultFor = (operation) => {
    if (operation === 'GetObject') busyUntil ??= Date.now() + 10_000;
    if (busyUntil === undefined) return undefined;
    const stall = take(stalls, operation);
    if (stall || (Date.now() >= busyUntil && toSlow.size === 0)) return stall ?? take(losses, operation);
    toSlow.delete(operation);
    return SLOW_DOWN;
  };

  const backup = stowage.json(['backup', join(stowage.scratch, 'backup')]);
  await expect.poll(() => busyUntil).toBeDefined();
  const large = Buffer.alloc(40_000_000, 'A line of text.\n');
  const [ready, report, ...uploads] = await Promise.all([
    send(`${stowage.url}/readyz`),
    backup,
    client.upload('large.txt', large),
    client.upload('small.txt'),
    client.uploadDirect('direct.txt'),
  ]);

  expect(ready.status).toBe(200);
  expect(report).toMatchObject({ copied: 3, missing: [], damaged: [] });
  expect(uploads.map(({ session }) => session.status)).toEqual(['COMPLETED', 'COMPLETED', 'COMPLETED']);
  expect((await send(uploads[0].file.url)).bytes.equals(large)).toBe(true);
  expect([stalls, losses]).toEqual([[], []]);
});

test("the store's own words reach the operator, and no caller", async () => {
  const client = stowage.first;
  const [{ file }, { uploadUrl }] = [await client.upload(), await client.session()];
  const message = 'User: arn:aws:sts::123456789012:assumed-role/files is not authorized';
  proxy.faultFor = () => ({ status: 403, code: 'AccessDenied', message });
  const replies = [
    await client.put(uploadUrl),
    await client.direct([['a.txt', 'hello']]),
    await send(file.url),
  ];
  for (const reply of replies)
    expectError(reply, 503, 'UNAVAILABLE', /^The S3 store is unavailable\. Try again shortly\.$/);
  expect(JSON.stringify((await send(`${stowage.url}/readyz`)).body)).not.toMatch(/arn|AccessDenied/);

  await expect.poll(() => stowage.stderr).toContain(message);
  expect(await storageFinding()).toContain(`AccessDenied, HTTP 403: ${message}`);
  expect(await stowage.run(['verify'])).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});

test("the database's own words reach the log, and no caller", async () => {
  const { uploadUrl } = await stowage.first.session();
  const url = stowage.env.STOWAGE_DATABASE_URL;
  await queryPostgres(
    url,
    `create function refuse() returns trigger language plpgsql as $$ begin raise disk_full using message = 'role acme is over quota'; end $$;
     create trigger refuse before update on upload_sessions execute function refuse()`,
  );
  const reply = await stowage.first.put(uploadUrl);
  await queryPostgres(url, 'drop function refuse cascade');
  expectError(reply, 503, 'UNAVAILABLE', /^The database is unavailable\. Try again shortly\.$/);
  await expect.poll(() => stowage.stderr).toContain('role acme is over quota');
});

test('doctor warns of a versioned bucket, until a rule expires its old versions', async () => {
  const Bucket = await createBucket(services.s3);
  const change = (command) => withS3(services.s3, (s3) => s3.send(command));
  await change(new PutBucketVersioningCommand({ Bucket, VersioningConfiguration: { Status: 'Enabled' } }));
  expect(await storageFinding({ STOWAGE_S3_BUCKET: Bucket })).toMatch(
    /^warning: .*versioning.*deleted files/,
  );
  const rule = {
    ID: 'old',
    Status: 'Enabled',
    Filter: { Prefix: '' },
    NoncurrentVersionExpiration: { NoncurrentDays: 1 },
  };
  await change(
    new PutBucketLifecycleConfigurationCommand({ Bucket, LifecycleConfiguration: { Rules: [rule] } }),
  );
  expect(await storageFinding({ STOWAGE_S3_BUCKET: Bucket })).toMatch(/^ok: /);
});

test("requests are signed for the profile's region, unless the store names another", async () => {
  const AWS_CONFIG_FILE = join(stowage.scratch, 'aws-config');
  writeFileSync(AWS_CONFIG_FILE, '[default]\nregion = eu-west-3\n');
  const regions: string[] = [];
  proxy.faultFor = (operation, { headers }) => {
    if (operation === 'PutObject') regions.push(headers.authorization.split('/')[2]);
    const moved = { status: 301, code: 'PermanentRedirect', headers: { 'x-amz-bucket-region': 'us-east-1' } };
    return headers.authorization.includes('/us-east-1/') ? undefined : moved;
  };
  const env = {
    AWS_REGION: undefined,
    AWS_CONFIG_FILE,
    AWS_SHARED_CREDENTIALS_FILE: join(stowage.scratch, 'none'),
  };
  expect(await storageFinding(env)).toMatch(/^ok: /);
  expect([...new Set(regions)]).toEqual(['eu-west-3', 'us-east-1']);
});
