import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { expectError, send } from '../support/client.ts';
import { freePort } from '../support/services/free-port.ts';
import { openRequest } from '../support/slow-request.ts';
import { filesUnder, isScaled } from '../support/stack.ts';
import { startStowage, useStowage } from '../support/stowage.ts';

const ONE_LINE = /^stowage: [^\n]+\n$/;

describe('in local mode', () => {
  const stowage = useStowage();
  const health = (headers: Record<string, string>) =>
    openRequest('GET', `${stowage.url}/healthz`, headers).end();

  test('the first start prints a key and a curl line that works as pasted', async () => {
    const line = /^ *(curl .*)$/m.exec(stowage.stdout)?.[1] as string;
    const { stdout } = await promisify(execFile)('sh', ['-c', line], { cwd: stowage.scratch });
    const { file } = await stowage.first.settled(JSON.parse(stdout).uploadId);
    expect((await send(file.url)).bytes.toString()).toBe('Hello from Stowage');
    expect(stowage.stdout).toMatch(isScaled ? /ClamAV/ : /not an antivirus[\s\S]*STOWAGE_CLAMD/);
  });

  test('the health routes answer at localhost and 127.0.0.1', async () => {
    for (const host of ['localhost', '127.0.0.1']) {
      expect((await send(`http://${host}:${stowage.port}/healthz`)).body).toEqual({ status: 'ok' });
      expect((await send(`http://${host}:${stowage.port}/readyz`)).body).toMatchObject({
        checks: { database: 'ok', storage: 'ok' },
      });
    }
  });

  test.each<Record<string, string>>([
    { host: 'files.example.com' },
    { 'x-forwarded-for': '192.0.2.1' },
    { forwarded: 'for=192.0.2.1' },
  ])('a request with %j is refused', async (headers) =>
    expectError(await health(headers), 403, 'FORBIDDEN', 'STOWAGE_PUBLIC_URL'),
  );

  test('the data directory and all in it are private', () => {
    expect(statSync(stowage.dataDir).mode & 0o777).toBe(0o700);
    const open = filesUnder(stowage.dataDir).filter((path) => statSync(path).mode & 0o077);
    expect(open).toEqual([]);
  });

  test('a port in use gets one line, and costs the next start nothing', async () => {
    const taken = createServer().listen(await freePort(), '127.0.0.1');
    await once(taken, 'listening');
    onTestFinished(() => void taken.close());
    const env = {
      STOWAGE_PORT: String((taken.address() as { port: number }).port),
      STOWAGE_DATA_DIR: join(stowage.scratch, 'other'),
    };
    const { code, stdout, stderr } = await stowage.run(['serve'], { env });
    expect([code, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(ONE_LINE);
    expect(stderr).toMatch(/already in use.*STOWAGE_PORT/);
  });

  test.skipIf(isScaled)('a second server on the data directory gets one line', async () => {
    const { code, stderr } = await stowage.run(['serve'], {
      env: { STOWAGE_PORT: String(await freePort()) },
    });
    expect([code, stderr]).toEqual([1, expect.stringMatching(ONE_LINE)]);
    expect(stderr).toContain(`already using the data directory ${stowage.dataDir}`);
  });

  test('SIGTERM lets an upload finish; after a restart it is there, and the key is not printed again', async () => {
    const api = stowage.first;
    const { url } = (await api.upload()).file;
    const { uploadId, uploadUrl } = await api.session();
    const put = openRequest('PUT', uploadUrl, { 'content-type': 'text/plain', 'content-length': 5 });
    await put.write('he');
    await expect.poll(() => api.status(uploadId)).toBe('UPLOADING');

    const stopping = stowage.stop();
    await expect.poll(() => stowage.stderr).toContain('Shutting down');
    expect((await put.end('llo')).status).toBe(200);
    expect(await stopping).toBe(0);

    await stowage.start();
    expect(stowage.stdout).not.toContain('stw_');
    expect((await api.complete(uploadId)).status).toBe(202);
    expect((await send(url)).status).toBe(200);
  });

  test('with too little disk free, uploads get 503 while downloads and deletion work', async () => {
    const api = stowage.first;
    const { file } = await api.upload();
    const { uploadUrl } = await api.session();
    await stowage.stop();
    await stowage.start({ STOWAGE_MIN_FREE_BYTES: '1000TiB' });
    for (const reply of [
      await api.createSession(),
      await api.put(uploadUrl),
      await api.direct([['a.txt', 'hello']]),
    ]) {
      expectError(reply, 503, 'UNAVAILABLE', 'STOWAGE_MIN_FREE_BYTES');
      expect(reply.headers.has('retry-after')).toBe(true);
    }
    expect([(await send(file.url)).status, (await api.delete(`/files/${file.fileId}`)).status]).toEqual([
      200, 200,
    ]);
  });

  test('another secret is refused; a generated one may be given as the setting', async () => {
    await stowage.stop();
    const { code, stderr } = await stowage.run(['serve'], { env: { STOWAGE_SECRET: 'x'.repeat(32) } });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^stowage: STOWAGE_SECRET is not the secret/)]);
    await stowage.start({
      STOWAGE_SECRET: stowage.env.STOWAGE_SECRET ?? readFileSync(join(stowage.dataDir, 'secret'), 'utf8'),
    });
  });
});

test('outside local mode nothing is made, links use the public URL, and a stray proxy is warned of once', async () => {
  const stowage = await startStowage({ env: { STOWAGE_PUBLIC_URL: 'https://Files.example.com/' } });
  expect(stowage.stdout).not.toContain('stw_');
  expect((await stowage.json(['limits', 'list'])).items).toEqual([]);

  const api = await stowage.workspace();
  const forwarded = { 'x-forwarded-for': '192.0.2.1', 'x-forwarded-host': 'other.example.com' };
  await api.createSession({}, forwarded);
  const { body, headers } = await api.createSession({}, forwarded);
  expect(body.uploadUrl).toMatch(/^https:\/\/files\.example\.com\/v1\/upload\//);
  await expect
    .poll(() => stowage.logs().find((line) => line.requestId === headers.get('x-request-id'))?.address)
    .toBe('127.0.0.1');
  expect(stowage.logs().filter((line) => line.msg.includes('STOWAGE_TRUST_PROXY'))).toHaveLength(1);
});

test("a trusted proxy's forwarded address is believed, and ends local mode", async () => {
  const stowage = await startStowage({ env: { STOWAGE_TRUST_PROXY: '10.0.0.0/8, 127.0.0.1' } });
  expect(stowage.stdout).not.toContain('stw_');
  const { body } = await send(`${stowage.url}/api/v1/public/whoami`, {
    headers: { 'x-forwarded-for': '198.51.100.9, 192.0.2.1' },
  });
  await expect
    .poll(() => stowage.logs().find((line) => line.requestId === body.requestId)?.address)
    .toBe('192.0.2.1');
  expect(stowage.stderr).not.toContain('STOWAGE_TRUST_PROXY');
});

test("with a CDN origin of its own, neither origin serves the other's routes", async () => {
  const stowage = await startStowage({ env: (port) => ({ STOWAGE_CDN_URL: `http://127.0.0.1:${port}` }) });
  const cdn = `http://127.0.0.1:${stowage.port}`;
  const { file } = await stowage.first.upload('a.txt', 'hello', { isPublic: true });
  expect(file.url.startsWith(`${cdn}/v1/`)).toBe(true);
  expect((await send(file.url)).status).toBe(200);
  expectError(await send(file.url.replace(cdn, stowage.url)), 404, 'NOT_FOUND');
  for (const path of ['/', '/sign-in', '/api/v1/me', '/api/v1/public/whoami'])
    expectError(await send(cdn + path), 404, 'NOT_FOUND');
  expect((await send(`${cdn}/healthz`)).status).toBe(200);
});
