import { beforeAll, describe, expect, test } from 'vitest';
import { eicar, png } from '../fixtures/index.ts';
import { expectError, send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake, type Visitor } from '../support/intakes.ts';
import { checkEvent } from '../support/openapi.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { times } from '../support/values.ts';
import { startReceiver, useReceiver } from '../support/webhook-receiver.ts';

const smtp = useSmtp();
const receiver = useReceiver();
const stowage = useStowage({ movableClock: true, env: () => smtp.env });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
  await owner.post('/webhooks', { url: receiver.url, sources: ['intake'] });
});

const GIB = 1024 ** 3;
const eventOf = ({ submissionId }: Visitor) => receiver.event('intake.completed', { submissionId });

describe('a submission', () => {
  test('reaches the project, the receipt and the webhook alike', async () => {
    const email = 'client@example.com';
    const intake = await activeIntake(owner, {
      accessMode: 'email_verify',
      allowedEmails: [email],
      folderPath: '/Clients\\2030/',
      questions: { name: 'required', note: 'optional' },
      uploadFields: [
        { label: 'Passport', allowedCategories: ['image'], maxFiles: 2 },
        { label: 'Letter', required: false },
      ],
    });
    const visitor = await intake.verified(smtp, email);
    const sessions = [
      await visitor.upload('image.png', png(2, 2)),
      await visitor.upload('image.png', png(3, 3)),
    ];
    const { fileId, id: uploadId } = sessions[0];
    await receiver.event('file.uploaded', { fileId });
    expect((await visitor.get(`/uploads/session/${uploadId}`)).body).toEqual({ session: sessions[0] });
    expect((await owner.client.get(`/files/${fileId}`)).body.file).toMatchObject({
      originalName: 'Clients/2030/passport/image.png',
      uploadedVia: 'intake',
      isPublic: false,
    });

    const finalized = await visitor.finalize({ name: ' Client ', reference: 'not asked', note: '' });
    expect(await visitor.finalize({ name: 'Changed' })).toEqual(finalized);
    const event = await eventOf(visitor);
    await checkEvent(stowage.url, event);
    const field = { fieldId: intake.data.uploadFields[0].id, fieldKey: 'passport', fieldLabel: 'Passport' };
    expect(event.data).toEqual({
      ...finalized,
      intakeId: intake.data.id,
      intakeSlug: intake.data.slug,
      workspaceId: owner.workspaceId,
      projectId: owner.projectId,
      folderPath: 'Clients/2030',
      files: sessions.map((session) =>
        expect.objectContaining({ fileId: session.fileId, name: 'image.png', ...field }),
      ),
      submitter: { email },
      answers: { name: 'Client' },
    });
    expect((await send(event.data.files[1].url)).bytes).toEqual(png(3, 3));

    const receipt = (await visitor.get('/submission')).body;
    expect(receipt).toMatchObject({
      ...finalized,
      status: 'submitted',
      answers: { name: 'Client' },
      files: [{ fileId, status: 'COMPLETED' }, field],
    });
    expect(JSON.stringify(receipt)).not.toContain('http');
  });

  test('goes once to the linked webhook whatever its filters, and names no submitter without an email gate', async () => {
    const linked = await startReceiver();
    const { webhook } = (
      await owner.post('/webhooks', { url: linked.url, sources: ['api'], events: ['file.deleted'] })
    ).body;
    const intake = await activeIntake(owner, { webhookId: webhook.id });
    const visitor = await intake.visitor();
    await visitor.upload();
    const replies = await times(5, () => visitor.finalize());
    expect(new Set(replies.map(({ completedAt }) => completedAt)).size).toBe(1);
    const { data } = await linked.event('intake.completed');
    expect(data).not.toHaveProperty('submitter');
    expect(data).not.toHaveProperty('answers');
    expect((await owner.get(`/webhooks/${webhook.id}/deliveries`)).body.items).toHaveLength(1);
    expect((await intake.read()).intake.submissionCount).toBe(1);

    await owner.delete(`/webhooks/${webhook.id}`);
    const later = await (await intake.change(intake.data)).visitor();
    await later.upload();
    await later.finalize();
    await eventOf(later);
  });

  test('cannot be finalized while a field, an answer or a check is outstanding', async () => {
    const uploadFields = [{ label: 'Passport' }, { label: 'Payslip' }, { label: 'Photo', required: false }];
    const visitor = await (
      await activeIntake(owner, { uploadFields, questions: { reference: 'required' } })
    ).visitor();
    const unfinished = await visitor.send();
    const refused = await visitor.post('/finalize');
    expectError(refused, 400, 'VALIDATION_ERROR', /Passport.*Payslip.*reference/);
    expect(refused.body.details).toMatchObject([
      { field: 'passport' },
      { field: 'payslip' },
      { field: 'answers.reference' },
    ]);
    expect(await owner.client.status(unfinished.uploadId)).toBe('UPLOADING');

    // A check is over too soon to be caught, so the session is put in that state without its job.
    await stowage.sql(
      `update upload_sessions set status = 'PROCESSING', lapses_at = null where id = '${unfinished.uploadId}'`,
    );
    expectError(await visitor.post('/finalize'), 409, 'INVALID_STATE', /PROCESSING/);
    expect((await visitor.delete(`/files/${unfinished.fileId}`)).status).toBe(200);

    await visitor.upload();
    await visitor.upload('b.txt', 'hello', 'payslip');
    const abandoned = await visitor.send('c.txt', 'hello', 'photo');
    await visitor.finalize({ reference: 'A-1' });
    expect(await owner.client.status(abandoned.uploadId)).toBe('CANCELLED');
    expect(await visitor.files()).toHaveLength(2);
  });

  test('needs one file even when every field is optional', async () => {
    const visitor = await (
      await activeIntake(owner, { uploadFields: [{ label: 'Any', required: false }] })
    ).visitor();
    expectError(await visitor.post('/finalize', {}), 400, 'VALIDATION_ERROR', /at least one file/);
  });

  test('of 30 files goes through on the free plan', async () => {
    const free = await newOwner(stowage, { plan: 'free' });
    const keys = ['a', 'b', 'c'];
    const visitor = await (
      await activeIntake(free, { uploadFields: keys.map((label) => ({ label, maxFiles: 10 })) })
    ).visitor();
    for (const key of keys) await times(10, (at) => visitor.upload(`${at}.txt`, 'hello', key));
    await visitor.finalize();
    expect(await visitor.files()).toHaveLength(30);
  });
});

describe('an upload', () => {
  test('is held to its field, categories and size', async () => {
    const uploadFields = [{ label: 'Scan', allowedCategories: ['image', 'document'] }, { label: 'Any' }];
    const intake = await activeIntake(owner, { uploadFields, maxFileSize: 100 });
    const visitor = await intake.visitor();
    expectError(await visitor.createSession('a.zip'), 400, 'VALIDATION_ERROR', /images or documents/);
    expectError(await visitor.createSession('a.exe', { field: 'any' }), 400, 'VALIDATION_ERROR');
    expectError(await visitor.createSession('a.pdf', { contentType: 'image/png' }), 400, 'VALIDATION_ERROR');
    expectError(await visitor.createSession('a.pdf', { size: 101 }), 400, 'VALIDATION_ERROR', /100 bytes/);
    expectError(
      await visitor.createSession('a.pdf', { fieldId: 'scan' }),
      400,
      'VALIDATION_ERROR',
      /no such field/,
    );
    expect((await visitor.createSession('a.woff2', { field: 'any', size: 100 })).status).toBe(201);
    expect((await visitor.get()).body.maxFileSize).toBe(100);
    await intake.change({ maxFileSize: GIB });
    expect((await visitor.get()).body.maxFileSize).toBe(52_428_800);
    expectError(await visitor.createSession('a.pdf', { size: 52_428_801 }), 400, 'VALIDATION_ERROR');
  });

  test("stays private and in its field's folder, whatever the visitor sends", async () => {
    const intake = await activeIntake(owner, { folderPath: 'In' });
    const visitor = await intake.visitor();
    for (const name of ['../a.txt', '..\\..\\a.txt', 'x/../../a.txt'])
      expectError(await visitor.createSession(name), 400, 'VALIDATION_ERROR');
    for (const name of ['C:\\fakepath\\a.txt', '/etc/b.txt']) await visitor.upload(name);
    const { uploadId, uploadUrl } = (
      await visitor.createSession('c.txt', { isPublic: true, metadata: { a: 'b' } })
    ).body;
    expect((await owner.client.put(uploadUrl, 'hello', 'text/plain', { origin: stowage.url })).status).toBe(
      200,
    );
    await visitor.post('/uploads/complete', { uploadId });
    await owner.client.settled(uploadId);
    expect(
      (await intake.items('/files')).map(({ originalName, isPublic, metadata }) => [
        originalName,
        isPublic,
        metadata,
      ]),
    ).toEqual(['c.txt', 'etc/b.txt', 'a.txt'].map((name) => [`In/documents/${name}`, false, undefined]));
  });

  test('frees its slot when it is rejected, cancelled, lapsed or taken back', async () => {
    const visitor = await (await activeIntake(owner, { uploadFields: [{ label: 'One' }] })).visitor();
    await visitor.upload('bad.txt', eicar());
    const cancelled = (await visitor.createSession()).body;
    expectError(await visitor.createSession(), 400, 'VALIDATION_ERROR', /at most one file/);
    expect((await visitor.delete(`/uploads/session/${cancelled.uploadId}`)).body).toEqual({ success: true });
    await visitor.createSession('slow.txt');
    await stowage.advanceClock(301_000);
    const { fileId } = await visitor.upload('wrong.txt');
    expect((await visitor.delete(`/files/${fileId}`)).body).toEqual({ success: true });
    expectError(await visitor.delete(`/files/${fileId}`), 404, 'NOT_FOUND');
    expectError(await owner.client.get(`/files/${fileId}`), 404, 'NOT_FOUND');
    await receiver.event('file.deleted', { fileId });
    await visitor.upload('good.txt');
    expect(await visitor.files()).toMatchObject([
      { name: 'bad.txt', status: 'FAILED', failureReason: expect.stringMatching(/^malware: /) },
      { name: 'slow.txt', status: 'FAILED', failureReason: expect.stringMatching(/^expired: /) },
      { name: 'good.txt', status: 'COMPLETED', sizeBytes: 5 },
    ]);
    await visitor.finalize();
    expect(await visitor.files()).toMatchObject([{ name: 'good.txt' }]);
    expect((await eventOf(visitor)).data.files).toMatchObject([{ name: 'good.txt' }]);
  });
});

test('editing an intake midway loses none of the files of a visitor', async () => {
  const uploadFields = [
    { label: 'Narrowed', maxFiles: 3 },
    { label: 'Removed', maxFiles: 2 },
    { label: 'Renamed' },
    { label: 'Restored' },
  ];
  const intake = await activeIntake(owner, { uploadFields, folderPath: 'Before' });
  const [narrowed, removed, renamed] = intake.data.uploadFields;
  const visitor = await intake.visitor();
  for (const key of ['narrowed', 'narrowed', 'removed', 'renamed', 'restored'])
    await visitor.upload(`${key}.txt`, 'hello', key);
  const underWay = await visitor.send('under way.txt', 'hello', 'removed');

  const edited = [
    { ...renamed, label: 'New name' },
    { label: 'Added' },
    { ...narrowed, maxFiles: 1, allowedCategories: ['image'] },
  ];
  await intake.change({
    uploadFields: edited,
    folderPath: 'After',
    maxFileSize: 4,
    accessMode: 'password',
    password: 'added later',
  });
  await intake.change({ uploadFields: [...intake.data.uploadFields, { label: 'Restored' }] });
  visitor.enter(await visitor.post('/verify-password', { password: 'added later' }));
  expectError(
    await visitor.createSession('a.txt', { fieldId: removed.id, size: 1 }),
    400,
    'VALIDATION_ERROR',
    /removed/,
  );
  expectError(
    await visitor.createSession('a.png', { field: 'narrowed', size: 1 }),
    400,
    'VALIDATION_ERROR',
    /at most one/,
  );
  expect((await visitor.post('/uploads/complete', { uploadId: underWay.uploadId })).status).toBe(202);
  await owner.client.settled(underWay.uploadId);
  expect((await visitor.post('/finalize')).body.details).toMatchObject([{ field: 'added' }]);

  await visitor.upload('added.txt', 'hi', 'added');
  await visitor.finalize();
  const labels = ['Narrowed', 'Narrowed', 'Removed', 'New name', 'Restored', 'Removed', 'Added'].map(
    (fieldLabel) => ({ fieldLabel }),
  );
  expect(await visitor.files()).toMatchObject(labels);
  const { files } = (await eventOf(visitor)).data;
  expect(files).toMatchObject(labels);
  expect(files[3].path).toMatch(/\/Before\/renamed\/renamed.txt$/);
  expect(files[6].path).toMatch(/\/After\/added\/added.txt$/);
});

test('answers may be sent at the top level of finalize', async () => {
  const visitor = await (await activeIntake(owner, { questions: { name: 'required' } })).visitor();
  await visitor.upload();
  expect((await visitor.post('/finalize', { name: 'Client' })).status).toBe(200);
  expect((await visitor.get('/submission')).body.answers).toEqual({ name: 'Client' });
});

test('uploads that hold no bytes are bounded too, and so is a ZIP of everything', async () => {
  const intake = await activeIntake(owner);
  const visitor = await intake.visitor();
  const { uploadId } = await visitor.send();
  const copies = (count: number, submitted: number) =>
    stowage.sql(`with recursive n (i) as (select 1 union all select i + 1 from n where i < ${count})
      insert into intake_uploads
        (upload_id, file_id, intake_id, submission_id, field_id, field_key, field_label, submitted)
      select '${submitted}-' || i, '', intake_id, submission_id, '', '', '', ${submitted}
      from n, intake_uploads where upload_id = '${uploadId}'`);
  await copies(20_000, 0);
  expectError(await (await intake.visitor()).createSession(), 402, 'QUOTA_EXCEEDED', '20,000');
  await copies(100_001, 1);
  expectError(await owner.get(`/intakes/${intake.data.id}/archive`), 400, 'VALIDATION_ERROR', '100,000');
  await stowage.sql(`delete from intake_uploads where intake_id = '${intake.data.id}'`);
});

test('a page that says its origin is null may upload only if the browser vouches for it', async () => {
  const { uploadUrl } = (await (await (await activeIntake(owner)).visitor()).createSession()).body;
  const putFrom = (site: string) =>
    owner.client.put(uploadUrl, 'hello', 'text/plain', { origin: 'null', 'sec-fetch-site': site });
  expect([(await putFrom('cross-site')).status, (await putFrom('same-origin')).status]).toEqual([403, 200]);
});

test('a fingerprint replaces an unfinished upload of the same file, and never makes a second', async () => {
  const visitor = await (await activeIntake(owner, { uploadFields: [{ label: 'One' }] })).visitor();
  await visitor.createSession('a.txt', { fingerprint: 'f-1' });
  const { uploadId, fileId, uploadUrl } = (await visitor.createSession('a.txt', { fingerprint: 'f-1' })).body;
  expect(await visitor.files()).toMatchObject([{ fileId, fingerprint: 'f-1' }]);
  expectError(await visitor.createSession('a.txt', { fingerprint: 'f-2' }), 400, 'VALIDATION_ERROR');
  await owner.client.put(uploadUrl, 'hello', 'text/plain');
  await visitor.post('/uploads/complete', { uploadId });
  expectError(await visitor.createSession('a.txt', { fingerprint: 'f-1' }), 409, 'INVALID_STATE', /already/);
});

test('finalize holds to fileIds, and a later deletion shows in the receipt and the inbox', async () => {
  const intake = await activeIntake(owner);
  const visitor = await intake.visitor();
  const fileIds = [(await visitor.upload()).fileId, (await visitor.upload()).fileId];
  const { body: open } = await visitor.createSession();
  expectError(await visitor.post('/finalize', { fileIds }), 409, 'INVALID_STATE', /fileIds/);
  await visitor.delete(`/files/${open.fileId}`);
  expectError(await visitor.post('/finalize', { fileIds: fileIds.slice(1) }), 409, 'INVALID_STATE');
  expect((await visitor.post('/finalize', { fileIds })).status).toBe(200);

  await owner.client.delete(`/files/${fileIds[0]}`);
  const shown = { files: [{ fileId: fileIds[1] }], deletedFileCount: 1 };
  expect((await visitor.get('/submission')).body).toMatchObject(shown);
  expect(await intake.items('/submissions')).toMatchObject([shown]);
  expect((await intake.read(`/submissions/${visitor.submissionId}`)).submission).toMatchObject(shown);
});
