import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { jpeg, pdf } from '../fixtures/index.ts';
import { expectError, send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { innerPath, Library } from '../support/library.ts';
import { useStowage } from '../support/stowage.ts';
import { useReceiver } from '../support/webhook-receiver.ts';

const stowage = useStowage({ movableClock: true });
const receiver = useReceiver();
let owner: Dashboard;
let stranger: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
  stranger = await newOwner(stowage);
  await owner.post('/webhooks', { url: receiver.url });
});

describe('listing', () => {
  const PATHS = [
    'b.txt',
    'docs/Résumé.txt',
    'docs/100%.txt',
    'docs/a_b.txt',
    'axb.txt',
    'ΟΔΟΣΤΡΩΜΑ.txt',
    'B.txt',
    'b.txt',
    'pic.jpg',
  ];
  let library: Library;
  beforeAll(async () => {
    library = await Library.create(owner);
    for (const [at, path] of PATHS.entries()) {
      await library.upload(path, path.endsWith('.jpg') ? jpeg : 'x'.repeat(1 + (at % 3)), {
        isPublic: at === 1,
      });
    }
  });

  test('gives the same records as the key route, newest first', async () => {
    const { body } = await owner.get(`/files?projectId=${library.projectId}&q=`);
    expect(body.nextCursor).toBeNull();
    expect(body.items.map(innerPath)).toEqual([...PATHS].reverse());
    expect(body.items[0]).toEqual((await library.client.get(`/files/${body.items[0].id}`)).body.file);
    expect((await owner.get('/files')).body.items).toEqual(expect.arrayContaining(body.items));
    expect((await stranger.get('/files')).body.items).toEqual([]);
  });

  test.each([
    ['RÉSUMÉ'.normalize('NFD'), ['docs/Résumé.txt']],
    ['resume', ['docs/Résumé.txt']],
    ['%', ['docs/100%.txt']],
    ['a_b', ['docs/a_b.txt']],
    ['ΟΔΟΣ', ['ΟΔΟΣΤΡΩΜΑ.txt']],
    ["\\' or 1=1 --", []],
  ])('a search for %s is literal, and ignores case and accents', async (q, found) => {
    expect(await library.paths({ q })).toEqual(found);
  });

  test('filters by folder, type, access and source', async () => {
    expect(await library.paths({ folderId: (await library.folder('docs')).id, q: 'b' })).toEqual([
      'docs/a_b.txt',
    ]);
    expect(await library.paths({ folderId: 'root' })).toHaveLength(6);
    expect(await library.paths({ category: 'image' })).toEqual(['pic.jpg']);
    expect(await library.paths({ isPublic: 'true' })).toEqual(['docs/Résumé.txt']);
    expect(await library.paths({ isPublic: 'false', uploadedVia: 'api' })).toHaveLength(8);
    expect(await library.paths({ uploadedVia: 'intake' })).toEqual([]);
  });

  test.each([
    ['name', (file: { name: string }) => file.name.toLowerCase()],
    ['size', (file: { sizeBytes: number }) => file.sizeBytes],
    ['createdAt', (file: { createdAt: string }) => file.createdAt],
  ])('pages by %s in both directions, through ties, with no gap or repeat', async (sort, keyOf) => {
    for (const place of [{}, { folderId: 'root' }] as Record<string, string>[]) {
      const sorted = (await library.files(place)).sort((a, b) =>
        (keyOf(a) === keyOf(b) ? a.id < b.id : keyOf(a) < keyOf(b)) ? -1 : 1,
      );
      expect(await library.files({ ...place, sort, order: 'asc', limit: 2 })).toEqual(sorted);
      expect(await library.files({ ...place, sort, order: 'desc', limit: 2 })).toEqual(sorted.reverse());
    }
  });

  test('counts a list and gives its ids, under the same filters and order', async () => {
    for (const query of [{}, { folderId: 'root', sort: 'name' }, { q: 'b', sort: 'size' }] as Record<
      string,
      string
    >[]) {
      const ids = (await library.files(query)).map(({ id }) => id);
      const params = new URLSearchParams({ projectId: library.projectId, ...query });
      expect((await owner.get(`/files/ids?${params}`)).body).toEqual({ fileIds: ids });
      expect((await owner.get(`/files/count?${params}`)).body).toEqual({ count: ids.length });
    }
    expect((await owner.get(`/folders/count?projectId=${library.projectId}`)).body).toEqual({ count: 1 });
  });

  test('orders files and folders as people count and spell, both ways', async () => {
    const names = ['1', '2', '010', '100', 'Été', 'plan', 'plan 2', 'Plan 10', 'zoo'];
    const sorted = await Library.create(owner);
    await sorted.fill([...names].sort().map((name) => `${name}/${name}.txt`));
    for (const [order, expected] of [
      ['asc', names],
      ['desc', [...names].reverse()],
    ] as const) {
      const query = { sort: 'name', order, limit: 4 };
      expect((await sorted.files(query)).map(({ name }) => name.slice(0, -4))).toEqual(expected);
      expect((await sorted.list('/folders', query)).map(({ name }) => name)).toEqual(expected);
    }
  });

  test('names what is wrong with a query', async () => {
    const { nextCursor } = (await owner.get('/files?sort=name&limit=1')).body;
    for (const query of ['sort=colour', 'limit=0', 'cursor=nonsense', `sort=size&cursor=${nextCursor}`]) {
      expectError(await owner.get(`/files?${query}`), 400, 'VALIDATION_ERROR', /sort|limit|cursor/);
    }
    expectError(await stranger.get(`/files?projectId=${library.projectId}`), 404, 'NOT_FOUND');
    expectError(await stranger.get(`/files?folderId=${(await library.folder('docs')).id}`), 404, 'NOT_FOUND');
  });
});

describe('changing a file', () => {
  test('rename, move and the public flag each send file.updated, and a URL survives the first two', async () => {
    const library = await Library.create(owner);
    const { fileId, url } = await library.upload('in/a.txt');
    const change = async (body: object) => (await owner.patch(`/files/${fileId}`, body)).body.file;

    expect(await change({ name: '报告 #1.TXT' })).toMatchObject({
      name: '报告 #1.TXT',
      originalName: 'in/a.txt',
    });
    const moved = await change({ folderPath: '/out\\2026/' });
    expect(innerPath(moved)).toBe('out/2026/报告 #1.TXT');
    expect((await send(url)).headers.get('content-disposition')).toContain(encodeURIComponent('报告 '));
    expect(await library.paths({ q: '报告' })).toHaveLength(1);
    expect(await change({ name: moved.name, folderPath: 'out/2026', isPublic: false })).toEqual(moved);

    const { publicUrl } = await change({ isPublic: true });
    expect((await send(publicUrl)).status).toBe(200);
    expect(await change({ isPublic: false, folderPath: '' })).toMatchObject({ publicUrl: null });
    expect((await send(publicUrl)).status).toBe(404);

    const seen = () =>
      receiver
        .events('file.updated', { fileId })
        .map(({ data }) => `${innerPath(data)} ${data.isPublic}`)
        .sort();
    await expect
      .poll(seen)
      .toEqual([
        'in/报告 #1.TXT false',
        'out/2026/报告 #1.TXT false',
        'out/2026/报告 #1.TXT true',
        '报告 #1.TXT false',
      ]);
  });

  test('refuses a bad name or path, and changes nothing', async () => {
    const library = await Library.create(owner);
    const { fileId } = await library.upload('a.txt');
    const long = 'x'.repeat(250);
    for (const [body, message] of [
      [{ name: 'a.pdf' }, /keeps the extension/],
      [{ name: 'a' }, /keeps the extension/],
      [{ name: 'b/a.txt' }, /may not hold/],
      [{ name: '' }, /name/],
      [{ name: '.txt' }, /a name before/],
      [{ name: ' ..txt' }, /a name before/],
      [{ name: 'a\u202e.txt' }, /U\+202E/],
      [{ name: `${long}${long}.txt` }, /255/],
      [{ folderPath: '../x' }, /"\.\."/],
      [{ folderPath: 'd/'.repeat(32) }, /32 levels/],
      [{ folderPath: `${long}/`.repeat(4), name: `${long}.txt` }, /1,024/],
    ] as const) {
      expectError(
        await owner.patch(`/files/${fileId}`, { ...body, isPublic: true }),
        400,
        'VALIDATION_ERROR',
        message,
      );
    }
    expect(await library.files()).toMatchObject([{ name: 'a.txt', isPublic: false }]);
    expect(await library.list('/folders')).toEqual([]);
  });

  test('a name that grows threefold when normalized is stored and found', async () => {
    const library = await Library.create(owner);
    const name = Array.from({ length: 250 }, (_, at) => String.fromCodePoint(0x1d160 + ((at * at) % 5))).join(
      '',
    );
    await library.upload(`${name}/${name}.txt`);
    expect(await library.paths({ q: name })).toEqual([`${name}/${name}.txt`]);
  });
});

test('bulk changes touch only the files of this workspace, and deletion sends events and frees the bytes', async () => {
  const library = await Library.create(owner);
  await library.fill(['a.txt', 'b.txt', 'c.txt']);
  const keys = await library.blobKeys();
  const [kept, ...chosen] = await library.files({ sort: 'name' });
  const foreign = (await stranger.client.upload()).file;
  const fileIds = [...chosen.map(({ id }) => id), foreign.fileId, randomUUID()];

  expect((await owner.post('/files/bulk-update', { fileIds, folderPath: 'old' })).body.count).toBe(2);
  expect(await library.paths()).toEqual(['a.txt', 'old/b.txt', 'old/c.txt']);
  const racers = await Promise.all([1, 2, 3].map(() => owner.post('/files/bulk-delete', { fileIds })));
  expect(racers.reduce((sum, { body }) => sum + (body.count ?? 0), 0)).toBe(2);
  expect(await library.files()).toEqual([kept]);
  for (const { id, name } of chosen) {
    expect(innerPath((await receiver.event('file.deleted', { fileId: id, name })).data)).toBe(`old/${name}`);
  }
  await library.expectBlobsLeft(keys, 1);
  expect((await stranger.get(`/files/${foreign.fileId}`)).body.file.path).toBe(foreign.path);
  expectError(await owner.post('/files/bulk-delete', { fileIds }), 404, 'NOT_FOUND');
  expectError(await owner.post('/files/bulk-delete', { fileIds: [] }), 400, 'VALIDATION_ERROR');
});

test("caches may keep a public file for its project's publicCacheSeconds", async () => {
  const library = await Library.create(owner);
  const { url } = await library.upload('a.txt', 'hello', { isPublic: true });
  const path = `/projects/${library.projectId}`;
  expect((await owner.patch(path, { publicCacheSeconds: 0 })).body.project.publicCacheSeconds).toBe(0);
  expect((await send(url)).headers.get('cache-control')).toBe('public, max-age=0');
  await stowage.json(['projects', 'update', library.projectId, '--public-cache-seconds', '31536000']);
  expect((await send(url)).headers.get('cache-control')).toBe('public, max-age=31536000');
  for (const publicCacheSeconds of [-1, 1.5, 31_536_001, null])
    expectError(await owner.patch(path, { publicCacheSeconds }), 400, 'VALIDATION_ERROR', /a year/);
});

test('a dead link gives a page to a browser, and JSON to a program that also accepts HTML', async () => {
  const dead = `${stowage.url}/v1/public/${randomUUID()}`;
  const page = await send(dead, { headers: { accept: 'text/html,application/xhtml+xml,*/*;q=0.8' } });
  expect([page.status, page.headers.get('content-type')]).toEqual([404, 'text/html; charset=utf-8']);
  expectError(await send(dead, { headers: { accept: 'text/html, image/gif, */*; q=.2' } }), 404, 'NOT_FOUND');
});

describe('ZIP downloads', () => {
  test('hold a selection, a folder or a project, under names that unpack anywhere', async () => {
    const library = await Library.create(owner);
    await library.upload('top/a.txt', 'first');
    await library.upload('top/a.txt', 'second');
    await library.upload('top/sub/why?.pdf', pdf());
    await library.upload('报告.txt');
    await owner.post('/folders', { projectId: library.projectId, path: 'top/empty' });

    const folder = await library.archive({ folderId: (await library.folder('top')).id });
    expect(Object.keys(folder)).toEqual(['a.txt', 'a (2).txt', 'empty/', 'sub/', 'sub/why_.pdf']);
    expect([`${folder['a.txt']}`, `${folder['a (2).txt']}`, folder['sub/why_.pdf']]).toEqual([
      'first',
      'second',
      pdf(),
    ]);
    const fileIds = (await library.files()).slice(1, 3).map(({ id }) => id);
    expect(Object.keys(await library.archive({ fileIds }))).toEqual(['a.txt', 'sub/why_.pdf']);
    expect(Object.keys(await library.archive({ projectId: library.projectId }))).toContain('报告.txt');
    const folderIds = [(await library.folder('top/sub')).id, (await library.folder('top/empty')).id];
    expect(Object.keys(await library.archive({ fileIds, folderIds }))).toEqual([
      'a.txt',
      'sub/',
      'sub/why_.pdf',
      'empty/',
    ]);
    const mostlyGone = [...Array.from({ length: 19_998 }, () => randomUUID()), ...fileIds];
    expect(Object.keys(await library.archive({ fileIds: mostlyGone }))).toHaveLength(2);
    expectError(await stranger.post('/files/archive', { fileIds }), 404, 'NOT_FOUND');
    expectError(await owner.post('/files/archive', {}), 400, 'VALIDATION_ERROR', /fileIds/);
  });

  test('have a URL that is signed and lapses', async () => {
    const { url } = (await owner.post('/files/archive', { projectId: owner.projectId })).body.archive;
    expect((await send(url)).headers.get('content-disposition')).toMatch(/^attachment/);
    expectError(await send(url.replace(owner.projectId, stranger.projectId)), 403, 'FORBIDDEN');
    await stowage.advanceClock(301_000);
    expectError(await send(url), 410, 'EXPIRED');
  });
});

test('the audit log tells of changes, downloads and exports, and never names a file', async () => {
  const { fileId } = (await stranger.client.upload('secret-place/secret.txt')).file;
  await stranger.patch(`/files/${fileId}`, { name: 'secret-2.txt', folderPath: 'secret', isPublic: true });
  await stranger.get(`/files/${fileId}/access`);
  const { access } = (await stranger.get(`/files/${fileId}/access?download=true`)).body;
  expect((await send(access.url)).headers.get('content-disposition')).toMatch(/^attachment/);
  await stranger.post('/files/archive', { fileIds: [fileId] });
  await stranger.delete(`/files/${fileId}`);
  const { items } = (await stranger.get('/audit-log')).body;
  const actions = ['renamed', 'moved', 'published', 'accessed', 'downloaded', 'exported', 'deleted'];
  expect(items.map(({ action }: { action: string }) => action)).toEqual(
    expect.arrayContaining(actions.map((verb) => `file.${verb}`)),
  );
  expect(JSON.stringify(items)).not.toContain('secret');
});
