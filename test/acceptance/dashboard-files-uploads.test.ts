import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { eicar, jpeg } from '../fixtures/index.ts';
import { expectError } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { Library } from '../support/library.ts';
import { startClamd } from '../support/services/clamd.ts';
import { hasPrograms } from '../support/services/programs.ts';
import { startStowage, useStowage } from '../support/stowage.ts';

const stowage = useStowage();
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const declare = (member: Dashboard, fields = {}) =>
  member.post('/uploads/session', {
    projectId: member.projectId,
    filename: 'in/a.txt',
    contentType: 'text/plain',
    size: 5,
    ...fields,
  });

test('a member uploads from our own origin, through the same checks as an application', async () => {
  const { status, body: session } = await declare(owner);
  expect(status).toBe(201);
  expect(
    (await owner.client.put(session.uploadUrl, 'hello', 'text/plain', { origin: stowage.url })).status,
  ).toBe(200);
  expect((await owner.post('/uploads/complete', { uploadId: session.uploadId })).status).toBe(202);
  await expect
    .poll(async () => (await owner.get(`/uploads/session/${session.uploadId}`)).body.session.status)
    .toBe('COMPLETED');
  expect((await owner.get(`/files/${session.fileId}`)).body.file).toMatchObject({
    uploadedVia: 'dashboard',
    originalName: 'in/a.txt',
  });

  expectError(await declare(owner, { filename: 'a.exe' }), 400, 'VALIDATION_ERROR', /not a supported/);
  expectError(await declare(owner, { size: 60_000_000 }), 400, 'VALIDATION_ERROR', /too large/);
  expectError(
    await declare(owner, { projectId: stowage.first.projectId, filename: 'a.exe' }),
    404,
    'NOT_FOUND',
  );
});

test('dashboard uploads count toward the plan, and a cancel frees the place', async () => {
  const limited = await newOwner(stowage);
  await stowage.json(['limits', 'set', '--workspace', limited.workspaceId, '--pending-sessions', '1']);
  const { uploadId } = (await declare(limited)).body;
  expectError(await declare(limited), 429, 'RATE_LIMITED');
  expect((await limited.delete(`/uploads/session/${uploadId}`)).body).toEqual({ success: true });
  expect((await declare(limited)).status).toBe(201);
});

test('a session that names a folder follows it, and its file goes with a folder that is deleted', async () => {
  const library = await Library.create(owner);
  const { projectId } = library;
  const { folderIds } = (await owner.post('/folders/ensure', { projectId, paths: ['top/moving', 'doomed'] }))
    .body;
  const create = (folderId: string, filename = 'a.txt') =>
    owner.post('/uploads/session', { projectId, folderId, filename, contentType: 'text/plain', size: 5 });
  const sessions = [(await create(folderIds[0])).body, (await create(folderIds[1])).body];
  await owner.patch(`/folders/${folderIds[0]}`, { name: 'moved', parentPath: '' });
  await owner.delete(`/folders/${folderIds[1]}`);
  for (const { uploadId, uploadUrl } of sessions) {
    await library.client.put(uploadUrl);
    await owner.post('/uploads/complete', { uploadId });
    await library.client.settled(uploadId);
  }
  expect(await library.paths()).toEqual(['moved/a.txt']);
  expect(await library.folder('doomed')).toBeUndefined();
  expectError(await create(folderIds[1]), 400, 'VALIDATION_ERROR', /folder has been deleted/);
  expectError(await create(folderIds[0], 'in/a.txt'), 400, 'VALIDATION_ERROR', /without any folders/);

  const files = [
    { path: 'moved/a.txt', size: 5 },
    { path: 'moved/a.txt', size: 6 },
    { path: 'a.txt', size: 5 },
    { path: 'new/a.txt', size: 5 },
  ];
  expect((await owner.post('/files/find-copies', { projectId, files })).body.copies).toEqual([
    { folderId: folderIds[0], isStored: true },
    { folderId: folderIds[0], isStored: false },
    { folderId: null, isStored: false },
    { isStored: false },
  ]);
});

test("a member cannot complete or cancel an application's session", async () => {
  const { uploadId } = await owner.client.session();
  expectError(await owner.post('/uploads/complete', { uploadId }), 404, 'NOT_FOUND');
  expectError(await owner.delete(`/uploads/session/${uploadId}`), 404, 'NOT_FOUND');
  expectError(await owner.delete(`/uploads/failed/${uploadId}`), 409, 'INVALID_STATE', /PENDING/);
});

test('failed uploads are listed with their reasons until dismissed, and stay FAILED for the application', async () => {
  const library = await Library.create(owner);
  await library.upload('fine.txt');
  await library.client.upload('a.png', jpeg);
  const { session } = await library.client.upload('in/b.txt', eicar());
  expect(await library.list('/uploads/failed', { limit: 1 })).toMatchObject([
    {
      originalName: 'in/b.txt',
      uploadedVia: 'api',
      failureReason: expect.stringMatching(/^malware: /),
      retryableUntil: null,
    },
    { originalName: 'a.png', failureReason: expect.stringMatching(/^content_mismatch: .*JPEG/) },
  ]);
  expectError(await owner.post(`/uploads/failed/${session.id}/retry`), 409, 'INVALID_STATE', /scan_failed/);

  await owner.delete(`/uploads/failed/${session.id}`);
  expect(await library.list('/uploads/failed')).toMatchObject([{ originalName: 'a.png' }]);
  expect((await library.client.settled(session.id)).session).toEqual(session);
  await owner.delete(`/uploads/failed?projectId=${library.projectId}`);
  expect(await library.list('/uploads/failed')).toEqual([]);
});

test.skipIf(!hasPrograms('clamd'))(
  'an upload that could not be scanned can be retried, or dismissed with its bytes',
  async () => {
    const clamd = await startClamd({ StreamMaxLength: '1M' });
    onTestFinished(clamd.dispose);
    const server = await startStowage({ env: { STOWAGE_CLAMD: clamd.address } });
    const member = await newOwner(server);
    const library = new Library(member, member.projectId);
    for (const name of ['retried.txt', 'dismissed.txt'])
      await member.client.upload(name, Buffer.alloc(2_000_000, 'A line.\n'));
    const [dismissed, retried] = await library.list('/uploads/failed');
    expect(retried).toMatchObject({
      failureReason: expect.stringMatching(/^scan_failed: /),
      retryableUntil: expect.any(String),
    });

    await server.stop();
    await server.start({ STOWAGE_CLAMD: undefined });
    expect((await member.post(`/uploads/failed/${retried.uploadId}/retry`)).status).toBe(202);
    expect((await member.client.settled(retried.uploadId)).file.name).toBe('retried.txt');
    await member.delete(`/uploads/failed/${dismissed.uploadId}`);
    expectError(await member.post(`/uploads/failed/${dismissed.uploadId}/retry`), 409, 'INVALID_STATE');
    expect(await library.list('/uploads/failed')).toEqual([]);
    await expect.poll(() => server.blobs()).toEqual(await library.blobKeys());
  },
);
