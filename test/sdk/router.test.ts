// Upload routes, called as a page and as Stowage call them. The browser's own part is in router-client.test.ts.
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import express from 'express';
import fastify from 'fastify';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { acceptOf, faultOf, typeNamesOf } from '../../sdk/src/browser.ts';
import {
  createUploadRouter,
  originalRequest,
  route,
  toExpressHandler,
  toFastifyPlugin,
  toNodeHandler,
  UploadError,
} from '../../sdk/src/router.ts';
import { eicar, fixtureFor } from '../fixtures/index.ts';
import { freePort } from '../support/services/free-port.ts';
import { useStowage } from '../support/stowage.ts';
import { HOUR, MIB, UNKNOWN_ID } from '../support/values.ts';

const server = useStowage();

function post(body: unknown, headers = {}, url = 'http://app.test/api/upload') {
  const all = { 'content-type': 'application/json', 'x-user': 'ann', ...headers };
  return new Request(url, { method: 'POST', headers: all, body: JSON.stringify(body) });
}

/** An application with one route, `files`, and the calls that its page would make. */
function application(declared = {}, options = {}) {
  const seen = { completed: [], failed: [], errors: [] };
  const files = route({
    authorize: ({ request }) => request.headers.get('x-user') && { userId: request.headers.get('x-user') },
    onComplete(upload) {
      seen.completed.push(upload);
      return { name: upload.file.name };
    },
    onFail(upload) {
      seen.failed.push(upload);
      return { kind: upload.failure.kind };
    },
    ...declared,
  });
  const { apiKey, projectId } = server.first;
  const settings = { url: server.url, apiKey, projectId, onError: (error) => seen.errors.push(error) };
  const router = createUploadRouter({ files, other: files }, { ...settings, ...options });
  const app = {
    router,
    seen,
    /** Replaced to go through an adapter. */
    fetch: (body, headers?) => router.handler(post(body, headers)),
    async call(action: string, body = {}, headers = {}) {
      const response = await app.fetch({ route: 'files', action, ...body }, headers);
      return { status: response.status, headers: response.headers, body: await response.json() };
    },
    start: (file = {}, body = {}, headers = {}) =>
      app.call('start', { file: { name: 'a.txt', size: 5, ...file }, ...body }, headers),
    async send(name = 'a.txt', content: Buffer | string = 'hello', body = {}) {
      const started = await app.start({ name, size: content.length }, body);
      expect(started.status, started.body.message).toBe(200);
      await server.first.put(started.body.uploadUrl, content);
      expect((await app.call('complete', { ticket: started.body.ticket })).status).toBe(200);
      await server.first.settled(started.body.uploadId);
      return started.body;
    },
    verdict: async ({ ticket }) => (await app.call('status', { ticket })).body,
  };
  return app;
}

describe('a route', () => {
  test('decides the project, folder, visibility and metadata, whatever the browser sends', async () => {
    const app = application({
      input: z.object({ order: z.coerce.number() }),
      authorize: ({ input }) => ({ order: `${input.order + 1}` }),
      folder: ({ metadata }) => `orders/${metadata.order}`,
    });
    const wishes = { isPublic: true, projectId: 'mine', metadata: { order: '1' }, input: { order: '16' } };
    const session = await app.send('scans/Été.txt', 'hello', wishes);
    expect(await app.verdict(session)).toEqual({ status: 'COMPLETED', result: { name: 'Été.txt' } });
    expect(app.seen.completed).toMatchObject([
      { file: { fileId: session.fileId }, metadata: { order: '17' } },
    ]);
    expect(await app.router.stowage.getFile(session.fileId)).toMatchObject({
      originalName: 'orders/17/scans/Été.txt',
      isPublic: false,
      projectId: server.first.projectId,
      metadata: { order: '17', uploadRoute: 'files' },
    });
    const outside = await app.start({ name: '../../a.txt' }, wishes);
    expect([outside.status, outside.body.message]).toEqual([400, expect.stringContaining('".."')]);
    const unsound = await app.start({}, { input: { order: 'x' } });
    expect([unsound.status, unsound.body.details[0].field]).toEqual([400, 'input.order']);
  });

  test('refuses a type, a size or a user, and says which', async () => {
    const app = application({ types: ['image/*', '.pdf'], maxSize: '1.5KB' });
    const refusal = async (file, headers?) => {
      const { status, body } = await app.start({ name: 'a.pdf', ...file }, {}, headers);
      return `${status} ${body.message}`;
    };
    expect(await refusal({ name: 'a.txt', type: 'image/png' })).toBe(
      '400 Only image and PDF files are accepted.',
    );
    expect(await refusal({ size: 1537 })).toBe('400 The file is too large. The limit is 1.5 KB.');
    expect(await refusal({ size: 0 })).toBe('400 The file is empty.');
    expect(await refusal({ size: '5' })).toBe('400 The file needs a size in bytes.');
    expect(await refusal({}, { 'x-user': '' })).toMatch(/^403 You may not upload here/);
    expect((await app.start({ name: 'a.pdf', size: 1536 })).status).toBe(200);
    expect((await application().start({ name: 'a.exe' })).body.message).toBe(
      'This type of file is not accepted.',
    );
    const full = application({ authorize: () => Promise.reject(new UploadError('Your album is full.')) });
    expect(await full.start()).toMatchObject({ status: 403, body: { message: 'Your album is full.' } });
    expect([...app.seen.errors, ...full.seen.errors]).toEqual([]);
  });

  test.each([
    [['image/*'], 'IMG_1.HEIC', '', undefined],
    [['image/*'], 'blob', 'image/png', undefined],
    [['image/*'], 'layers.psd', '', 'type'],
    [['.jpg'], 'a.JPEG', '', undefined],
    [['image/jpeg'], 'photo.jfif', 'image/pjpeg', undefined],
    [['application/pdf'], 'a.pdf ', '', undefined],
    [['text/csv'], 'a.csv', 'application/vnd.ms-excel', undefined],
    [['.txt'], '.env', 'text/plain', 'type'],
    [['.eml'], 'mail.eml', '', undefined],
  ])('of %j, given %j as %j, finds the fault %s', (types, name, type, fault) => {
    expect(faultOf({ types, canRemove: false }, { name, type, size: 1 })).toBe(fault);
  });

  test('describes its types for an input and a hint', () => {
    const rules = { types: ['image/*', 'application/pdf', '.docx'], canRemove: false };
    expect(acceptOf(rules).split(',')).toEqual(expect.arrayContaining(['image/*', '.heic', '.pdf', '.docx']));
    expect(typeNamesOf(rules)).toEqual(['image', 'PDF', 'DOCX']);
  });

  test('keeps a misnamed file if its real type is allowed, and deletes it if not', async () => {
    const app = application({ types: ['image/jpeg', 'image/png'] });
    expect((await app.verdict(await app.send('a.jpg', fixtureFor('png')))).result).toEqual({ name: 'a.png' });
    const gif = await app.send('b.jpg', fixtureFor('gif'));
    await expect(app.router.readUploads('files', gif.ticket)).rejects.toThrow('not accepted');
    expect((await app.verdict(gif)).failureReason).toMatch(/^content_mismatch: .*"b\.gif".*JPG and PNG/);
    expect((await server.first.get(`/files/${gif.fileId}`)).status).toBe(404);
    expect(app.seen.completed).toHaveLength(1);
  });

  test("gives onFail the scanner's reason, and the browser only its kind and onFail's result", async () => {
    const app = application();
    expect(await app.verdict(await app.send('bad.txt', eicar()))).toEqual({
      status: 'FAILED',
      failureReason: 'malware: The file did not pass the malware scan.',
      failureResult: { kind: 'malware' },
    });
    expect(app.seen.failed).toMatchObject([
      { failure: { message: expect.stringMatching(/eicar/i) }, metadata: { userId: 'ann' } },
    ]);
  });

  test('cancels an unfinished upload, and deletes a file only if it has onRemove', async () => {
    const app = application();
    const { ticket, uploadId } = (await app.start()).body;
    await app.call('discard', { ticket });
    expect(await server.first.status(uploadId)).toBe('CANCELLED');

    const kept = await app.send();
    await app.call('discard', { ticket: kept.ticket });
    expect((await server.first.get(`/files/${kept.fileId}`)).status).toBe(200);
    const onRemove = vi.fn().mockRejectedValueOnce(new UploadError('It is in use.'));
    const removing = application({ onRemove });
    expect((await removing.call('discard', { ticket: kept.ticket })).body.message).toBe('It is in use.');
    expect((await server.first.get(`/files/${kept.fileId}`)).status).toBe(200);
    await removing.call('discard', { ticket: kept.ticket });
    expect((await app.verdict(kept)).failureReason).toBe('removed: The file has been removed.');
  });

  test("reads a form's values as ready files, up to its count", async () => {
    const app = application({ maxFiles: 2 });
    const [a, b, unsent] = [await app.send(), await app.send('b.txt'), (await app.start()).body];
    const read = (values) => app.router.readUploads('files', values);
    expect(await read([a.ticket, b.ticket, a.ticket])).toMatchObject([
      { file: { name: 'a.txt' }, metadata: { userId: 'ann' } },
      { file: { name: 'b.txt' } },
    ]);
    expect(await read(undefined)).toEqual([]);
    await expect(read([a.ticket, b.ticket, unsent.ticket])).rejects.toThrow('The limit is 2');
    await expect(read(unsent.ticket)).rejects.toThrow('not ready');
    await expect(read(a.fileId)).rejects.toThrow('unknown');
  });

  test.each([
    { types: ['image'] },
    { types: [] },
    { maxSize: 'large' },
    { maxFiles: 0 },
    { authorize: undefined },
  ])('declared with %o is refused at once', (mistake) =>
    expect(() => application(mistake)).toThrow('The upload route "files" needs'),
  );
});

describe('a ticket', () => {
  test('works in another process, and only unchanged, on its own route and for 48 hours', async () => {
    const { ticket, uploadId, uploadUrl } = (await application().start()).body;
    await server.first.put(uploadUrl);
    expect(Buffer.from(ticket, 'base64url').toString()).not.toContain('userId');
    const app = application();
    const changed = ticket.slice(0, 30) + (ticket[30] === 'A' ? 'B' : 'A') + ticket.slice(31);
    for (const action of ['complete', 'status', 'discard']) {
      for (const body of [
        { uploadId },
        { ticket: uploadId },
        { ticket: changed },
        { ticket, route: 'other' },
      ])
        expect((await app.call(action, body)).status).toBe(404);
    }
    expect((await application({}, { ticketSecret: 'another' }).call('complete', { ticket })).status).toBe(
      404,
    );
    const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 48 * HOUR);
    const late = await app.call('complete', { ticket }).finally(() => later.mockRestore());
    expect([late.status, await server.first.status(uploadId)]).toEqual([404, 'UPLOADING']);
    expect((await app.call('complete', { ticket })).status).toBe(200);
  });

  test("is for the same session when a call is repeated, but never for another user's", async () => {
    const app = application();
    const idOf = async (user) =>
      (await app.start({}, {}, { 'idempotency-key': 'same', 'x-user': user })).body.uploadId;
    const [first, again, other] = [await idOf('ann'), await idOf('ann'), await idOf('bob')];
    expect(again).toBe(first);
    expect(other).toEqual(expect.not.stringContaining(first));
  });
});

describe('the browser is told nothing of', () => {
  async function expectHidden(app, logged: RegExp, status = 500) {
    const reply = await app.start();
    expect(reply.status).toBe(status);
    expect(reply.body).toEqual({
      error: expect.any(String),
      message: expect.stringMatching(
        /^(The upload failed because of a problem on the server|Uploads are not available just now)\./,
      ),
    });
    expect(app.seen.errors.join()).toMatch(logged);
  }

  test('missing or wrong settings, or an error in a step', async () => {
    await expectHidden(application({}, { url: '', apiKey: '' }), /STOWAGE_URL/);
    await expectHidden(application({}, { apiKey: 'stw_wrong' }), /key/);
    await expectHidden(application({}, { url: `${server.url}/wrong` }), /route/);
    await expectHidden(
      application({ authorize: () => Promise.reject(new Error('db.internal')) }),
      /db\.internal/,
    );
    await expectHidden(application({ authorize: () => ({ userId: 7 }) }), /object of strings/);
    const url = `http://127.0.0.1:${await freePort()}`;
    await expectHidden(application({}, { url, maxRetries: 0 }), /No reply from/, 503);
  });

  test('the projects, once there are two', async () => {
    await server.arrange(['projects', 'create', '--name', 'Payroll']);
    await expectHidden(application({}, { projectId: undefined }), /Payroll/);
    expect((await application().start()).status).toBe(200);
  });
});

test('the handler refuses what is no call of its client', async () => {
  const { router, call } = application();
  const statusOf = async (request) => (await router.handler(request)).status;
  const rules = { route: 'files', action: 'rules' };
  expect(await statusOf(new Request('http://app.test'))).toBe(405);
  expect(await statusOf(post(rules, { 'content-type': 'text/plain' }))).toBe(400);
  expect(await statusOf(post({ ...rules, padding: 'x'.repeat(MIB) }))).toBe(413);
  for (const body of [null, 'text', [], undefined]) expect(await statusOf(post(body))).toBe(400);
  expect((await call('rules', { route: 'constructor' })).status).toBe(400);
  expect((await call('start')).status).toBe(400);
});

/** Each mounts the router at /api/upload, behind middleware that names the user. */
const SERVERS = {
  'node:http': (router) =>
    createServer((request, response) =>
      toNodeHandler(router)(Object.assign(request, { user: 'cy' }), response),
    ),
  'Express, after its JSON parser': (router) =>
    createServer(
      express()
        .use(express.json({ limit: '2mb' }), (request, _response, next) => {
          request.user = 'cy';
          next();
        })
        .post('/api/upload', toExpressHandler(router)),
    ),
  async Fastify(router) {
    const app = fastify().addHook(
      'onRequest',
      async (request) => void Object.assign(request, { user: 'cy' }),
    );
    await app.register(toFastifyPlugin(router), { prefix: '/api/upload' }).ready();
    return app.server;
  },
};

test.each(Object.entries(SERVERS))(
  'on %s, webhooks give the verdicts when the page has gone',
  async (_, serve) => {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}/api/upload`;
    const events = ['--event', 'file.uploaded', '--event', 'upload.failed'];
    const { secret, webhook } = await server.arrange(['webhooks', 'create', '--url', url, ...events]);
    const app = application(
      { authorize: ({ request }) => ({ userId: originalRequest(request).user }) },
      { webhookSecret: secret },
    );
    const listener = await serve(app.router);
    await once(listener.listen(port, '127.0.0.1'), 'listening');
    onTestFinished(async () => {
      await server.arrange(['webhooks', 'delete', webhook.id]);
      listener.close().closeAllConnections();
    });
    app.fetch = (body, headers) => fetch(post(body, headers, url));

    await server.first.upload('by-hand.txt');
    const [good, bad] = [await app.send('résumé.txt'), await app.send('bad.txt', eicar())];
    await expect
      .poll(() => app.seen)
      .toEqual({
        completed: [{ file: expect.objectContaining({ fileId: good.fileId }), metadata: { userId: 'cy' } }],
        failed: [
          {
            failure: expect.objectContaining({ fileId: bad.fileId, kind: 'malware' }),
            metadata: { userId: 'cy' },
          },
        ],
        errors: [],
      });
    const signature = { 'service-signature': `t=${Math.floor(Date.now() / 1000)},v1=${'0'.repeat(64)}` };
    expect((await app.call('', { type: 'file.uploaded' }, signature)).status).toBe(400);
    expect((await app.call('rules', { padding: 'x'.repeat(1.5 * MIB) })).status).toBe(413);
  },
);

test('a webhook is sent again after an error in onComplete, and one of another project or a deleted file is ignored', async () => {
  const onComplete = vi.fn().mockRejectedValueOnce(new Error('The database is down.'));
  const app = application({ onComplete }, { webhookSecret: 'whsec_test' });
  const { file } = await server.first.settled((await app.send()).uploadId);
  const deliver = async (data) => {
    const event = { type: 'file.uploaded', data };
    const time = Math.floor(Date.now() / 1000);
    const hex = createHmac('sha256', 'whsec_test')
      .update(`${time}.${JSON.stringify(event)}`)
      .digest('hex');
    return (await app.fetch(event, { 'service-signature': `t=${time},v1=${hex}` })).status;
  };
  expect([await deliver(file), await deliver(file)]).toEqual([500, 200]);
  expect(await deliver({ ...file, projectId: UNKNOWN_ID })).toBe(200);
  await app.router.stowage.deleteFile(file.fileId);
  expect(await deliver(file)).toBe(200);
  expect(onComplete).toHaveBeenCalledTimes(2);
});
