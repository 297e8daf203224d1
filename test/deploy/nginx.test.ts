import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { Agent, request } from 'undici';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startDaemon } from '../support/services/daemon.ts';
import { freePort } from '../support/services/free-port.ts';
import { hasPrograms, requireProgram } from '../support/services/programs.ts';
import { scratchDirectory } from '../support/stack.ts';
import { Stowage } from '../support/stowage.ts';

const EXAMPLE = new URL('../../deploy/nginx.conf', import.meta.url);
// Another loopback address, to tell the visitor from the proxy. Only Linux has them all.
const VISITOR = process.platform === 'linux' ? '127.0.0.7' : '127.0.0.1';

async function startNginx({ plainPort, tlsPort, upstreamPort }) {
  const folder = scratchDirectory();
  const key = '-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem';
  const certificate = `req -x509 ${key} -out fullchain.pem -subj /CN=stowage -addext subjectAltName=IP:127.0.0.1`;
  execFileSync('openssl', certificate.split(' '), { cwd: folder, stdio: 'pipe' });
  const example = readFileSync(EXAMPLE, 'utf8')
    .replace('server 127.0.0.1:4000', `server 127.0.0.1:${upstreamPort}`)
    .replace('listen 80', `listen 127.0.0.1:${plainPort}`)
    .replace('listen 443', `listen 127.0.0.1:${tlsPort}`)
    .replaceAll('https://files.example.com', `https://127.0.0.1:${tlsPort}`)
    .replaceAll('/etc/ssl/stowage', folder);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const main = 'daemon off; master_process off; pid nginx.pid; error_log stderr; events {}';
  writeFileSync(
    join(folder, 'nginx.conf'),
    `${main} http { access_log off; ${temporary.join(' ')}\n${example} }`,
  );
  const daemon = await startDaemon({
    program: requireProgram('nginx'),
    args: ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'],
    folder,
    async isReady() {
      const socket = connect(tlsPort, '127.0.0.1');
      await once(socket, 'connect');
      return socket.destroy().destroyed;
    },
  });
  return { ...daemon, ca: readFileSync(join(folder, 'fullchain.pem')) };
}

describe.skipIf(!hasPrograms('nginx', 'openssl'))('the nginx example', async () => {
  const [plainPort, tlsPort] = [await freePort(), await freePort()];
  const publicUrl = `https://127.0.0.1:${tlsPort}`;
  const stowage = new Stowage({ env: { STOWAGE_PUBLIC_URL: publicUrl, STOWAGE_TRUST_PROXY: '127.0.0.1' } });
  let nginx: Awaited<ReturnType<typeof startNginx>>;
  let client: Awaited<ReturnType<Stowage['workspace']>>;
  let dispatcher: Agent;

  beforeAll(async () => {
    client = await (await stowage.start()).workspace();
    nginx = await startNginx({ plainPort, tlsPort, upstreamPort: stowage.port });
    dispatcher = new Agent({ connect: { ca: nginx.ca }, localAddress: VISITOR });
  });
  afterAll(() => Promise.all([dispatcher?.destroy(), nginx?.dispose(), stowage.dispose()]));

  const callApi = (path, body, headers = {}) =>
    request(`${publicUrl}/api/v1${path}`, {
      dispatcher,
      method: 'POST',
      headers: { authorization: `Bearer ${client.apiKey}`, 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });

  test.each(['a length', 'chunks'])(
    'streams a large upload with %s, and serves it at the public URL',
    async (framing) => {
      const content = Buffer.alloc(5_000_000, 'A line of text.\n');
      const declared = {
        projectId: client.projectId,
        filename: 'a.txt',
        contentType: 'text/plain',
        size: content.length,
      };
      const { uploadId, uploadUrl } = await (await callApi('/uploads/session', declared)).body.json();
      expect(new URL(uploadUrl).origin).toBe(publicUrl);

      const body = new PassThrough();
      const headers = {
        'content-type': 'text/plain',
        ...(framing === 'a length' && { 'content-length': `${content.length}` }),
      };
      const put = request(uploadUrl, { dispatcher, method: 'PUT', headers, body });
      body.write(content.subarray(0, 1000));
      await expect.poll(() => client.status(uploadId)).toBe('UPLOADING');
      body.end(content.subarray(1000));
      expect(await (await put).body.json()).toEqual({ uploadId, sizeBytes: content.length });

      expect(await (await callApi('/uploads/complete', { uploadId })).body.json()).toMatchObject({
        status: 'processing',
      });
      const { file } = await client.settled(uploadId);
      expect(new URL(file.url).origin).toBe(publicUrl);
      const download = await request(file.url, { dispatcher });
      expect(content.equals(await download.body.bytes())).toBe(true);
      const range = await request(file.url, { dispatcher, headers: { range: 'bytes=2-5' } });
      expect([range.statusCode, await range.body.text()]).toEqual([206, 'line']);
    },
  );

  test("passes on the visitor's address, and not one that the visitor claims", async () => {
    const reply = await callApi('/uploads/session', {}, { 'x-forwarded-for': '203.0.113.9' });
    expect((await reply.body.json()).error).toBe('VALIDATION_ERROR');
    await expect.poll(() => stowage.logs().find(({ status }) => status === 400)?.address).toBe(VISITOR);
  });

  test('sends plain HTTP to the public URL', async () => {
    const reply = await fetch(`http://127.0.0.1:${plainPort}/i/abc?x=1`, { redirect: 'manual' });
    expect([reply.status, reply.headers.get('location')]).toEqual([308, `${publicUrl}/i/abc?x=1`]);
  });
});
