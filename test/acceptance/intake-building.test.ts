import { beforeAll, describe, expect, test } from 'vitest';
import { png } from '../fixtures/index.ts';
import { expectError, send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake, draftIntake, intakeBody, TestIntake } from '../support/intakes.ts';
import { useStowage } from '../support/stowage.ts';

const stowage = useStowage({ movableClock: true });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const HOUR = 3_600_000;
const inHours = (hours: number) => new Date(stowage.now() + hours * HOUR).toISOString();
const addresses = (count: number) => Array.from({ length: count }, (_, at) => `client${at}@example.com`);
const dataUrl = (bytes: Buffer | string) => `data:image/png;base64,${Buffer.from(bytes).toString('base64')}`;

describe('creating', () => {
  test('makes a draft with the defaults, our own field ids and an unguessable link', async () => {
    const uploadFields = [{ id: 'mine', label: 'Pièce d’identité' }, { label: '护照' }, { label: '照片' }];
    const intake = await draftIntake(owner, { uploadFields, slug: 'chosen' });
    expect(intake.data).toMatchObject({
      status: 'draft',
      slug: expect.stringMatching(/^[\da-f]{32}$/),
      url: `${stowage.url}/i/${intake.data.slug}`,
      folderPath: '',
      expiresAt: null,
      maxSubmissions: null,
      retentionDays: null,
      unsubmittedDays: 30,
      unsubmittedBytes: 2 * 1024 ** 3,
      questions: { name: 'off', reference: 'off', note: 'off' },
    });
    expect(intake.data.uploadFields).toEqual(
      ['piece-d-identite', 'files', 'files-2'].map((key, at) => ({
        id: expect.stringMatching(/^[\da-f-]{36}$/),
        key,
        label: uploadFields[at].label,
        required: true,
        minFiles: 1,
        maxFiles: 1,
        allowedCategories: [],
      })),
    );
    expect(await intake.read()).toEqual({ intake: intake.data });
    expectError(await intake.stranger().get(), 404, 'NOT_FOUND');
    expectError(await intake.stranger().post('/submissions'), 404, 'NOT_FOUND');
  });

  test.each([
    ['name', { name: ' ' }],
    ['accessMode', { accessMode: 'open' }],
    ['password', { accessMode: 'password' }],
    ['allowedEmails', { accessMode: 'email_verify', allowedEmails: [] }],
    ['allowedEmails', { accessMode: 'email_verify', allowedEmails: addresses(51) }],
    ['allowedEmails.0', { accessMode: 'email_verify', allowedEmails: ['a@example.com,b@example.com'] }],
    ['uploadFields', { uploadFields: [] }],
    ['uploadFields.0.maxFiles', { uploadFields: [{ label: 'A', maxFiles: 0 }] }],
    ['uploadFields.0.maxFiles', { uploadFields: [{ label: 'A', maxFiles: 11 }] }],
    ['uploadFields.0.allowedCategories.0', { uploadFields: [{ label: 'A', allowedCategories: ['font'] }] }],
    ['uploadFields.0.key', { uploadFields: [{ label: 'A', key: '../a' }] }],
    [
      'uploadFields.1.key',
      {
        uploadFields: [
          { label: 'A', key: 'a' },
          { label: 'B', key: 'A' },
        ],
      },
    ],
    ['folderPath', { folderPath: 'a/../b' }],
    ['folderPath', { folderPath: 'C:\\Users' }],
    ['folderPath', { folderPath: 'a/'.repeat(31) }],
    ['expiresAt', { expiresAt: '2001-01-01T00:00:00Z' }],
    ['maxFileSize', { maxFileSize: 0 }],
    ['maxSubmissions', { maxSubmissions: 0 }],
    ['retentionDays', { retentionDays: 0 }],
    ['branding.color', { branding: { color: 'red;x:y' } }],
    ['branding.logo', { branding: { logo: 'https://example.com/logo.png' } }],
    ['branding.logo', { branding: { logo: dataUrl('<svg xmlns="http://www.w3.org/2000/svg"/>') } }],
    ['branding.logo', { branding: { logo: dataUrl(Buffer.concat([png(2, 2), Buffer.alloc(512 * 1024)])) } }],
  ])('refuses a bad %s (%#)', async (field, settings) => {
    const reply = await owner.post('/intakes', intakeBody(owner, settings));
    expectError(reply, 400, 'VALIDATION_ERROR');
    expect(reply.body.details[0].field).toBe(field);
  });

  test('lists newest first, in pages and by project', async () => {
    const { project } = (await owner.post('/projects', { name: 'Listed' })).body;
    const ids = [];
    for (let made = 0; made < 3; made++)
      ids.unshift((await draftIntake(owner, { projectId: project.id })).data.id);
    const first = (await owner.get(`/intakes?projectId=${project.id}&limit=2`)).body;
    const second = (await owner.get(`/intakes?projectId=${project.id}&limit=2&cursor=${first.nextCursor}`))
      .body;
    expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(ids);
    expect(second.nextCursor).toBeNull();
    expectError(await owner.get('/intakes?cursor=x'), 400, 'VALIDATION_ERROR');
  });

  test('a duplicate is a draft with the same settings, password and logo, and nothing received', async () => {
    const settings = {
      accessMode: 'password',
      password: 'open sesame',
      branding: { logo: dataUrl(png(4, 4)) },
    };
    const original = await activeIntake(owner, { ...settings, name: 'x'.repeat(100), folderPath: 'HR' });
    await (await original.visitor('open sesame')).upload();
    const reply = await owner.post(`${original.path}/duplicate`);
    expect(reply.status).toBe(201);
    const copy = new TestIntake(owner, reply.body.intake);
    expect(copy.data).toMatchObject({ status: 'draft', folderPath: 'HR', name: `${'x'.repeat(93)} (copy)` });
    expect(copy.data.slug).not.toBe(original.data.slug);
    await (await copy.turn('activate')).visitor('open sesame');
    expect((await copy.stranger().get('/logo')).bytes).toEqual(png(4, 4));
    expect(await copy.items('/files')).toEqual([]);
  });

  test('a duplicate makes its keys from its labels until a file arrives, but keeps a key that was chosen', async () => {
    const original = await activeIntake(owner, {
      uploadFields: [{ label: 'Passport' }, { label: 'Résumé', key: 'cv' }],
    });
    async function relabel(intake: TestIntake, ...labels: string[]) {
      await intake.change({
        uploadFields: labels.map((label, at) => ({ id: intake.data.uploadFields[at].id, label })),
      });
      return intake.data.uploadFields.map(({ key }) => key);
    }
    expect(await relabel(original, 'Visa', 'Career')).toEqual(['passport', 'cv']);
    const copy = new TestIntake(owner, (await owner.post(`${original.path}/duplicate`)).body.intake);
    expect(copy.data.uploadFields).toMatchObject([{ key: 'visa' }, { key: 'cv' }]);
    expect(await relabel(copy, 'Invoice', 'Other')).toEqual(['invoice', 'cv']);
    await (await (await copy.turn('activate')).visitor()).upload();
    expect(await relabel(copy, 'Receipt', 'Other')).toEqual(['invoice', 'cv']);
  });

  test('spaces around a password and around the names of a folder are dropped', async () => {
    const intake = await activeIntake(owner, {
      accessMode: 'password',
      password: 'sesame ',
      folderPath: 'a / b ',
    });
    expect(intake.data.folderPath).toBe('a/b');
    expect((await intake.stranger().post('/verify-password', { password: 'sesame' })).status).toBe(201);
  });
});

describe('changing', () => {
  test('keeps what is left out, accepts what it gave, and never changes a key or the slug', async () => {
    const branding = { color: '#AABBCC', welcomeText: 'Hello' };
    const intake = await activeIntake(owner, {
      branding,
      questions: { name: 'required' },
      maxSubmissions: 4,
    });
    const before = intake.data;
    await intake.change(before);
    expect(intake.data).toEqual({ ...before, updatedAt: intake.data.updatedAt });

    const [{ id }] = before.uploadFields;
    await intake.change({
      slug: 'other',
      maxSubmissions: null,
      branding: { thankYouText: 'Thanks' },
      questions: { note: 'optional' },
      uploadFields: [{ label: 'Documents' }, { id, label: 'Passport' }],
    });
    expect(intake.data).toMatchObject({
      slug: before.slug,
      maxSubmissions: null,
      branding: { color: '#aabbcc', welcomeText: 'Hello', thankYouText: 'Thanks' },
      questions: { name: 'required', note: 'optional' },
      uploadFields: [{ key: 'documents-2' }, { id, key: 'documents', label: 'Passport' }],
    });
    const rekeyed = await owner.patch(intake.path, {
      uploadFields: [{ id, key: 'passport', label: 'Passport' }],
    });
    expectError(rekeyed, 400, 'VALIDATION_ERROR', /never changes/);
  });

  test('the logo is served as what its bytes are, from our own origin, until it is removed', async () => {
    const logo = dataUrl(png(8, 8)).replace('image/png', 'text/html');
    const intake = await draftIntake(owner, { branding: { logo } });
    const preview = await send(stowage.url + intake.data.branding.logoUrl, {
      headers: { cookie: owner.cookie },
    });
    expect(preview.bytes).toEqual(png(8, 8));
    await intake.turn('activate');
    const { logoUrl } = (await intake.stranger().get()).body.branding;
    const served = await send(stowage.url + logoUrl);
    expect(Object.fromEntries(served.headers)).toMatchObject({
      'content-type': 'image/png',
      'x-content-type-options': 'nosniff',
    });
    expect((await intake.change({ branding: { logo: null } })).data.branding.logoUrl).toBeNull();
    expectError(await send(stowage.url + logoUrl), 404, 'NOT_FOUND');
  });

  test('the project can change only until a file has come', async () => {
    const { project } = (await owner.post('/projects', { name: 'Second' })).body;
    const intake = await (await activeIntake(owner)).change({ projectId: project.id });
    expect((await (await intake.visitor()).upload()).projectId).toBe(project.id);
    expectError(await owner.patch(intake.path, { projectId: owner.projectId }), 409, 'INVALID_STATE');
  });
});

describe('status', () => {
  test('an email gate needs an address to be active', async () => {
    const intake = await draftIntake(owner, { accessMode: 'email_verify' });
    expectError(
      await owner.post(`${intake.path}/activate`),
      400,
      'VALIDATION_ERROR',
      /1 to 50 allowed addresses/,
    );
    expectError(await owner.post(`${intake.path}/disable`), 409, 'INVALID_STATE', /draft/);
    await intake.change({ allowedEmails: [' Client0@Example.com ', ...addresses(49)] });
    expect((await intake.turn('activate')).data).toMatchObject({
      status: 'active',
      allowedEmails: addresses(49),
    });
    await intake.change({ allowedEmails: addresses(50) });
    expectError(await owner.patch(intake.path, { allowedEmails: [] }), 400, 'VALIDATION_ERROR');
    const open = await activeIntake(owner);
    expectError(await owner.patch(open.path, { accessMode: 'email_verify' }), 400, 'VALIDATION_ERROR');
  });

  test('a disabled intake opens again, and its visitors carry on', async () => {
    const intake = await activeIntake(owner);
    const visitor = await intake.visitor();
    await visitor.upload();
    expect((await intake.turn('disable')).data.status).toBe('disabled');
    expect((await visitor.get()).body.status).toBe('disabled');
    await intake.turn('activate');
    await visitor.finalize();
  });

  test('extending the expiry reopens an expired intake', async () => {
    const intake = await activeIntake(owner, { expiresAt: inHours(1) });
    const visitor = await intake.visitor();
    await stowage.advanceClock(HOUR);
    expect((await visitor.get()).body).toMatchObject({ status: 'expired', expiresAt: intake.data.expiresAt });
    expectError(await visitor.post('/submissions'), 410, 'EXPIRED');
    expectError(await visitor.createSession(), 410, 'EXPIRED');
    expectError(await owner.post(`${intake.path}/activate`), 409, 'INVALID_STATE', /expired/);
    expect((await intake.change({ name: 'Late', expiresAt: intake.data.expiresAt })).data.status).toBe(
      'expired',
    );
    expect((await intake.change({ expiresAt: inHours(24) })).data.status).toBe('active');
    expect((await visitor.createSession()).status).toBe(201);
  });

  test('deleting ends the link, forgets the visitors and keeps the files', async () => {
    const intake = await activeIntake(owner);
    const [done, midway] = [await intake.visitor(), await intake.visitor()];
    const kept = [await done.upload(), await midway.upload()];
    await done.finalize();
    const open = await midway.send();
    expect((await owner.delete(intake.path)).body).toEqual({ success: true });
    for (const reply of [await owner.get(intake.path), await done.get(), await done.get('/submission')])
      expectError(reply, 404, 'NOT_FOUND');
    await expect.poll(() => stowage.sql(`select id from intakes where id = '${intake.data.id}'`)).toEqual([]);
    expect(
      await stowage.sql(`select id from intake_submissions where intake_id = '${intake.data.id}'`),
    ).toEqual([]);
    expect(await owner.client.status(open.uploadId)).toBe('CANCELLED');
    for (const { fileId } of kept) expect((await owner.client.get(`/files/${fileId}`)).status).toBe(200);
  });

  test('deleting the project takes its intakes with it', async () => {
    const { project } = (await owner.post('/projects', { name: 'Doomed' })).body;
    const intake = await activeIntake(owner, { projectId: project.id });
    const visitor = await intake.visitor();
    await visitor.upload();
    expect((await owner.delete(`/projects/${project.id}`)).status).toBe(200);
    expectError(await visitor.createSession(), 404, 'NOT_FOUND');
    await expect.poll(() => stowage.sql(`select id from intakes where id = '${intake.data.id}'`)).toEqual([]);
    expect(
      await stowage.sql(`select file_id from intake_uploads where intake_id = '${intake.data.id}'`),
    ).toEqual([]);
  });
});

describe('access', () => {
  test('a viewer reads, a member manages, and a key does neither', async () => {
    const [viewer, member] = await Promise.all([owner.addMember('viewer'), owner.addMember('member')]);
    const { path } = await activeIntake(member);
    for (const read of ['', '/files', '/submissions', '/share-logs', '/recipients', '/export', '/archive']) {
      expect((await viewer.get(path + read)).status, read).toBe(200);
    }
    const writes = ['/activate', '/disable', '/duplicate', '/share-link', '/remind'].map((action) =>
      viewer.post(path + action),
    );
    for (const reply of await Promise.all([
      ...writes,
      viewer.post('/intakes'),
      viewer.patch(path, {}),
      viewer.delete(path),
    ])) {
      expectError(reply, 403, 'FORBIDDEN');
    }
    expectError(await owner.client.get(`/workspaces/${owner.workspaceId}/intakes`), 401, 'UNAUTHORIZED');
  });

  test("another workspace's intake, project and webhook do not exist", async () => {
    const other = await newOwner(stowage);
    const theirs = await activeIntake(other);
    const { webhook } = (await other.post('/webhooks', { url: `${stowage.url}/healthz` })).body;
    const refused = [
      owner.get(theirs.path),
      owner.patch(theirs.path, { name: '' }),
      owner.get(`${theirs.path}/files`),
      owner.post('/intakes', intakeBody(other)),
      owner.post('/intakes', intakeBody(owner, { webhookId: webhook.id })),
    ];
    for (const reply of await Promise.all(refused)) expectError(reply, 404, 'NOT_FOUND');
  });
});
