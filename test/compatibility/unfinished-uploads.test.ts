// Uploads that a release left in every state carry on here, from its database and from its backup.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { eicar } from '../fixtures/index.ts';
import { Client, type Reply, send } from '../support/client.ts';
import { Dashboard, newOwner } from '../support/dashboard.ts';
import { startClamd } from '../support/services/clamd.ts';
import { hasPrograms } from '../support/services/programs.ts';
import { isScaled } from '../support/stack.ts';
import { Stowage } from '../support/stowage.ts';
import { HOUR, MIB, sha256 } from '../support/values.ts';
import { buildCommit, RELEASES } from './stored-data-source.ts';

/** Large enough for several parts, and no two stretches of it are alike. */
const LARGE = Buffer.from(Array.from({ length: 1_700_000 }, (_, line) => line).join('\n'));
const TUS = { 'tus-resumable': '1.0.0' };

function patchReply(url: string, start: number, end = LARGE.length) {
  const headers = {
    ...TUS,
    'content-type': 'application/offset+octet-stream',
    'upload-offset': String(start),
  };
  return send(url, { method: 'PATCH', headers, body: LARGE.subarray(start, end) });
}

async function patch(url: string, start: number, end?: number) {
  expect((await patchReply(url, start, end)).status).toBe(204);
}

async function leaveFailures(owner: Dashboard) {
  const { client, stowage } = owner;
  const [expired, expiredDismissed] = [
    await client.session({ filename: 'late.txt' }),
    await client.session(),
  ];
  await stowage.advanceClock(2 * HOUR);
  for (const { uploadId } of [expired, expiredDismissed])
    expect(await client.status(uploadId)).toBe('FAILED');
  const refused = (await client.upload('refused.txt', eicar())).session;
  const dismissed = (await client.upload('dismissed.txt', eicar())).session;
  for (const id of [expiredDismissed.uploadId, dismissed.id])
    expect((await owner.delete(`/uploads/failed/${id}`)).status).toBe(200);
  const cancelled = await client.session();
  await client.delete(`/uploads/session/${cancelled.uploadId}`);
  return [expired.uploadId, expiredDismissed.uploadId, refused.id, dismissed.id, cancelled.uploadId];
}

/** The server has no worker by now. */
async function leaveUnfinished(client: Client) {
  const large = { size: LARGE.length, sha256: sha256(LARGE) };
  const [halfSent, misdeclared, allSent, stored, processing, infected] = [
    await client.session(large),
    await client.session({ ...large, sha256: sha256('another file') }),
    await client.session(large),
    await client.session(),
    await client.session(),
    await client.session({ size: eicar().length }),
  ];
  await patch(halfSent.resumableUrl, 0, 6 * MIB);
  await patch(halfSent.resumableUrl, 6 * MIB, 7 * MIB);
  await patch(misdeclared.resumableUrl, 0, MIB);
  await patch(allSent.resumableUrl, 0, 6 * MIB);
  await patch(allSent.resumableUrl, 6 * MIB);
  for (const { uploadUrl } of [stored, processing]) expect((await client.put(uploadUrl)).status).toBe(200);
  expect((await client.put(infected.uploadUrl, eicar())).status).toBe(200);
  for (const { uploadId } of [processing, infected]) await client.complete(uploadId);
  expect(await client.status(processing.uploadId)).toBe('PROCESSING');
  return { halfSent, misdeclared, allSent, stored, processing, infected };
}

describe.each(RELEASES)('the uploads that %s left', { timeout: 300_000 }, (commit) => {
  const old = new Stowage({ movableClock: true, env: { STOWAGE_UPLOAD_TTL_SECONDS: '3600' } });
  let owner: Dashboard;
  let unfinished: Awaited<ReturnType<typeof leaveUnfinished>>;
  let ended: Reply['body'][];
  let failedList: Reply['body'];
  let oldFileId: string;
  let unscannedId: string | undefined;

  beforeAll(async () => {
    old.options.checkout = await buildCommit(commit);
    await old.prepare();
    const { STOWAGE_CLAMD } = old.env;
    const narrowClamd = hasPrograms('clamd') ? await startClamd({ StreamMaxLength: '1M' }) : undefined;
    try {
      owner = await newOwner(await old.start({ STOWAGE_CLAMD: narrowClamd?.address }));
      const ids = await leaveFailures(owner);
      ended = await Promise.all(ids.map((id) => owner.client.settled(id)));
      oldFileId = (await owner.client.upload()).file.fileId;
      if (narrowClamd)
        unscannedId = (await owner.client.upload('unscanned.txt', LARGE.subarray(0, 2 * MIB))).session.id;
      await old.stop();
    } finally {
      await narrowClamd?.dispose();
    }
    old.options.args = ['--role', 'api,edge'];
    await old.start({ STOWAGE_CLAMD });
    unfinished = await leaveUnfinished(owner.client);
    failedList = (await owner.get(`/uploads/failed?projectId=${owner.projectId}`)).body;
    await old.json(['backup', join(old.scratch, 'backup')]);
    await old.kill();
  }, 900_000);
  afterAll(() => old.dispose());

  async function expectAllCarryOn(stowage: Stowage) {
    const client = new Client(stowage.url, owner.client);
    const member = new Dashboard(stowage, client, owner.email, owner.cookie);
    const { halfSent, misdeclared, allSent, stored, processing, infected } = unfinished;
    const here = (url: string) => url.replace(old.url, stowage.url);
    const bytesOf = async (uploadId: string) => {
      const { session, file } = await client.settled(uploadId);
      expect(session.status, session.failureReason).toBe('COMPLETED');
      return (await send(file.url)).bytes;
    };

    for (const before of ended) expect(await client.settled(before.session.id)).toMatchObject(before);
    expect((await client.settled(infected.uploadId)).session.failureReason).toMatch(/^malware: /);
    const [newlyFailed, ...failed] = (await member.get(`/uploads/failed?projectId=${owner.projectId}`)).body
      .items;
    expect(newlyFailed.uploadId).toBe(infected.uploadId);
    expect(failed).toMatchObject(failedList.items);
    expect(failed.slice(-2)).toMatchObject([{ originalName: 'refused.txt' }, { originalName: 'late.txt' }]);
    // Not through the client, which holds replies to the release's OpenAPI document.
    const headers = { authorization: `Bearer ${client.apiKey}` };
    const record = await send(`${stowage.url}/api/v1/files/${oldFileId}`, { headers });
    expect(record.body.file.partlyScanned).toBeNull();
    if (unscannedId) {
      expect((await member.post(`/uploads/failed/${unscannedId}/retry`)).status).toBeLessThan(300);
      expect(sha256(await bytesOf(unscannedId))).toBe(sha256(LARGE.subarray(0, 2 * MIB)));
    }

    const offset = await send(here(halfSent.resumableUrl), { method: 'HEAD', headers: TUS });
    expect(offset.headers.get('upload-offset')).toBe(String(7 * MIB));
    await patch(here(halfSent.resumableUrl), 7 * MIB);
    for (const { uploadId } of [halfSent, allSent, stored])
      expect((await client.complete(uploadId)).status).toBe(202);
    for (const { uploadId } of [halfSent, allSent])
      expect(sha256(await bytesOf(uploadId))).toBe(sha256(LARGE));
    for (const { uploadId } of [stored, processing]) expect(String(await bytesOf(uploadId))).toBe('hello');

    // A digest that was declared to the release still holds, whether the last request or the worker checks it.
    const last = await patchReply(here(misdeclared.resumableUrl), MIB);
    if (last.status === 204) {
      await client.complete(misdeclared.uploadId);
      expect((await client.settled(misdeclared.uploadId)).session.failureReason).toMatch(/sha-?256/i);
    } else expect(last.body.message).toMatch(/sha-?256/i);
    expect((await client.get(`/files/${misdeclared.fileId}`)).status).toBe(404);

    expect(await stowage.json(['verify'])).toMatchObject({ ok: true, missing: [], damaged: [] });
    expect(stowage.logs().filter(({ level }) => level === 'error')).toEqual([]);
  }

  /** Its clock is where the release's was. */
  async function open(env: object, beforeStart = async (_: Stowage) => {}) {
    const stowage = await new Stowage({ movableClock: true, env: { ...env } }).prepare();
    onTestFinished(() => stowage.dispose());
    await beforeStart(stowage);
    await (await stowage.start()).advanceClock(2 * HOUR);
    return stowage;
  }

  test('carry on in its database', async () => {
    const stowage = await open(old.env);
    await expectAllCarryOn(stowage);
    if (isScaled) return;

    // Within a day the upgrade's copy goes, and so does what the release had deleted.
    const databases = () => readdirSync(stowage.dataDir).filter((name) => /\.db(-wal)?$/.test(name));
    expect(databases()).toContainEqual(expect.stringMatching(/^stowage-at-/));
    await stowage.advanceClock(24 * HOUR);
    await expect
      .poll(() => stowage.logs().some(({ msg }) => msg.startsWith('Rewrote the database')))
      .toBe(true);
    expect(databases().sort()).toEqual(['stowage.db', 'stowage.db-wal']);
    for (const name of databases())
      expect(readFileSync(join(stowage.dataDir, name)).includes('dismissed.txt')).toBe(false);
  });

  test('carry on from its backup', async () => {
    const stowage = await open({ STOWAGE_SECRET: old.env.STOWAGE_SECRET }, async (empty) => {
      expect(await empty.json(['restore', join(old.scratch, 'backup')])).toMatchObject({ ok: true });
    });
    await expectAllCarryOn(stowage);
  });
});
