import { once } from 'node:events';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { Agent, request } from 'undici';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { makeCertificate } from '../support/certificates.ts';
import { PASSWORD } from '../support/dashboard.ts';
import { startDaemon } from '../support/services/daemon.ts';
import { freePort } from '../support/services/free-port.ts';
import { hasPrograms, requireProgram } from '../support/services/programs.ts';
import { scratchDirectory } from '../support/stack.ts';
import { Stowage } from '../support/stowage.ts';
import { sha256 } from '../support/values.ts';

// Another loopback address, to tell the visitor from the proxy. Only Linux has them all.
const VISITOR = process.platform === 'linux' ? '127.0.0.7' : '127.0.0.1';

const example = (name, upstreamPort) =>
  readFileSync(new URL(`../../deploy/${name}`, import.meta.url), 'utf8').replace(
    '127.0.0.1:4000',
    `127.0.0.1:${upstreamPort}`,
  );

/** Each writes its example into `folder`, for loopback, with all its logs in proxy.log. It gives the program's arguments. */
const PROXIES = {
  nginx({ folder, certPath, keyPath, plainPort, tlsPort, upstreamPort, dataDir }) {
    const site = example('nginx.conf', upstreamPort)
      .replace('/var/lib/stowage', dataDir)
      .replace('listen 80', `listen 127.0.0.1:${plainPort}`)
      .replace('listen 443', `listen 127.0.0.1:${tlsPort}`)
      .replaceAll('https://files.example.com', `https://127.0.0.1:${tlsPort}`)
      .replace('/etc/ssl/stowage/fullchain.pem', certPath)
      .replace('/etc/ssl/stowage/privkey.pem', keyPath)
      .replace('/var/log/nginx/stowage.log', 'proxy.log');
    const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
      (kind) => `${kind}_temp_path ${kind};`,
    );
    const main = 'daemon off; master_process off; pid nginx.pid; error_log proxy.log; events {}';
    writeFileSync(
      join(folder, 'nginx.conf'),
      `${main} http { access_log proxy.log; ${temporary.join(' ')}\n${site} }`,
    );
    return ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'];
  },
  // With a certificate of our own and no automatic HTTPS, so that it contacts nobody. HTTP/3 would need the UDP port that `freePort` holds.
  caddy({ folder, certPath, keyPath, tlsPort, upstreamPort }) {
    const site = example('Caddyfile', upstreamPort)
      .replace(
        '\tlog {',
        'admin off\nauto_https off\nocsp_stapling off\nservers {\nprotocols h1 h2\n}\nlog {\noutput file proxy.log',
      )
      .replace(
        'files.example.com {',
        `https://127.0.0.1:${tlsPort} {\nbind 127.0.0.1\ntls ${certPath} ${keyPath}`,
      );
    writeFileSync(join(folder, 'Caddyfile'), site);
    return ['run', '--config', 'Caddyfile'];
  },
};

async function startProxy(name, ports) {
  const folder = scratchDirectory();
  const certificate = makeCertificate(folder, 'proxy');
  const daemon = await startDaemon({
    program: requireProgram(name),
    args: PROXIES[name]({ folder, ...certificate, ...ports }),
    folder,
    options: { env: { HOME: folder } },
    async isReady() {
      const socket = connect(ports.tlsPort, '127.0.0.1');
      await once(socket, 'connect');
      return socket.destroy().destroyed;
    },
  });
  return { ...daemon, ca: certificate.cert, log: () => readFileSync(join(folder, 'proxy.log'), 'utf8') };
}

describe.skipIf(!hasPrograms('nginx', 'caddy', 'openssl')).each(['nginx', 'caddy'])(
  'the %s example',
  async (name) => {
    const [plainPort, tlsPort] = [await freePort(), await freePort()];
    const publicUrl = `https://127.0.0.1:${tlsPort}`;
    const stowage = new Stowage({
      env: {
        STOWAGE_PUBLIC_URL: publicUrl,
        STOWAGE_TRUST_PROXY: '127.0.0.1',
        STOWAGE_ACCEL_REDIRECT: '/stowage-blobs',
      },
    });
    let proxy: Awaited<ReturnType<typeof startProxy>>;
    let client: Awaited<ReturnType<Stowage['workspace']>>;
    let dispatcher: Agent;

    beforeAll(async () => {
      client = await (await stowage.start()).workspace();
      proxy = await startProxy(name, {
        plainPort,
        tlsPort,
        upstreamPort: stowage.port,
        dataDir: stowage.dataDir,
      });
      dispatcher = new Agent({ connect: { ca: proxy.ca }, localAddress: VISITOR });
    });
    afterAll(() => Promise.all([dispatcher?.destroy(), proxy?.dispose(), stowage.dispose()]));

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
          // The longest name that there can be, once it is encoded for a header.
          filename: `${'😀'.repeat(251)}.txt`,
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

    test('gives a large file the same headers as Stowage does, whoever sends its bytes', async () => {
      const content = Buffer.alloc(300_000, 'é,b\n');
      const { file } = await client.uploadDirect('报告 1.csv', content);
      const direct = file.url.replace(publicUrl, stowage.url);
      const answer = async (url: string, headers = {}) => {
        const reply = await request(url, { dispatcher, headers });
        const body = Buffer.from(await reply.body.bytes());
        const { date, server, via, connection, 'keep-alive': _, ...rest } = reply.headers;
        const { 'strict-transport-security': hsts, 'x-request-id': id, ...own } = rest;
        expect(id).toBeDefined();
        expect(hsts !== undefined).toBe(url !== direct);
        return { status: reply.statusCode, headers: own, body: reply.statusCode < 400 && sha256(body) };
      };
      const etag = `"${sha256(content)}"`;
      expect(await answer(file.url)).toMatchObject({ status: 200, headers: { etag }, body: sha256(content) });
      for (const headers of [
        {},
        { 'if-none-match': etag },
        { 'if-none-match': '"other"', 'if-modified-since': new Date().toUTCString() },
        { 'if-match': etag },
        { 'if-unmodified-since': new Date(0).toUTCString() },
        { range: 'bytes=5-', 'if-range': etag },
        { range: 'bytes=5-', 'if-range': '"other"' },
      ])
        expect(await answer(file.url, headers), JSON.stringify(headers)).toEqual(
          await answer(direct, headers),
        );

      const [{ blob_key: key }] = await stowage.sql(`select blob_key from files where id = '${file.fileId}'`);
      const handedOver = await answer(direct, { 'x-sendfile-type': 'X-Accel-Redirect' });
      expect(handedOver.headers).toMatchObject({
        'x-accel-redirect': `/stowage-blobs/${key}`,
        'content-length': '0',
      });
      expect((await request(`${publicUrl}/stowage-blobs/${key}`, { dispatcher })).statusCode).toBe(404);
      truncateSync(join(stowage.dataDir, 'blobs', key), 1000);
      expect((await answer(file.url)).status).toBe(503);
    });

    test("passes on the visitor's address, and not one that the visitor claims", async () => {
      const reply = await callApi('/uploads/session', {}, { 'x-forwarded-for': '203.0.113.9' });
      expect((await reply.body.json()).error).toBe('VALIDATION_ERROR');
      await expect.poll(() => stowage.logs().find(({ status }) => status === 400)?.address).toBe(VISITOR);
    });

    // Caddy's redirect is part of its automatic HTTPS.
    test.runIf(name === 'nginx')('sends plain HTTP to the public URL', async () => {
      const reply = await fetch(`http://127.0.0.1:${plainPort}/i/abc?x=1`, { redirect: 'manual' });
      expect([reply.status, reply.headers.get('location')]).toEqual([308, `${publicUrl}/i/abc?x=1`]);
    });

    test('gives a sign-in cookie that is for TLS alone, and takes it back', async () => {
      const email = 'owner@example.com';
      const { workspaceId } = await stowage.json(['init', '--email', email, '--password-stdin'], PASSWORD);
      const post = (path, body, headers) =>
        request(`${publicUrl}/api/v1${path}`, {
          dispatcher,
          method: 'POST',
          headers: { origin: publicUrl, 'content-type': 'application/json', ...headers },
          body: JSON.stringify(body),
        });
      const signIn = await post('/auth/sign-in/email', { email, password: PASSWORD });
      const [cookie, ...attributes] = [signIn.headers['set-cookie']].flat()[0].split('; ');
      expect(attributes).toEqual(expect.arrayContaining(['Secure', 'HttpOnly', 'SameSite=Lax']));
      expect(signIn.headers['strict-transport-security']).toBe('max-age=31536000');

      const write = async (headers) =>
        (await post(`/workspaces/${workspaceId}/projects`, { name: 'Second' }, { cookie, ...headers }))
          .statusCode;
      expect(await write({ origin: publicUrl.replace('https', 'http') })).toBe(403);
      expect(await write({})).toBe(201);
      await post('/auth/sign-out', {}, { cookie });
      expect(await write({})).toBe(401);
    });

    test('logs an outage without the signed URL', async () => {
      await stowage.stop();
      const url = `${publicUrl}/v1/upload/a-credential?signature=a-credential`;
      expect((await request(url, { dispatcher, headers: { referer: url } })).statusCode).toBe(502);
      await expect.poll(proxy.log).toMatch(/ 502 |"status":502/);
      expect(proxy.log()).not.toContain('a-credential');
    });
  },
);
