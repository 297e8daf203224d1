import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { expectError, send } from '../support/client.ts';
import { useStowage } from '../support/stowage.ts';
import { MIB } from '../support/values.ts';

const stowage = useStowage();
const post = (body: Buffer | string, type = 'application/json') =>
  stowage.first.call('POST', '/uploads/session', Buffer.from(body), { 'content-type': type });

test('an error is flat JSON whose request id is in the header and the log', async () => {
  const { body, headers } = await stowage.first.createSession({ size: 0 });
  expect(body).toEqual({
    error: 'VALIDATION_ERROR',
    message: expect.any(String),
    requestId: headers.get('x-request-id'),
    details: [{ field: 'size', message: expect.any(String) }],
  });
  await expect
    .poll(() => stowage.logs())
    .toContainEqual(expect.objectContaining({ requestId: body.requestId, status: 400 }));
});

test.each([
  ['GET', '/api/v1/nothing'],
  ['GET', '/api/v2/public/whoami'],
  ['GET', '/api/v1/files'],
  ['PATCH', '/api/v1/files/x'],
  ['POST', '/api/v1/webhooks'],
  ['GET', '/v1/nothing'],
  ['GET', `/api/v1/files/${'x'.repeat(2000)}`],
])('%s %s is no route', async (method, path) => {
  const headers = { authorization: `Bearer ${stowage.first.apiKey}` };
  expectError(await send(stowage.url + path, { method, headers }), 404, 'NOT_FOUND');
});

test.each([
  ['broken JSON', () => post('{"a":'), 'JSON'],
  ['no body', () => post(''), 'body'],
  ['an array', () => post('[]'), 'object'],
  ['a form', () => post('a=1', 'application/x-www-form-urlencoded'), 'application/json'],
  ['a nonsensical type', () => post('{}', ';;'), 'application/json'],
  ['Latin-1', () => post(Buffer.from('{"a":"é"}', 'latin1')), 'UTF-8'],
  ['deep nesting', () => post(`${'['.repeat(200_000)}"\\u0000"${']'.repeat(200_000)}`), 'nested'],
  ['a NUL in the URL', () => stowage.first.get('/files/%00'), 'NUL'],
  ['a broken escape in the URL', () => stowage.first.get('/files/%E0%A4%A'), 'percent'],
])('%s is a 400 that names the cause', async (_, request, cause) => {
  expectError(await request(), 400, 'VALIDATION_ERROR', cause);
});

test('a JSON body may have 1 MiB and a byte-order mark, but no more', async () => {
  const json = JSON.stringify({
    projectId: stowage.first.projectId,
    filename: 'a.txt',
    contentType: 'text/plain',
    size: 5,
  });
  expect((await post(`\uFEFF${json}`.padEnd(MIB - 2))).status).toBe(201);
  for (const size of [MIB + 1, 20 * MIB])
    expectError(await post(json.padEnd(size)), 413, 'PAYLOAD_TOO_LARGE');
});

test('a request that declares JSON and has no body works', async () => {
  const { uploadId } = await stowage.first.session();
  const reply = await stowage.first.call('DELETE', `/uploads/session/${uploadId}`, undefined, {
    'content-type': 'application/json',
  });
  expect(reply.status).toBe(200);
});

test('bytes that are not HTTP get the same shape', async () => {
  const reply = Buffer.concat(
    await connect(stowage.port, '127.0.0.1').end('nonsense\r\n\r\n').toArray(),
  ).toString();
  expectError(
    { status: Number(reply.slice(9, 12)), body: JSON.parse(reply.split('\r\n\r\n')[1]) },
    400,
    'VALIDATION_ERROR',
  );
});

test('the log is JSON, and holds no key, token, signature or file name', async () => {
  const api = stowage.first;
  const { uploadUrl } = await api.session();
  await api.put(uploadUrl);
  const { file } = await api.upload('private-name.txt');
  await send(file.url);
  const last = await send(`${file.url.replace('/files/', '/elsewhere/')}`);
  await expect.poll(() => stowage.stderr).toContain(last.body.requestId);

  for (const secret of [
    api.apiKey,
    uploadUrl.split('.').at(-1),
    file.url.split('=').at(-1),
    'private-name',
  ]) {
    expect(stowage.stderr).not.toContain(secret);
  }
  expect(stowage.logs()).toHaveLength(stowage.stderr.split('\n').length - 1);
});
