import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Stowage, StowageError } from '../../sdk/src/index.ts';
import { eicar, jpeg } from '../fixtures/index.ts';
import { photo } from '../fixtures/scenes.ts';
import { freePort } from '../support/services/free-port.ts';
import { file, startSite } from '../support/site.ts';
import { useStowage } from '../support/stowage.ts';
import { sha256 } from '../support/values.ts';
import { KIB, textOfSize } from './samples.ts';

const server = useStowage();
const connect = (options = {}) => new Stowage({ url: server.url, apiKey: server.first.apiKey, ...options });

async function stored(sdk: Stowage, { uploadId }) {
  return sdk.getFile((await sdk.waitUntilReady(uploadId)).fileId);
}

async function onDisk(name: string, bytes) {
  await writeFile(join(server.scratch, name), bytes);
  return join(server.scratch, name);
}

const small = textOfSize(600 * KIB);
const named = { filename: 'notes.md' };

test.each([
  ['a path', async () => [await onDisk('notes.md', small)]],
  ['a file stream', async () => [createReadStream(await onDisk('notes.md', small))]],
  ['a File', async () => [new File([small], 'notes.md')]],
  ['a Blob', async () => [new Blob([small]), named]],
  ['a web stream', async () => [new Blob([small]).stream(), named]],
  ['a stream of strings', async () => [Readable.from([small.toString()]), named]],
  ['part of a buffer', async () => [Buffer.concat([Buffer.from('xx'), small]).subarray(2), named]],
  ['an ArrayBuffer', async () => [await new Blob([small]).arrayBuffer(), named]],
])('uploads %s in one call', async (_kind, argumentsOf) => {
  const sdk = connect();
  const file = await stored(sdk, await sdk.upload(...(await argumentsOf())));
  expect(file).toMatchObject({ name: 'notes.md', mimeType: 'text/markdown', sha256: sha256(small) });
});

test('uploads a Response, under the name that it gives or the one chosen', async () => {
  const sdk = connect();
  const site = await startSite({
    '/my%20notes.md': file(small),
    '/avatar': file(jpeg, { 'content-type': 'image/jpeg' }),
    '/get': file(small, { 'content-disposition': 'attachment; filename="../a; b.md"' }),
  });
  const of = async (response, options?) => stored(sdk, await sdk.upload(await response, options));
  const first = await of(fetch(`${site.url}/my notes.md?x=y.pdf`));
  expect(first).toMatchObject({ name: 'my notes.md', sha256: sha256(small) });
  expect((await of(fetch(`${site.url}/avatar`))).name).toBe('avatar.jpg');
  expect((await of(fetch(`${site.url}/get`))).originalName).toBe('a; b.md');
  const chosen = await of(new Response(small), { filename: '报告.md' });
  expect((await of(sdk.download(chosen.id))).name).toBe('报告.md');

  await expect(of(fetch(`${site.url}/gone.md`))).rejects.toThrow('the status 404');
  const read = new Response('hello');
  await read.text();
  await expect(of(read)).rejects.toThrow('read already');
});

test('has the server fetch a URL', async () => {
  const sdk = connect();
  const site = await startSite({ '/notes.md': file(small) });
  const options = { filename: 'imports/', metadata: { a: 'b' }, idempotencyKey: 'import-1' };
  const accepted = await sdk.uploadFromUrl(new URL('/notes.md', site.url), options);
  expect(await sdk.uploadFromUrl(`${site.url}/notes.md`, options)).toEqual(accepted);
  expect(await stored(sdk, accepted)).toMatchObject({
    originalName: 'imports/notes.md',
    metadata: { a: 'b' },
    sha256: sha256(small),
  });
  await expect(stored(sdk, await sdk.uploadFromUrl(site.url))).rejects.toThrow(/^fetch_failed: .*404/);
});

test('uploads a stream too long to hold in memory, with progress', async () => {
  const sdk = connect();
  const bytes = textOfSize(17 * KIB * KIB);
  const fractions = [];
  const onProgress = ({ fraction }) => fractions.push(fraction);
  const pieces = Array.from({ length: 17 }, (_, n) => bytes.subarray(n * KIB * KIB, (n + 1) * KIB * KIB));
  const file = await stored(sdk, await sdk.upload(Readable.from(pieces), { filename: 'a.log', onProgress }));
  expect(file.sha256).toBe(sha256(bytes));
  expect(new Set(fractions).size).toBeGreaterThan(10);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-1)).toBe(1);
});

test('a Bun file loses its local folders, and a File keeps those in its name', async () => {
  const sdk = connect();
  const bunFile = Object.assign(new Blob([small]), {
    name: '/home/me/from-bun.md',
    exists: async () => true,
  });
  expect((await stored(sdk, await sdk.upload(bunFile))).originalName).toBe('from-bun.md');
  const [direct] = await sdk.uploadDirect([Object.assign(bunFile, { name: 'C:\\Users\\me\\direct.md' })]);
  expect((await stored(sdk, direct)).originalName).toBe('direct.md');
  expect((await stored(sdk, await sdk.upload(new File([small], 'kept/a.md')))).originalName).toBe(
    'kept/a.md',
  );
});

test("uploads by PUT and by tus under the rules of Cloudflare Workers' fetch", async () => {
  class WorkersRequest extends Request {
    constructor(url, init) {
      if (init.redirect === 'error') throw new TypeError('Invalid redirect value');
      super(url, init);
      // A stream is sent in chunks, whatever length is declared.
      this.headers.delete('content-length');
    }
  }
  const { fetch } = globalThis;
  vi.stubGlobal('Request', WorkersRequest);
  onTestFinished(() => void vi.unstubAllGlobals());
  const sdk = connect({ maxRetries: 0, fetch: (url, init) => fetch(new WorkersRequest(url, init)) });
  for (const options of [{}, { resumableThreshold: KIB, chunkSize: 256 * KIB }]) {
    const file = await stored(sdk, await sdk.upload(small, { ...named, ...options }));
    expect(file.sha256).toBe(sha256(small));
  }
});

test('covers a file from session to deletion', async () => {
  const sdk = connect({ url: `${server.url}/api/v1/` });
  expect((await sdk.whoami()).projects[0].id).toBe(server.first.projectId);
  const metadata = { order: '7' };
  const session = await sdk.createSession({ filename: 'a/why?.txt', size: 5, metadata });
  await expect(sdk.waitUntilReady(session.uploadId, { timeoutMs: 50 })).rejects.toMatchObject({
    code: 'TIMEOUT',
  });
  await server.first.put(session.uploadUrl, 'hello');
  expect(await sdk.completeUpload(session.uploadId)).toEqual({
    fileId: session.fileId,
    status: 'processing',
  });
  expect(await stored(sdk, session)).toMatchObject({ originalName: 'a/why?.txt', metadata, isPublic: false });

  const { fileId } = session;
  expect(await sdk.getAccess(fileId, { expiresIn: 60, download: true })).toMatchObject({
    expiresIn: 60,
    download: true,
  });
  expect(await (await sdk.download(fileId, { offset: 2 })).text()).toBe('llo');
  await sdk.deleteFile(fileId);
  await expect(sdk.deleteFile(fileId)).rejects.toMatchObject({ status: 404 });
  await expect(sdk.waitUntilReady(session.uploadId)).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('uploads directly, and says which files were stored before a failure', async () => {
  const sdk = connect();
  const [one] = await sdk.uploadDirect([{ data: small, filename: 'a/"résumé".txt' }], { isPublic: true });
  expect(await stored(sdk, one)).toMatchObject({ originalName: 'a/"résumé".txt', isPublic: true });
  const path = await onDisk('b.csv', 'a,b');
  const [first, second] = await sdk.uploadDirect([path, new File(['x'], 'c/d.txt')]);
  expect([(await stored(sdk, first)).name, (await stored(sdk, second)).originalName]).toEqual([
    'b.csv',
    'c/d.txt',
  ]);
  const failure = sdk.uploadDirect([path, new File(['text'], 'e.png')]);
  await expect(failure).rejects.toMatchObject({
    status: 400,
    failedIndex: 1,
    files: [{ status: 'processing' }],
  });
});

test("passes on the server's refusals", async () => {
  const error = await connect()
    .upload(small, { filename: 'a.exe' })
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(StowageError);
  expect(error).toMatchObject({
    status: 400,
    code: 'VALIDATION_ERROR',
    requestId: expect.any(String),
    details: [{ field: 'filename' }],
  });
  await expect(connect({ apiKey: 'stw_wrong' }).whoami()).rejects.toMatchObject({
    status: 401,
    code: 'UNAUTHORIZED',
  });
});

test('waitUntilReady gives the reason of a failure', async () => {
  const sdk = connect();
  const { uploadId } = await sdk.upload(eicar(), { filename: 'a.txt' });
  await expect(sdk.waitUntilReady(uploadId)).rejects.toMatchObject({
    code: 'UPLOAD_FAILED',
    message: expect.stringMatching(/^malware: /),
  });
});

test('names the cause of ordinary mistakes', async () => {
  const sdk = connect();
  await expect(sdk.upload(join(server.scratch, 'missing.txt'))).rejects.toMatchObject({
    code: 'UNREADABLE_FILE',
  });
  await expect(sdk.upload(server.scratch)).rejects.toThrow(/not a regular file/);
  await expect(sdk.upload(small)).rejects.toThrow(/filename/);
  await expect(sdk.upload(new Blob([]), named)).rejects.toThrow(/empty/);
  await expect(sdk.getSession('..')).rejects.toThrow(/not an id/);
  expect(() => connect({ url: 'localhost:4000' })).toThrow(/URL/);
  expect(() => connect({ apiKey: undefined })).toThrow(/API key/);
  const nobody = connect({ url: `http://127.0.0.1:${await freePort()}`, maxRetries: 0 });
  await expect(nobody.whoami()).rejects.toMatchObject({
    status: 0,
    code: 'NETWORK_ERROR',
    message: expect.stringContaining('ECONNREFUSED'),
  });
});

test('asks for a project when the key has several', async () => {
  const { apiKey, workspaceId, projectId } = await server.workspace();
  const { project } = await server.json(['projects', 'create', 'Second', '--workspace', workspaceId]);
  await expect(connect({ apiKey }).upload(small, named)).rejects.toThrow(`${project.id} (Second)`);
  const sdk = connect({ apiKey, projectId });
  expect((await stored(sdk, await sdk.upload(small, named))).projectId).toBe(projectId);
});

test('reads the info of a photo, signs the URL of a public one, and transforms a direct upload', async () => {
  const sdk = connect();
  const data = await photo({ located: true });
  const { id } = await stored(sdk, await sdk.upload(data, { filename: 'home.jpg', isPublic: true }));
  expect(await sdk.getInfo(id)).toMatchObject({ width: 800, height: 600, hasLocation: true });
  expect(await sdk.getAccess(id, { signed: true })).toMatchObject({ accessType: 'cdn', expiresIn: 300 });

  const options = { transform: { width: 80, format: 'png' }, analyze: true } as const;
  const [upload] = await sdk.uploadDirect([{ data, filename: 'home.jpg' }], options);
  expect(await stored(sdk, upload)).toMatchObject({
    name: 'home.png',
    info: { width: 80, height: 60, hasLocation: false },
  });
});
