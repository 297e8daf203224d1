import { expect, onTestFinished, test } from 'vitest';
import { callApi, expectError } from '../support/client.ts';
import { newOwner, signIn } from '../support/dashboard.ts';
import { openRequest, type RawReply } from '../support/slow-request.ts';
import { useStowage } from '../support/stowage.ts';
import { MIB } from '../support/values.ts';

const stowage = useStowage();
const JSON_TYPE = { 'content-type': 'application/json' };
const SIGN_IN = '/auth/sign-in/email';
const OPEN_LIMIT = 64 * 1024;

function open(path: string, headers = {}) {
  const request = openRequest('POST', `${stowage.url}/api/v1${path}`, { ...JSON_TYPE, ...headers });
  onTestFinished(request.cut);
  return request;
}

/** Sends bodies that stop a byte short, and gives the replies as they come. */
async function stall(count: number, size: number, path: string, headers = {}) {
  const replies: RawReply[] = [];
  const bytes = Buffer.alloc(size - 1, ' ');
  for (let n = 0; n < count; n++) {
    const request = open(path, { ...headers, 'content-length': size, connection: 'keep-alive' });
    request.reply.then(
      (reply) => replies.push(reply),
      () => {},
    );
    await request.write(bytes);
  }
  return replies;
}

test('an open route takes 64 KiB, with a declared length or without', async () => {
  const json = JSON.stringify({ email: 'nobody@example.com', password: 'not the password' });
  const post = (size: number) =>
    callApi(stowage.url, 'POST', SIGN_IN, Buffer.from(json.padEnd(size)), JSON_TYPE);
  expectError(await post(OPEN_LIMIT), 401, 'UNAUTHORIZED');
  expectError(await post(OPEN_LIMIT + 1), 413, 'PAYLOAD_TOO_LARGE', '64 KiB');
  const chunked = open(SIGN_IN);
  await chunked.write(json.padEnd(OPEN_LIMIT + 1));
  expectError(await chunked.reply, 413, 'PAYLOAD_TOO_LARGE', '64 KiB');
});

test('stalled bodies are dropped past 32 MiB, and lock nobody else out', async () => {
  const owner = await newOwner(stowage);
  const { apiKey, projectId } = owner.client;
  const json = JSON.stringify({ projectId, filename: 'a.txt', contentType: 'text/plain', size: 5 });
  const slowAndLarge = open('/uploads/session', { authorization: `Bearer ${apiKey}` });
  await slowAndLarge.write(json.padEnd(MIB - 1));
  const slowAndSmall = open('/auth/forgot-password');
  await slowAndSmall.write('{"email":');

  const strangers = await stall(600, OPEN_LIMIT, SIGN_IN);
  await expect.poll(() => strangers.length).toBeGreaterThanOrEqual(600 - 512);
  const tenant = await stall(40, MIB, '/uploads/session', {
    authorization: `Bearer ${stowage.first.apiKey}`,
  });
  await expect
    .poll(() => strangers.length * OPEN_LIMIT + tenant.length * MIB)
    .toBeGreaterThanOrEqual(600 * OPEN_LIMIT + 8 * MIB);
  for (const reply of [...strangers, ...tenant]) expectError(reply, 503, 'UNAVAILABLE', 'bodies');

  await signIn(stowage.url, owner.email);
  await stowage.first.session();
  expect((await slowAndSmall.end('"nobody@example.com"}')).status).not.toBe(503);
  expect((await slowAndLarge.end(' ')).status).toBe(201);
});
