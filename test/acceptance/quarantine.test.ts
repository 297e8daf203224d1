import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { png } from '../fixtures/index.ts';
import { send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { Library, unzip } from '../support/library.ts';
import { startClamd } from '../support/services/clamd.ts';
import { findProgram } from '../support/services/programs.ts';
import { Stowage } from '../support/stowage.ts';
import { DAY, sha256 } from '../support/values.ts';
import { addEndpoint } from '../support/webhook-endpoint.ts';

describe.skipIf(!findProgram('clamd'))('rescans', () => {
  let clamd: Awaited<ReturnType<typeof startClamd>>;
  const stowage = new Stowage({ movableClock: true, env: () => ({ STOWAGE_CLAMD: clamd.address }) });
  let owner: Dashboard;
  beforeAll(async () => {
    clamd = await startClamd();
    owner = await newOwner(await stowage.start());
  });
  afterAll(() => Promise.all([stowage.dispose(), clamd?.dispose()]));

  const held = (library: Library) => library.list('/quarantine');

  test('a file stored before its signature is out of reach everywhere, until it is released', async () => {
    const library = await Library.create(owner);
    const { client, projectId } = library;
    const named = await addEndpoint(owner, { events: ['file.quarantined'] });
    const picture = png(64, 48);
    const bad = await library.upload('album/bad.png', picture, { isPublic: true, metadata: { userId: '7' } });
    const good = await library.upload('album/good.txt');
    const intake = await activeIntake(owner, { projectId });
    const visitor = await intake.visitor();
    const sent = await visitor.upload('sent.png', picture);
    await visitor.upload('fine.txt');
    await visitor.finalize();

    const urls = [bad.url, `${bad.url}?width=32`];
    for (const query of ['signed=true', 'variant=thumb_160', 'width=20&signed=true'])
      urls.push((await client.get(`/files/${bad.fileId}/access?${query}`)).body.access.url);
    const statuses = () => Promise.all(urls.map(async (url) => (await send(url)).status));
    expect(await statuses()).toEqual(urls.map(() => 200));
    const zipUrls: string[] = [];
    for (const request of [
      { fileIds: [bad.fileId, good.fileId] },
      { folderId: (await library.folder('album')).id },
      { projectId },
    ])
      zipUrls.push((await owner.post('/files/archive', request)).body.archive.url);
    const blobs = await library.blobKeys();
    const usual = await addEndpoint(owner);

    await clamd.learn('Found-Later', picture);
    expect(await stowage.arrange(['rescan', '--since', '2999-01-01'])).toMatchObject({ scanned: 0 });
    const report = await stowage.json(['rescan', '--since', '2020-01-01']);
    expect(report).toMatchObject({
      ok: true,
      scanned: 4,
      quarantined: [{ fileId: bad.fileId }, { fileId: sent.fileId }],
    });

    expect(await statuses()).toEqual(urls.map(() => 404));
    for (const path of ['', '/access', '/info'])
      for (const caller of [client, owner])
        expect((await caller.get(`/files/${bad.fileId}${path}`)).status).toBe(404);
    expect((await client.settled(sent.id)).file).toBeUndefined();
    expect((await library.files()).map(({ name }) => name).sort()).toEqual(['fine.txt', 'good.txt']);
    expect(await library.files({ 'metadata.userId': 7 })).toEqual([]);
    const zips = await Promise.all([
      ...zipUrls.map((url) => send(url)),
      owner.get(`${intake.path}/archive`),
      owner.get(`${intake.path}/submissions/${visitor.submissionId}/archive`),
    ]);
    for (const { bytes } of zips) {
      const names = Object.keys(await unzip(bytes)).join();
      expect(names).toContain('.txt');
      expect(names).not.toContain('.png');
    }
    expect(blobs.length).toBeGreaterThan(4);
    await library.expectBlobsLeft(blobs, 4);

    expect((await named.receiver.event('file.quarantined', { fileId: bad.fileId })).data).toEqual({
      fileId: bad.fileId,
      projectId,
      path: bad.path,
      name: 'bad.png',
      reason: expect.stringContaining('Found-Later'),
      metadata: { userId: '7' },
    });
    expect(await usual.deliveries()).toEqual([]);

    expect(await held(library)).toHaveLength(2);
    expect((await owner.post(`/quarantine/${bad.fileId}/release`)).body.file.isPublic).toBe(true);
    expect((await owner.post(`/quarantine/${bad.fileId}/release`)).status).toBe(404);
    expect((await owner.delete(`/quarantine/${good.fileId}`)).status).toBe(404);
    expect(await stowage.arrange(['rescan'])).toMatchObject({
      quarantined: [],
      released: [{ fileId: bad.fileId }],
    });
    expect(await statuses()).toEqual(urls.map(() => 200));

    expect((await owner.delete(`${intake.path}/submissions/${visitor.submissionId}`)).status).toBe(200);
    expect(await held(library)).toEqual([]);
  });

  test('every way of deleting reaches a quarantined file', async () => {
    const [library, doomed, ageing] = [
      await Library.create(owner),
      await Library.create(owner),
      await Library.create(owner),
    ];
    const content = 'known to be harmful only tomorrow';
    const { fileId } = await library.upload('by-hand.txt', content);
    await library.upload('by-metadata.txt', content, { metadata: { userId: '8' } });
    for (const path of ['erased/a.txt', 'deleted/a.txt']) await library.upload(path, content);
    for (const other of [doomed, ageing]) await other.upload('a.txt', content);
    const blobs = (await Promise.all([library, doomed, ageing].map((one) => one.blobKeys()))).flat();
    await clamd.learn('Harmful', content);
    expect((await stowage.arrange(['rescan'])).quarantined).toHaveLength(6);

    const { projectId } = library;
    await owner.delete(`/quarantine/${fileId}`);
    for (const by of [{ metadata: { userId: '8' } }, { folderPath: 'erased' }])
      expect((await owner.post('/erasures', { projectId, ...by })).body.erasure.fileCount).toBe(1);
    await owner.delete(`/folders/${(await library.folder('deleted')).id}`);
    await owner.delete(`/projects/${doomed.projectId}`);
    await owner.patch(`/projects/${ageing.projectId}`, { retentionDays: 1 });
    await library.expectBlobsLeft(blobs, 1);
    await stowage.advanceClock(2 * DAY);
    await library.expectBlobsLeft(blobs, 0);
    expect(await stowage.sql("select id from files where finding like '%Harmful%'")).toEqual([]);
  });

  test('an outage quarantines nothing, and the schedule takes up its pass afterwards', async () => {
    const library = await Library.create(owner);
    const file = await library.upload('listed.txt', 'on the blocklist later', { isPublic: true });
    await clamd.stop();
    const { code, stderr } = await stowage.run(['rescan']);
    expect([code, stderr]).toEqual([1, expect.stringContaining('stopped early')]);

    const blocklist = join(stowage.scratch, 'blocklist');
    writeFileSync(blocklist, sha256('on the blocklist later'));
    await stowage.stop();
    await stowage.start({ STOWAGE_RESCAN_DAYS: '7', STOWAGE_BLOCKLIST: blocklist });
    await expect.poll(() => stowage.stderr).toContain('The rescan is paused');
    expect(await stowage.sql('select id from files where quarantined_at is not null')).toEqual([]);

    await clamd.start();
    await stowage.advanceClock(60_000);
    await expect.poll(() => stowage.stderr).toContain('The rescan of stored files is complete');
    expect(await held(library)).toMatchObject([
      { fileId: file.fileId, reason: expect.stringContaining('blocklist') },
    ]);
    expect((await send(file.url)).status).toBe(404);
  });
});
