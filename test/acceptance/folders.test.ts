import { beforeAll, expect, test } from 'vitest';
import { expectError } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { innerPath, Library } from '../support/library.ts';
import { useStowage } from '../support/stowage.ts';
import { useReceiver } from '../support/webhook-receiver.ts';

const stowage = useStowage();
const receiver = useReceiver();
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
  await owner.post('/webhooks', { url: receiver.url, events: ['file.updated', 'file.deleted'] });
});

const numbered = (count: number, pathOf: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => pathOf(at));
const create = ({ projectId }: Library, path: string) => owner.post('/folders', { projectId, path });
const announced = ({ projectId }: Library, type: string) =>
  receiver
    .events(type, { projectId })
    .map(({ data }) => innerPath(data))
    .sort();

async function restartAs(signal: NodeJS.Signals, ...args: string[]) {
  await stowage.stop(signal);
  stowage.options.args = args;
  await stowage.start();
}

test('uploads and members make folders, which match in NFC and keep their case', async () => {
  const library = await Library.create(owner);
  await library.fill(['über/a.txt', `${'über'.normalize('NFD')}/b.txt`, 'Über/c.txt']);
  const { status, body } = await create(library, 'Über/2026/März');
  expect([status, body.folder.path]).toEqual([201, 'Über/2026/März']);
  const top = await library.list('/folders', { limit: 1 });
  expect(top.map(({ name, hasSubfolders }) => `${name.normalize()} ${hasSubfolders}`).sort()).toEqual([
    'Über true',
    'über false',
  ]);
  expect((await owner.get(`/folders/${body.folder.id}`)).body.ancestors).toMatchObject([
    { path: 'Über', parentId: null },
    { path: 'Über/2026' },
  ]);
  expect(await library.list('/folders', { q: 'MÄR' })).toMatchObject([body.folder]);
  expect(await library.list('/folders', { q: 'über', limit: 1 })).toHaveLength(2);

  expectError(await create(library, 'Über'.normalize('NFD')), 409, 'INVALID_STATE', /already/);
  for (const path of ['', '/', 'a/../b', 'x'.repeat(256), 'd/'.repeat(33)])
    expectError(await create(library, path), 400, 'VALIDATION_ERROR');
});

test('renaming or moving a small folder is done when it answers, and tells of each file', async () => {
  const library = await Library.create(owner);
  await library.fill(['a/one.txt', 'a/b/two.txt', 'ab/other.txt']);
  const { id } = await library.folder('a');
  expect((await owner.patch(`/folders/${id}`, { name: 'A' })).body.folder).toMatchObject({ id, path: 'A' });
  expect((await owner.patch(`/folders/${id}`, { parentPath: 'x/y' })).body.folder.path).toBe('x/y/A');
  await owner.patch(`/folders/${id}`, { name: 'A', parentPath: 'x/y' });
  await library.upload('x/y/A/b/three.txt');
  expect(await library.paths()).toEqual([
    'ab/other.txt',
    'x/y/A/b/three.txt',
    'x/y/A/b/two.txt',
    'x/y/A/one.txt',
  ]);
  expect(await library.paths({ folderId: (await library.folder('x/y/A/b')).id })).toHaveLength(2);
  await expect
    .poll(() => announced(library, 'file.updated'))
    .toEqual(['A/b/two.txt', 'A/one.txt', 'x/y/A/b/two.txt', 'x/y/A/one.txt']);
});

test('a folder cannot go into itself, onto another, or where a path inside it would pass the limits', async () => {
  const library = await Library.create(owner);
  const long = 'x'.repeat(250);
  await library.fill([`long/${long}/${long}/${long}/${long}.txt`, `deep/${'d/'.repeat(30)}a.txt`]);
  await create(library, `bare/${'d/'.repeat(30)}`);
  const before = await library.paths();
  const change = async (path: string, body: object) =>
    owner.patch(`/folders/${(await library.folder(path)).id}`, body);

  expectError(await change('deep', { parentPath: 'deep' }), 400, 'VALIDATION_ERROR', /itself/);
  expectError(await change('deep', { parentPath: 'deep/d/new' }), 400, 'VALIDATION_ERROR', /itself/);
  expectError(await change('deep', { name: 'long' }), 409, 'INVALID_STATE', /already/);
  expectError(await change('deep', { name: 'a/b' }), 400, 'VALIDATION_ERROR', /may not hold/);
  expectError(await change('deep', { parentPath: 'new' }), 400, 'VALIDATION_ERROR', /32 levels/);
  expectError(await change('bare', { parentPath: 'new/er' }), 400, 'VALIDATION_ERROR', /32 levels/);
  expectError(await change('long', { name: '😀'.repeat(17) }), 400, 'VALIDATION_ERROR', /1,024/);
  expect(await library.paths()).toEqual(before);
  expect(await library.folder('new')).toBeUndefined();

  expect((await change('bare', { parentPath: 'new' })).status).toBe(200);
  expect((await change('long', { name: '😀'.repeat(16) })).status).toBe(200);
  await library.settled();
  expect((await library.paths()).map((path) => [...path].length)).toContain(1024);
});

test('two folders moved into each other at once make no loop', async () => {
  const library = await Library.create(owner);
  await library.fill(['a/1.txt', 'b/2.txt']);
  const [a, b] = await library.list('/folders');
  await Promise.all([
    owner.patch(`/folders/${a.id}`, { parentPath: 'b' }),
    owner.patch(`/folders/${b.id}`, { parentPath: 'a' }),
  ]);
  const [first, second] = await library.paths();
  expect(Object.keys(await library.archive({ projectId: library.projectId }))).toEqual(
    expect.arrayContaining([first, second]),
  );
});

test('uploads that race with renames and a deletion end up in a living folder, or are deleted with an event', async () => {
  const library = await Library.create(owner);
  const sent = numbered(60, (at) => `hot/${at % 3}/${at}.txt`);
  const uploads: string[] = [];
  for (let round = 0; round < 6; round++) {
    const { id } =
      (await library.folder('hot')) ??
      (await create(library, 'hot')).body.folder ??
      (await library.folder('hot'));
    const { body } = await library.client.direct(
      sent.slice(round * 10, round * 10 + 10).map((path) => [path, path]),
    );
    uploads.push(...body.files.map(({ uploadId }: { uploadId: string }) => uploadId));
    const reply = await (round % 2
      ? owner.delete(`/folders/${id}`)
      : owner.patch(`/folders/${id}`, { name: `cold-${round}` }));
    expect(reply.status).toBe(200);
  }
  for (const uploadId of uploads)
    expect((await library.client.settled(uploadId)).session.status).toBe('COMPLETED');
  await library.settled();

  const left = await library.paths();
  const inTree = Object.keys(await library.archive({ projectId: library.projectId })).filter((path) =>
    path.endsWith('.txt'),
  );
  expect(inTree.sort()).toEqual(left);
  await expect.poll(() => announced(library, 'file.deleted').length + left.length).toBe(sent.length);
});

test('a large folder changes at once, and a job finishes it after a crash, with one event a file', async () => {
  const library = await Library.create(owner);
  // More files than one batch takes, and more subfolders.
  const inside = [...numbered(55, (at) => `${at}.txt`), 'user-0/a.txt', 'user-9/in/a.txt'].sort();
  await library.fill([...inside.map((path) => `big/${path}`), 'kept.txt']);
  await Promise.all(numbered(52, (at) => `big/user-${10 + at}`).map((path) => create(library, path)));
  const { id } = await library.folder('big');
  const child = await library.folder('big/user-9/in');
  const keys = await library.blobKeys();

  await restartAs('SIGTERM', '--role', 'api,edge');
  await owner.patch(`/folders/${id}`, { name: 'moved' });
  expect((await owner.get(`/folders/status?projectId=${library.projectId}`)).body.isSettling).toBe(true);
  expect((await owner.get(`/folders/${child.id}`)).body.folder.path).toBe('moved/user-9/in');
  const [last] = await library.files({ folderId: id, sort: 'name', order: 'desc' });
  expect(innerPath(last)).toBe('big/54.txt');
  await owner.patch(`/files/${last.id}`, { name: '!first.txt' });
  await restartAs('SIGKILL');
  const late = await library.upload('moved/user-9/in/late.txt');
  await library.settled();
  const moved = inside.map((path) => `moved/${path === '54.txt' ? '!first.txt' : path}`).sort();
  expect(await library.paths()).toEqual([...moved, innerPath(late), 'kept.txt'].sort());
  await expect.poll(() => announced(library, 'file.updated')).toEqual(moved);

  expect((await owner.delete(`/folders/${id}`)).body).toEqual({ success: true });
  for (const gone of [id, child.id]) expectError(await owner.get(`/folders/${gone}`), 404, 'NOT_FOUND');
  await library.upload('moved/user-9/in/new.txt');
  await library.settled();
  expect(await library.paths()).toEqual(['kept.txt', 'moved/user-9/in/new.txt']);
  await expect.poll(() => announced(library, 'file.deleted')).toEqual([...moved, innerPath(late)].sort());
  await library.expectBlobsLeft(keys, 1);
  expect(
    await stowage.sql(`select name from folders where project_id = '${library.projectId}'`),
  ).toHaveLength(3);
});
