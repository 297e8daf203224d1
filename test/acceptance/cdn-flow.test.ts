import { describe, expect, test } from 'vitest';
import { expectError, send } from '../support/client.ts';
import { openRequest } from '../support/slow-request.ts';
import { useStowage } from '../support/stowage.ts';
import {
  aTimestamp,
  aUuid,
  MIB,
  numberedText,
  sha256,
  statusCounts,
  times,
  UNKNOWN_ID,
} from '../support/values.ts';

const stowage = useStowage();
const TEXT = { 'content-type': 'text/plain' };

test('a file goes from create through PUT and complete to COMPLETED', async () => {
  const api = stowage.first;
  const created = await api.createSession({ filename: 'docs/2026/a.txt' });
  expect(created.status).toBe(201);
  expect(created.body).toEqual({
    uploadId: aUuid,
    fileId: aUuid,
    uploadUrl: expect.stringContaining(`${stowage.url}/v1/upload/`),
    resumableUrl: expect.stringContaining(`${stowage.url}/v1/`),
    expiresIn: 300,
  });
  const { uploadId, fileId, uploadUrl } = created.body;

  const pending = (await api.get(`/uploads/session/${uploadId}`)).body;
  expect(pending).toEqual({
    session: {
      id: uploadId,
      workspaceId: api.workspaceId,
      projectId: api.projectId,
      fileId,
      status: 'PENDING',
      expectedSize: 5,
      expectedMime: 'text/plain',
      expiresAt: aTimestamp,
      completedAt: null,
      failureReason: null,
      createdAt: aTimestamp,
    },
  });
  expect(Date.parse(pending.session.expiresAt) - Date.parse(pending.session.createdAt)).toBe(300_000);

  expect(await api.put(uploadUrl)).toMatchObject({ status: 200, body: { uploadId, sizeBytes: 5 } });
  expect(await api.status(uploadId)).toBe('UPLOADING');
  expectError(await api.get(`/files/${fileId}`), 404, 'NOT_FOUND');
  expectError(await api.get(`/files/${fileId}/access`), 404, 'NOT_FOUND');

  const completed = await api.complete(uploadId);
  expect([completed.status, completed.body]).toEqual([202, { fileId, status: 'processing' }]);

  const { session, file } = await api.settled(uploadId);
  expect(session).toEqual({ ...pending.session, status: 'COMPLETED', completedAt: aTimestamp });
  expect(file).toEqual({
    fileId,
    projectId: api.projectId,
    path: `projects/${api.projectId}/files/${fileId}/docs/2026/a.txt`,
    name: 'a.txt',
    mimeType: 'text/plain',
    sizeBytes: 5,
    url: expect.stringContaining(`${stowage.url}/v1/`),
    urlExpiresAt: aTimestamp,
    isPublic: false,
  });
  expect((await send(file.url)).bytes.toString()).toBe('hello');
});

describe('create', () => {
  test.each([
    ['projectId', undefined],
    ['projectId', 'not-a-uuid'],
    ['filename', undefined],
    ['filename', 7],
    ['contentType', undefined],
    ['size', undefined],
    ['size', 0],
    ['size', -1],
    ['size', 1.5],
    ['size', '5'],
    ['size', 1e30],
    ['isPublic', 'yes'],
  ])('refuses %s of %j, naming the field', async (field, value) => {
    const reply = await stowage.first.createSession({ [field]: value });
    expectError(reply, 400, 'VALIDATION_ERROR', field);
    expect(reply.body.details[0]).toEqual({ field, message: expect.any(String) });
  });

  test('takes a file of exactly 50 MB and not a byte more', async () => {
    expectError(
      await stowage.first.createSession({ size: 52_428_801 }),
      400,
      'VALIDATION_ERROR',
      '52,428,800',
    );
    const content = numberedText(52_428_800);
    const { file } = await stowage.first.upload('large.txt', content);
    expect(sha256((await send(file.url)).bytes)).toBe(sha256(content));
  });
});

describe('PUT', () => {
  test('with the wrong type or length is refused, stores nothing, and can be retried', async () => {
    const api = stowage.first;
    const { uploadId, uploadUrl } = await api.session();
    const before = await stowage.blobs();
    expectError(await api.put(uploadUrl, 'hello', 'text/csv'), 400, 'VALIDATION_ERROR', 'text/plain');
    expectError(await openRequest('PUT', uploadUrl).end('hello'), 400, 'VALIDATION_ERROR', 'text/plain');
    expectError(await api.put(uploadUrl, 'hell'), 400, 'VALIDATION_ERROR', '5 bytes');
    expectError(await api.put(uploadUrl, numberedText(8 * MIB)), 400, 'VALIDATION_ERROR', '5 bytes');
    expect(await api.status(uploadId)).toBe('PENDING');
    expect(before).toEqual(expect.arrayContaining(await stowage.blobs()));
    expect((await api.put(uploadUrl, 'hello', 'TEXT/Plain; charset=utf-8')).status).toBe(200);
  });

  test('may be chunked, and its bytes are counted', async () => {
    const { uploadId, uploadUrl } = await stowage.first.session();
    const chunked = async (...pieces: string[]) => {
      const request = openRequest('PUT', uploadUrl, { ...TEXT, 'transfer-encoding': 'chunked' });
      for (const piece of pieces) await request.write(piece);
      return request.end();
    };
    expectError(await chunked('he', 'l'), 400, 'VALIDATION_ERROR', '3 bytes');
    expectError(await chunked('hel', 'lo!'), 400, 'VALIDATION_ERROR', 'more');
    expectError(await stowage.first.complete(uploadId), 409, 'INVALID_STATE', 'UPLOADING');
    expect((await chunked('he', 'llo')).body).toEqual({ uploadId, sizeBytes: 5 });
  });

  test('that is cut leaves nothing, and the same URL works afterwards', async () => {
    const api = stowage.first;
    const content = numberedText(12 * MIB);
    const { uploadId, uploadUrl } = await api.session({ size: content.length });
    const before = await stowage.blobs();
    const request = openRequest('PUT', uploadUrl, { ...TEXT, 'content-length': content.length });
    await request.write(content.subarray(0, 9 * MIB));
    await expect.poll(() => api.status(uploadId)).toBe('UPLOADING');
    request.cut();

    await expect
      .poll(() => stowage.sql(`select 1 from upload_sessions where id = '${uploadId}' and leases = 0`))
      .toHaveLength(1);
    expect(stowage.temporaryFiles()).toEqual([]);
    expect(before).toEqual(expect.arrayContaining(await stowage.blobs()));
    expectError(await api.complete(uploadId), 409, 'INVALID_STATE');
    expect((await api.put(uploadUrl, content)).status).toBe(200);
  });

  test('replaces an earlier one, whose blob is removed', async () => {
    const api = stowage.first;
    const { uploadId, uploadUrl } = await api.session();
    const before = await stowage.blobs();
    const added = async () => (await stowage.blobs()).filter((key) => !before.includes(key));
    expect(statusCounts(await times(6, (n) => api.put(uploadUrl, `try ${n}`)))).toEqual({ 200: 6 });
    await api.put(uploadUrl, 'final');
    await api.complete(uploadId);
    expect((await send((await api.settled(uploadId)).file.url)).bytes.toString()).toBe('final');
    await expect.poll(added).toHaveLength(1);
  });

  test.each(['complete', 'cancel'])('after %s is 409, even one that was in flight', async (action) => {
    const api = stowage.first;
    const { uploadId, uploadUrl } = await api.session();
    await api.put(uploadUrl, 'first');
    const late = openRequest('PUT', uploadUrl, { ...TEXT, 'content-length': 5 });
    await late.write('la');
    await expect
      .poll(() => stowage.sql(`select 1 from upload_sessions where id = '${uploadId}' and leases = 1`))
      .toHaveLength(1);
    await (action === 'complete' ? api.complete(uploadId) : api.delete(`/uploads/session/${uploadId}`));

    const status = action === 'complete' ? /PROCESSING|COMPLETED/ : /CANCELLED/;
    expectError(await late.end('ter'), 409, 'INVALID_STATE', status);
    expectError(await api.put(uploadUrl), 409, 'INVALID_STATE', status);
    const { file } = await api.settled(uploadId);
    expect(file && (await send(file.url)).bytes.toString()).toBe(action === 'complete' ? 'first' : undefined);
  });

  test('with an altered token is forbidden', async () => {
    const [one, other] = await times(2, () => stowage.first.session());
    for (const url of [
      `${one.uploadUrl}x`,
      one.uploadUrl.replace(one.uploadId, other.uploadId),
      `${stowage.url}/v1/upload/x`,
    ]) {
      expectError(await stowage.first.put(url), 403, 'FORBIDDEN', 'signature');
    }
  });
});

describe('complete', () => {
  test('needs bytes, and an upload that exists', async () => {
    const { uploadId } = await stowage.first.session();
    expectError(await stowage.first.complete(uploadId), 409, 'INVALID_STATE', 'PENDING');
    expectError(await stowage.first.complete(UNKNOWN_ID), 404, 'NOT_FOUND');
    expectError(
      await stowage.first.call('POST', '/uploads/complete', {}),
      400,
      'VALIDATION_ERROR',
      'uploadId',
    );
  });

  test('repeated or raced gives the same 202 and counts once', async () => {
    const api = await stowage.workspace();
    const { uploadId, uploadUrl, fileId } = await api.session();
    await api.put(uploadUrl);
    const replies = await times(10, () => api.complete(uploadId));
    const { session } = await api.settled(uploadId);
    for (const { status, body } of [...replies, await api.complete(uploadId)]) {
      expect([status, body]).toEqual([202, { fileId, status: 'processing' }]);
    }
    expect((await api.settled(uploadId)).session).toEqual(session);
    const [usage] = await stowage.sql(
      `select attempts, uploads, bytes from usage_days where workspace_id = '${api.workspaceId}'`,
    );
    expect(Object.values(usage).map(Number)).toEqual([1, 1, 5]);
  });

  test('and cancel on a FAILED session are 409', async () => {
    const api = stowage.first;
    const { session, file } = await api.upload('a.png', 'not a picture');
    expect([session.status, session.completedAt, file]).toEqual(['FAILED', null, undefined]);
    expect(session.failureReason).toMatch(/^content_mismatch: \S/);
    expectError(await api.complete(session.id), 409, 'INVALID_STATE', 'FAILED');
    expectError(await api.delete(`/uploads/session/${session.id}`), 409, 'INVALID_STATE', 'FAILED');
  });
});

describe('cancel', () => {
  test.each(['PENDING', 'UPLOADING'])('ends a %s session for good, and frees its bytes', async (status) => {
    const api = stowage.first;
    const before = await stowage.blobs();
    const { uploadId, uploadUrl } = await api.session();
    if (status === 'UPLOADING') await api.put(uploadUrl);
    expect(await api.delete(`/uploads/session/${uploadId}`)).toMatchObject({
      status: 200,
      body: { success: true },
    });
    expect(await api.status(uploadId)).toBe('CANCELLED');
    expectError(await api.delete(`/uploads/session/${uploadId}`), 409, 'INVALID_STATE', 'CANCELLED');
    expectError(await api.complete(uploadId), 409, 'INVALID_STATE', 'CANCELLED');
    await expect.poll(async () => (await stowage.blobs()).filter((key) => !before.includes(key))).toEqual([]);
  });

  test('of a completed session is 409', async () => {
    const { session } = await stowage.first.upload();
    expectError(
      await stowage.first.delete(`/uploads/session/${session.id}`),
      409,
      'INVALID_STATE',
      'COMPLETED',
    );
  });
});
