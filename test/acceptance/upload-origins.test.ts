import { expect, test } from 'vitest';
import { expectError, send } from '../support/client.ts';
import { useStowage } from '../support/stowage.ts';

const stowage = useStowage();
const ALLOWED = 'http://localhost:3000';

const preflight = (url: string, origin: string) =>
  send(url, {
    method: 'OPTIONS',
    headers: {
      origin,
      'access-control-request-method': 'PUT',
      'access-control-request-headers': 'content-type',
    },
  });

test("the project's origin passes preflight, uploads, and can read errors", async () => {
  const api = stowage.first;
  const { uploadUrl } = await api.session();
  const allowed = await preflight(uploadUrl, ALLOWED);
  expect(allowed.status).toBe(204);
  expect(Object.fromEntries(allowed.headers)).toMatchObject({
    'access-control-allow-origin': ALLOWED,
    'access-control-allow-methods': 'PUT',
    'access-control-allow-headers': 'content-type',
    vary: 'Origin',
  });
  for (const [content, status] of [
    ['too long', 400],
    ['hello', 200],
  ] as const) {
    const reply = await api.put(uploadUrl, content, 'text/plain', { origin: ALLOWED });
    expect([reply.status, reply.headers.get('access-control-allow-origin')]).toEqual([status, ALLOWED]);
  }
});

test.each(['https://other.example.com', 'http://localhost:3001', 'null', 'our own'])(
  'the origin %s is refused',
  async (name) => {
    const api = stowage.first;
    const origin = name === 'our own' ? stowage.url : name;
    const { uploadId, uploadUrl } = await api.session();
    const before = await stowage.blobs();
    for (const reply of [
      await preflight(uploadUrl, origin),
      await api.put(uploadUrl, 'hello', 'text/plain', { origin }),
    ]) {
      expectError(reply, 403, 'FORBIDDEN', origin);
      expect(reply.headers.has('access-control-allow-origin')).toBe(false);
    }
    expect(await api.status(uploadId)).toBe('PENDING');
    expect(await stowage.blobs()).toEqual(before);
  },
);

test('the log names a refused origin, with a command that allows it at once', async () => {
  const api = await stowage.workspace();
  const origin = 'https://app.example.com';
  const { uploadUrl } = await api.session();
  expect((await preflight(uploadUrl, origin)).status).toBe(403);
  await expect.poll(() => stowage.stderr).toContain(`--add-origin ${origin}`);

  const { msg } = stowage.logs().find((line) => line.origin === origin);
  expect((await stowage.run(msg.split('run: stowage ')[1].split(' '))).code).toBe(0);
  expect((await api.put(uploadUrl, 'hello', 'text/plain', { origin })).status).toBe(200);
  expect((await preflight((await stowage.first.session()).uploadUrl, origin)).status).toBe(403);
});
