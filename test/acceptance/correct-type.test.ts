import { beforeAll, describe, expect, test } from 'vitest';
import { patch } from '../faults/senders.ts';
import {
  bytes,
  compoundFile,
  eicar,
  fixtureFor,
  isoMovie,
  jpeg,
  noise,
  padded,
  programs,
} from '../fixtures/index.ts';
import { type Client, expectError, send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useStowage } from '../support/stowage.ts';

const stowage = useStowage();
const TIFF = padded(bytes('II*\0\x08\0\0\0'), 64);
const recordOf = async (api: Client, { session }) => {
  expect(session.failureReason).toBeNull();
  return (await api.get(`/files/${session.fileId}`)).body.file;
};

/** Each gives the session's verdict. */
const WAYS = {
  async PUT(api: Client, filename, content, contentType, fields = {}) {
    const { uploadId, uploadUrl } = await api.session({
      filename,
      contentType,
      size: content.length,
      ...fields,
    });
    expect((await send(uploadUrl, { method: 'PUT', body: content })).status).toBe(200);
    await api.complete(uploadId);
    return api.settled(uploadId);
  },
  async tus(api: Client, filename, content, contentType, fields = {}) {
    const { uploadId, resumableUrl } = await api.session({
      filename,
      contentType,
      size: content.length,
      ...fields,
    });
    await patch(resumableUrl, 0, content.subarray(0, 2));
    await patch(resumableUrl, 2, content.subarray(2));
    await api.complete(uploadId);
    return api.settled(uploadId);
  },
  async form(api: Client, filename, content, contentType, fields = {}) {
    const reply = await api.direct([[filename, content, contentType ?? '']], fields);
    expect(reply.status, reply.body.message).toBe(202);
    return api.settled(reply.body.uploadId);
  },
};

const WRONGLY_NAMED = [
  ['IMG_1.HEIC', jpeg, 'image/heic', 'IMG_1.jpg', 'image/jpeg', /JPEG.*Name it \.jpg/],
  ['memo.aac', isoMovie('M4A '), 'audio/aac', 'memo.m4a', 'audio/mp4', /MP4.*Name it \.m4a/],
  ['photo.jfif', jpeg, 'image/jpeg', 'photo.jpg', 'image/jpeg', /Name it "photo.jpg"/],
  ['in/a.pdf ', fixtureFor('pdf'), 'application/pdf', 'a.pdf', 'application/pdf', /space.*Name it "a.pdf"/],
  ['blob', jpeg, 'image/jpeg', 'blob.jpg', 'image/jpeg', /no extension.*Name it "blob.jpg"/],
  [
    'Scan 1.2',
    fixtureFor('pdf'),
    'application/x-pdf',
    'Scan 1.2.pdf',
    'application/pdf',
    /Name it "Scan 1.2.pdf"/,
  ],
] as const;

describe.each(WRONGLY_NAMED)('"%s"', (filename, content, contentType, name, mimeType, cause) => {
  test('is corrected on every way in', async () => {
    for (const way of Object.values(WAYS)) {
      const file = await recordOf(
        stowage.first,
        await way(stowage.first, filename, content, contentType, { correctType: true }),
      );
      expect(file).toMatchObject({ name, mimeType, originalName: filename });
      expect(file.path.endsWith(`/${name}`)).toBe(true);
    }
  });

  test('is otherwise refused, with the name that would pass', async () => {
    expectError(
      await stowage.first.direct([[filename, content, contentType]]),
      400,
      'VALIDATION_ERROR',
      cause,
    );
  });
});

test.each([
  ['a.png', fixtureFor('png'), undefined, 'a.png'],
  ['a.PNG', fixtureFor('png'), '', 'a.PNG'],
  ['a.png', fixtureFor('png'), 'text/plain', 'a.png'],
  ['a.heic', fixtureFor('avif'), '', 'a.avif'],
  ['a.heif', fixtureFor('heic'), '', 'a.heif'],
  ['a.odt', fixtureFor('ods'), '', 'a.ods'],
  ['a.zip', fixtureFor('docx'), '', 'a.zip'],
  ['a.doc', Buffer.from('an export'), '', 'a.doc'],
])('with correctType, case %# of %s gets its name', async (filename, content, contentType, name) => {
  const verdict = await WAYS.PUT(stowage.first, filename, content, contentType, { correctType: true });
  expect(verdict.file?.name).toBe(name);
});

test('correctType changes no category, and lets no web page, program or unknown file through', async () => {
  const api = stowage.first;
  for (const [filename, content] of [
    ['a.png', fixtureFor('pdf')],
    ['a.pdf', Buffer.from('<!doctype html><p>Sign in')],
    ['a.zip', Object.values(programs)[0]],
  ]) {
    const { session } = await WAYS.PUT(api, filename, content, '', { correctType: true });
    expect(session.failureReason).toMatch(/^content_mismatch: /);
  }
  expectError(
    await api.createSession({ filename: 'blob', correctType: true }),
    400,
    'VALIDATION_ERROR',
    'no extension',
  );
  expectError(await api.createSession({ contentType: undefined }), 400, 'VALIDATION_ERROR', 'contentType');
});

test('types that office suites, recorders and download pages declare are accepted', async () => {
  const api = stowage.first;
  for (const [extension, contentType] of [
    ['xlsx', 'application/wps-office.xlsx'],
    ['mp4', 'audio/mp4'],
    ['csv', 'application/force-download'],
  ] as const) {
    await recordOf(api, await api.upload(`a.${extension}`, fixtureFor(extension), { contentType }));
    await recordOf(api, await WAYS.form(api, `a.${extension}`, fixtureFor(extension), contentType));
  }
  await recordOf(api, await WAYS.form(api, 'a.pdf', fixtureFor('pdf'), 'application/force-download'));
});

test('marks around a phone number stay in a name, and only the overrides are refused', async () => {
  const name = 'Chat with \u202a+1 555 0100\u202c \u2068x\u2069.txt';
  expect((await stowage.first.upload(name)).file.name).toBe(name);
  expectError(
    await stowage.first.createSession({ filename: 'a\u202d.txt' }),
    400,
    'VALIDATION_ERROR',
    'U+202D',
  );
});

describe("a project's extraExtensions", () => {
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage);
  });
  const allow = (extraExtensions) => owner.patch(`/projects/${owner.projectId}`, { extraExtensions });

  test('are none at first, and are read as people type them', async () => {
    expect((await owner.get(`/projects/${owner.projectId}`)).body.project.extraExtensions).toEqual([]);
    for (const filename of ['scan.tif', 'mail.eml', 'event.ics'])
      expectError(await owner.client.createSession({ filename }), 400, 'VALIDATION_ERROR', 'extraExtensions');
    expect((await allow([' .TIF', '*.eml', 'tif'])).body.project.extraExtensions).toEqual(['tif', 'eml']);
    expect((await owner.client.get('/public/whoami')).body.projects[0].extraExtensions).toEqual([
      'tif',
      'eml',
    ]);
    for (const wrong of ['', 'tar.zst', 'a/b', 'x'.repeat(33)])
      expectError(await allow([wrong]), 400, 'VALIDATION_ERROR', 'extension');
    expectError(
      await stowage.first.createSession({ filename: 'scan.tif' }),
      400,
      'VALIDATION_ERROR',
      'extraExtensions',
    );
  });

  test.each([
    ['scan.TIF', TIFF, 'image/tiff', 'image'],
    ['mail.eml', Buffer.from('Subject: hi\r\n\r\nhi\r\n'), 'message/rfc822', 'document'],
    ['mail.msg', compoundFile('__properties_version1.0'), 'application/vnd.ms-outlook', 'document'],
    ['page.html', Buffer.from('<!doctype html><script>1</script>'), 'text/html', 'code'],
    ['memo.caf', padded(bytes('caff\0\x01'), 64), 'audio/x-caf', 'audio'],
    ['plan.dwg', noise(99), 'application/octet-stream', 'other'],
  ])('let %s in, as an attachment', async (filename, content, mimeType, category) => {
    await allow([filename.split('.')[1]]);
    const verdict = await owner.client.upload(filename, content, {
      contentType: category === 'other' ? 'image/vnd.dwg' : mimeType,
    });
    expect(await recordOf(owner.client, verdict)).toMatchObject({ name: filename, mimeType, category });
    const { headers, bytes: served } = await send(verdict.file.url);
    expect([headers.get('content-type'), served]).toEqual([mimeType, content]);
    expect(headers.get('content-disposition')).toMatch(/^attachment/);
    expect(headers.get('content-security-policy')).toMatch(/^sandbox/);
  });

  test('with "*" take any name, and still check and scan it', async () => {
    await allow(['*']);
    const api = owner.client;
    const file = await recordOf(api, await api.uploadDirect('Makefile', 'all:'));
    expect((await owner.patch(`/files/${file.id}`, { name: 'Rules' })).status).toBe(200);
    expectError(
      await owner.patch(`/files/${file.id}`, { name: 'a.html' }),
      400,
      'VALIDATION_ERROR',
      'keeps the extension',
    );
    const reason = async (name, content) => (await api.upload(name, content)).session.failureReason;
    expect(await reason('a.exe', Object.values(programs)[0])).toMatch(
      /^content_mismatch: .*compiled program/,
    );
    expect(await reason('a.tif', jpeg)).toMatch(/^content_mismatch: .*JPEG/);
    expect(await reason('a.com', eicar())).toMatch(/^malware: /);
  });

  test("hold for its intakes, within a field's categories, beside correctType", async () => {
    await allow(['tif', 'eml']);
    const uploadFields = [{ label: 'Photos', maxFiles: 5, allowedCategories: ['image'] }];
    const visitor = await (await activeIntake(owner, { uploadFields })).visitor();
    expect((await visitor.get()).body.extraExtensions).toEqual(['tif', 'eml']);
    expect((await visitor.upload('scan.tif', TIFF)).status).toBe('COMPLETED');
    expectError(await visitor.createSession('mail.eml'), 400, 'VALIDATION_ERROR', 'takes images');
    const declared = { contentType: 'image/jpeg', size: jpeg.length, correctType: true };
    const { uploadId, uploadUrl } = (await visitor.createSession('blob', declared)).body;
    await owner.client.put(uploadUrl, jpeg);
    await visitor.post('/uploads/complete', { uploadId });
    expect((await owner.client.settled(uploadId)).file.name).toBe('blob.jpg');
  });
});
