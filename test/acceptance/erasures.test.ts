import { beforeAll, describe, expect, test } from 'vitest';
import { eicar, png } from '../fixtures/index.ts';
import { expectError, send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { startSite } from '../support/site.ts';
import { isScaled } from '../support/stack.ts';
import { useStowage } from '../support/stowage.ts';
import { newToken } from '../support/tokens.ts';
import { aUuid, times } from '../support/values.ts';
import { startReceiver } from '../support/webhook-receiver.ts';

const stowage = useStowage();
let owner: Dashboard;
let script: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
  script = await newToken(owner);
});

async function newProject() {
  const projectId: string = (await owner.post('/projects', { name: 'Site' })).body.project.id;
  const list = async (path: string, query = '') =>
    (await script.get(`${path}?projectId=${projectId}&${query}`)).body;
  return {
    projectId,
    list,
    upload: (name: string, metadata?: object, content: Buffer | string = 'hello') =>
      owner.client.upload(name, content, { projectId, metadata }),
    names: async (query = '') =>
      (await list('/files', `sort=name&${query}`)).items.map(({ name }: { name: string }) => name),
    folders: async () =>
      (await stowage.sql(`select name from folders where project_id = '${projectId}' order by name`)).map(
        ({ name }) => name,
      ),
    async erase(fields: object) {
      const { status, body } = await script.post('/erasures', { projectId, ...fields });
      expect(status, body.message).toBe(202);
      return body.erasure;
    },
  };
}

const statusOf = async ({ id }: { id: string }) => (await script.get(`/erasures/${id}`)).body.erasure.status;
const untilDone = (erasure: { id: string }) => expect.poll(() => statusOf(erasure)).toBe('done');

/** The tables in which any row matches. */
async function tablesThatHold(pattern: RegExp) {
  const tables = await stowage.sql(
    isScaled
      ? "select schemaname || '.' || tablename as name from pg_tables where schemaname not in ('pg_catalog', 'information_schema')"
      : "select name from sqlite_master where type = 'table'",
  );
  const found = [];
  for (const { name } of tables)
    if (pattern.test(JSON.stringify(await stowage.sql(`select * from ${name}`))))
      found.push(name.split('.').pop());
  return found;
}

describe('GET /files?metadata.<key>=<value>', () => {
  test('matches exactly, with every other filter, in every order and across pages', async () => {
    const { upload, names, list } = await newProject();
    const odd = `ü & "%_' ${'x'.repeat(3000)}`;
    const pairs = [
      { userId: '7', kind: 'a' },
      { userId: '70' },
      { userId: '7', 'a.b': odd },
      { userid: '7', kind: '' },
      { userId: '7', kind: 'a' },
      undefined,
    ];
    const files = [];
    for (const [at, metadata] of pairs.entries()) files.push((await upload(`${at}.txt`, metadata)).file);
    await (await newProject()).upload('elsewhere.txt', { userId: '7' });

    expect(await names('metadata.userId=7')).toEqual(['0.txt', '2.txt', '4.txt']);
    expect(await names('metadata.kind=a&metadata.userId=7')).toEqual(['0.txt', '4.txt']);
    expect(await names('metadata.kind=a&metadata.userId=70')).toEqual([]);
    expect(await names('metadata.kind=')).toEqual(['3.txt']);
    expect(await names(`metadata.a.b=${encodeURIComponent(odd)}`)).toEqual(['2.txt']);
    expect(await names('metadata.userId=7&q=4&folderId=root')).toEqual(['4.txt']);
    expect(await list('/files/count', 'metadata.userId=7')).toEqual({ count: 3 });
    expect((await script.get('/files?metadata.userId=7')).body.items).toHaveLength(4);

    const first = await list('/files', 'metadata.userId=7&limit=2');
    const rest = await list('/files', `metadata.userId=7&limit=2&cursor=${first.nextCursor}`);
    expect([...first.items, ...rest.items].map(({ name }) => name)).toEqual(['4.txt', '2.txt', '0.txt']);
    await script.delete(`/files/${files[0].fileId}`);
    expect(await names('metadata.userId=7')).toEqual(['2.txt', '4.txt']);
  });

  test.each(['metadata[userId]=7', 'metadata=7', 'metadata.a=1&metadata.a=2'])('refuses %s', async (query) =>
    expectError(await script.get(`/files?${query}`), 400, 'VALIDATION_ERROR', 'metadata.<key>=<value>'),
  );
});

describe('an erasure', () => {
  test("by metadata.userId leaves that user's names in no list, row or blob", async () => {
    const { projectId, upload, names, folders, list, erase } = await newProject();
    const { client } = owner;
    const [up, down] = [await startReceiver(), await startReceiver(503)];
    const events = ['file.uploaded', 'file.updated', 'file.deleted', 'upload.failed'];
    for (const { url } of [up, down]) await owner.post('/webhooks', { url, events, projectIds: [projectId] });

    const kept = (await upload('people/quentin/kept.txt', { userId: 'quentin' })).file;
    const blobsBefore = await stowage.blobs();
    const metadata = { userId: 'user-zelda' };
    const picture = (await upload('people/zelda/photos/zelda.png', metadata, png(400, 200))).file;
    const thumbnail = (await client.get(`/files/${picture.fileId}/access?variant=thumb_160`)).body.access.url;
    expect((await send(thumbnail)).status).toBe(200);
    const resized = (await client.get(`/files/${picture.fileId}/access?width=90&format=webp`)).body.access
      .url;
    expect((await send(resized)).status).toBe(200);
    await client.delete(`/files/${(await upload('zelda-deleted.txt', metadata)).file.fileId}`);
    const fetching = await client.call('POST', '/uploads/url', {
      projectId,
      metadata,
      url: `${(await startSite({})).url}/zelda.txt`,
    });
    await client.settled(fetching.body.uploadId);
    await script.patch(`/files/${picture.fileId}`, { name: 'zelda at home.png' });
    await script.get(`/files/${picture.fileId}/access?download=true`);
    const fields = { projectId, metadata: JSON.stringify(metadata) };
    await client.settled(
      (await client.direct([['zelda.txt', 'hello']], fields, { 'idempotency-key': 'zelda.txt' })).body
        .uploadId,
    );
    await upload('zelda-infected.txt', metadata, eicar());
    const open = await client.session({ projectId, filename: 'zelda-open.txt', metadata });
    await client.put(open.uploadUrl);
    expect(await tablesThatHold(/zelda/)).toEqual(
      expect.arrayContaining(['files', 'folders', 'upload_sessions', 'webhook_deliveries']),
    );

    const counts = { id: aUuid, fileCount: 2, uploadCount: 3 };
    expect(await erase({ metadata, dryRun: true })).toMatchObject({
      ...counts,
      dryRun: true,
      status: 'done',
    });
    expect(await names()).toHaveLength(3);
    const erasure = await erase({ metadata });
    expect(erasure).toMatchObject({ ...counts, dryRun: false, status: 'running' });
    await untilDone(erasure);

    expect(await tablesThatHold(/zelda/)).toEqual([]);
    expect(await stowage.sql('select 1 from erasure_items')).toEqual([]);
    expect((await stowage.blobs()).sort()).toEqual(blobsBefore.sort());
    expect(stowage.stderr).not.toContain('zelda');
    expect([await names(), await folders()]).toEqual([['kept.txt'], ['people', 'quentin']]);
    expect((await list('/uploads/failed')).items).toEqual([]);
    expect((await list('/erasures')).items).toMatchObject([{ id: erasure.id, matchedBy: 'metadata' }]);
    for (const [url, status] of [
      [picture.url, 404],
      [thumbnail, 404],
      [resized, 404],
      [kept.url, 200],
    ])
      expect((await send(url)).status).toBe(status);
    expectError(await client.complete(open.uploadId), 409, 'INVALID_STATE');
    expect((await owner.get('/audit-log?action=erasure.started')).body.items).toMatchObject([
      { actor: 'token "Script"', targetId: erasure.id },
    ]);

    // An endpoint that is up is told as of any deletion. One that is down hears later, by id.
    expect(up.events('file.deleted', { fileId: picture.fileId })).toMatchObject([
      { data: { name: 'zelda at home.png' } },
    ]);
    down.respond = 200;
    await down.event('file.deleted', { fileId: picture.fileId, name: '' });
  });

  test('by folderPath takes the whole tree with its uploads, and nothing beside it', async () => {
    const { projectId, upload, names, folders, erase } = await newProject();
    for (const name of ['users/José/a.txt', 'users/José/deep/b.txt', 'users/Josée/c.txt', 'José/d.txt'])
      await upload(name);
    await owner.post('/webhooks', { url: (await startReceiver()).url, projectIds: [projectId] });
    await script.delete(`/files/${(await upload('users/José/deleted-before.txt')).file.fileId}`);
    await script.post('/folders', { projectId, path: 'users/José/empty/emptier' });
    const inside = await owner.client.session({ projectId, filename: 'users/José/new/e.txt' });
    const beside = await owner.client.session({ projectId, filename: 'users/Josée/f.txt' });

    const erasure = await erase({ folderPath: '/users\\José/'.normalize('NFD') });
    expect(erasure).toMatchObject({ fileCount: 2, uploadCount: 1 });
    await untilDone(erasure);
    expect([await names(), await folders()]).toEqual([
      ['c.txt', 'd.txt'],
      ['José', 'Josée', 'users'],
    ]);
    expect([await owner.client.status(inside.uploadId), await owner.client.status(beside.uploadId)]).toEqual([
      'CANCELLED',
      'PENDING',
    ]);
    expect(await tablesThatHold(/deleted-before/)).toEqual([]);
    expect(await erase({ folderPath: 'nowhere' })).toMatchObject({ fileCount: 0, uploadCount: 0 });
  });

  test("keeps a folder that somebody else's upload is on its way into", async () => {
    const { projectId, upload, names, list, erase } = await newProject();
    await upload('shared/a.txt', { userId: '1' });
    const folderId = (await list('/folders')).items[0].id;
    const declared = { projectId, folderId, filename: 'b.txt', contentType: 'text/plain', size: 5 };
    const { uploadId, uploadUrl } = (await owner.post('/uploads/session', declared)).body;
    await untilDone(await erase({ metadata: { userId: '1' } }));
    await owner.client.put(uploadUrl);
    await owner.post('/uploads/complete', { uploadId });
    await expect.poll(() => names()).toEqual(['b.txt']);
  });

  test.each([
    [{}, 'either metadata or a folderPath'],
    [{ metadata: { a: '1' }, folderPath: 'a' }, 'either metadata or a folderPath'],
    [{ metadata: {} }, 'at least one pair'],
    [{ metadata: { userId: 7 } }, 'metadata.userId'],
    [{ folderPath: '/' }, 'Name a folder'],
    [{ folderPath: 'a/..' }, '".."'],
    [{ folderPath: 'a', dry_run: true }, 'dry_run'],
  ])('refuses %j', async (fields, message) =>
    expectError(
      await script.post('/erasures', { projectId: owner.projectId, ...fields }),
      400,
      'VALIDATION_ERROR',
      message,
    ),
  );

  test('outlives a crash, and spares what is uploaded after it was asked for', async () => {
    const { projectId, names, erase } = await newProject();
    const fields = { projectId, metadata: '{"userId":"9"}' };
    const ten = Array.from({ length: 10 }, (_, at): [string, string] => [`${at}.txt`, 'hello']);
    await times(6, () => owner.client.direct(ten, fields));
    await expect.poll(async () => (await names('limit=200')).length).toBe(60);

    const restart = async (args: string[]) => {
      await stowage.kill();
      stowage.options.args = args;
      await stowage.start();
    };
    await restart(['--role', 'api,edge']);
    await owner.client.direct([['unscanned.txt', 'hello']], fields);
    const erasure = await erase({ metadata: { userId: '9' } });
    expect(erasure).toMatchObject({ fileCount: 60, uploadCount: 1 });
    await owner.client.direct([['later.txt', 'hello']], fields);
    expect(await statusOf(erasure)).toBe('running');
    await restart([]);
    await untilDone(erasure);
    await expect.poll(() => names()).toEqual(['later.txt']);
  });
});
