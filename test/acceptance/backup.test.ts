import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Client, send } from '../support/client.ts';
import { newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { freePort } from '../support/services/free-port.ts';
import { type Env, filesUnder, isScaled, ON_EMBEDDED_STACK } from '../support/stack.ts';
import { Stowage, startStowage } from '../support/stowage.ts';
import { expectAllStored, UploadLoad } from '../support/upload-load.ts';
import { sha256 } from '../support/values.ts';
import { startReceiver } from '../support/webhook-receiver.ts';

/** An empty configuration on this run's stack, unless `env` says otherwise. */
async function emptyTarget(env: Env = {}) {
  const target = await new Stowage({ env }).prepare();
  onTestFinished(() => target.dispose());
  return target;
}

const secretOf = (source: Stowage) =>
  source.env.STOWAGE_SECRET ?? readFileSync(join(source.dataDir, 'secret'), 'utf8').trim();

const MOVES: [string, Env, Env][] = isScaled
  ? [
      ['from SQLite and disk to PostgreSQL and S3', ON_EMBEDDED_STACK, {}],
      ['from PostgreSQL and S3 to SQLite and disk', {}, ON_EMBEDDED_STACK],
    ]
  : [['to another data directory', {}, {}]];

test.each(MOVES)(
  'a backup taken under load restores %s, and keys, URLs and accounts still work',
  async (_, from, to) => {
    const source = await startStowage({ env: from });
    const directory = join(source.scratch, 'backup');
    const owner = await newOwner(source);
    const intake = await activeIntake(owner);
    const api = source.first;
    const load = new UploadLoad(api, 3);
    await load.progress(12);
    const before = [...load.acknowledged];
    const files = await expectAllStored(api, before);

    let isBackingUp = true;
    const churn = (async () => {
      while (isBackingUp) await api.delete(`/files/${(await api.upload()).file.fileId}`);
    })();
    const report = await source.json(['backup', directory]).finally(() => {
      isBackingUp = false;
    });
    await Promise.all([churn, load.stop()]);
    expect(report).toMatchObject({ ok: true, missing: [], damaged: [] });
    await source.stop();

    // A data directory takes a generated secret from the backup; any other secret must be set.
    const needsSecret = isScaled || source.env.STOWAGE_SECRET !== undefined;
    const target = await emptyTarget({ ...to, STOWAGE_SECRET: needsSecret ? secretOf(source) : undefined });
    expect(await target.json(['restore', directory])).toMatchObject({
      ok: true,
      blobs: report.blobs,
      copied: report.blobs,
    });
    expect(await target.json(['verify'])).toMatchObject({
      ok: true,
      blobs: report.blobs,
      missing: [],
      damaged: [],
      unreferenced: [],
    });

    await target.start({ STOWAGE_PORT: String(source.port) });
    await expectAllStored(api, before);
    for (const [at, { url }] of files.entries())
      expect(sha256((await send(url)).bytes)).toBe(before[at].sha256);
    expect((await owner.get(`/intakes/${intake.data.id}`)).body.intake.slug).toBe(intake.data.slug);
    expect((await api.upload()).session.status).toBe('COMPLETED');
  },
);

test('work that was owed resumes after a restore', async () => {
  const source = await startStowage({ env: { STOWAGE_CLAMD: `tcp://127.0.0.1:${await freePort()}` } });
  const receiver = await startReceiver();
  await receiver.register(source, source.first);
  const { uploadId, fileId } = (await source.first.direct([['a.txt', 'hello']])).body;
  const open = await source.first.session();
  await source.first.put(open.uploadUrl);
  await source.json(['backup', join(source.scratch, 'backup')]);
  await source.kill();

  const target = await emptyTarget({ STOWAGE_SECRET: source.env.STOWAGE_SECRET });
  await target.json(['restore', join(source.scratch, 'backup')]);
  await target.start();
  const api = new Client(target.url, source.first);
  expect((await api.settled(uploadId)).session.status).toBe('COMPLETED');
  expect((await send((await receiver.event('file.uploaded', { fileId })).data.url)).bytes.toString()).toBe(
    'hello',
  );
  expect((await api.complete(open.uploadId)).status).toBe(202);
});

test('a repeat copies only new blobs, removal waits for a hold, and wrong places are refused', async () => {
  const source = await startStowage();
  const api = source.first;
  const directory = join(source.scratch, 'backup');
  const fails = async (stowage: Stowage, args: string[], cause: string, env: Env = {}) =>
    expect(await stowage.run(args, { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });

  const doomed = (await api.upload()).file;
  expect(await source.json(['backup', directory])).toMatchObject({
    blobs: 1,
    copied: 1,
    includesSecret: !isScaled,
  });
  expect(existsSync(join(directory, 'secret'))).toBe(!isScaled);
  expect([directory, ...filesUnder(directory)].filter((path) => statSync(path).mode & 0o077)).toEqual([]);

  await source.sql(`insert into blob_holds values ('another backup', ${Date.now() + 600_000})`);
  await api.delete(`/files/${doomed.fileId}`);
  await api.upload('b.txt');
  expect(await source.json(['backup', directory])).toMatchObject({ blobs: 1, copied: 1, pruned: 0 });
  expect(await source.json(['backup', directory, '--prune'])).toMatchObject({
    blobs: 1,
    copied: 0,
    pruned: 1,
  });
  expect(await source.blobs()).toHaveLength(2);
  await source.sql('delete from blob_holds');
  await expect.poll(() => source.blobs()).toHaveLength(1);

  await fails(source, ['backup', source.scratch], 'not empty');
  await fails(source, ['restore', directory], isScaled ? 'not empty' : 'already using');
  const other = await emptyTarget({ STOWAGE_SECRET: secretOf(source) });
  await fails(other, ['restore', source.scratch], 'finished Stowage backup');
  await fails(other, ['restore', directory], 'STOWAGE_SECRET', { STOWAGE_SECRET: 'x'.repeat(32) });
  await other.json(['init']);
  await fails(other, ['restore', directory], 'not empty');
  await fails(other, ['backup', directory], 'another installation');

  const [blob] = filesUnder(join(directory, 'blobs'));
  writeFileSync(blob, 'jello');
  const damaged = await (await emptyTarget({ STOWAGE_SECRET: secretOf(source) })).run(['restore', directory]);
  expect(damaged).toMatchObject({ code: 1, stdout: expect.stringContaining('0 missing, 1 damaged') });
  rmSync(blob);
  expect(await source.json(['backup', directory])).toMatchObject({ ok: true, copied: 1 });
});
